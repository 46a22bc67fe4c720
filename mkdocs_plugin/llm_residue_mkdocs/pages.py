"""What MkDocs publishes: each page with all that it draws in, and the site's own texts."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Section
from mkdocs.structure.pages import Page

from llm_residue import FileError, Finding
from llm_residue.formats.source import Source, read_source
from llm_residue.site.build import Beside, Build, FindingsAndFiles, files_under, host_part
from llm_residue.site.published import (
    Origin,
    Published,
    assembled,
    file_origins,
    format_for,
    is_labelled,
    values_as_page,
    whole,
)
from llm_residue_mkdocs.monorepo import authored
from llm_residue_mkdocs.rendering import SiteRenderer

LEFT_OUT = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)
PUBLISHED_META = ("title", "subtitle", "description", "tags", "categories")
PUBLISHED_CONFIG = (
    "site_name",
    "site_description",
    "site_author",
    "copyright",
    "repo_name",
    "repo_url",
)
PUBLISHED_EXTRA = ("social", "consent", "alternate")


class RenderedPage(NamedTuple):
    """All that a check needs of a page, as it was when it had been rendered."""

    path: Path
    source: Source | FileError
    is_on_disk: bool
    is_notebook: bool
    markdown: list[str]  # with its includes, then each piece of a docstring
    html: str
    meta: Source | None


class SiteCheck:
    def __init__(self, config: MkDocsConfig, build: Build) -> None:
        self.config = config
        self.build = build
        self.findings: list[Finding] = []  # as far as they are gathered
        self.read: set[Path] = set()
        self.beside = Beside(self)
        self._renderer = SiteRenderer(config)

    def gather(self) -> list[Finding]:
        """Wait for the checks so far, and give the findings that are new."""
        earlier = len(self.findings)
        for findings, files in self.beside.finish():
            self.findings += findings
            self.read.update(file.resolve() for file in files)
        return self.findings[earlier:]

    def check_page(self, page: Page, rendered: list[str], html: str) -> None:
        path = self._path(page.file)
        if _is_category(page) or self.build.settings.excludes(path):
            self.read.add(path.resolve())
            return
        meta = [page.meta[key] for key in PUBLISHED_META if key in page.meta]
        seen = RenderedPage(
            path,
            _source_of(page.file, path),
            not page.file.generated_by,
            is_notebook(page, self.config),
            list(rendered) or [page.markdown or ""],
            html,
            values_as_page(meta, path) if meta else None,
        )
        # Only this process has what mkdocstrings has loaded, and a notebook may be huge.
        here = len(rendered) != 1 or seen.is_notebook
        self.beside.add(partial(SiteCheck._of_page, page=seen), here)

    def check_config(self, nav: list[StructureItem]) -> None:
        values = [self.config.get(key) for key in PUBLISHED_CONFIG]
        values += [*map(self.config.extra.get, PUBLISHED_EXTRA), *_titles_and_links(nav)]
        text = values_as_page(values, self.build.config)
        self.beside.add(partial(SiteCheck._of_config, text=text))

    def check_static_pages(self, files: Files) -> None:
        """The HTML files in the docs folder, and the project's own templates."""
        paths = [
            self._path(file)
            for file in files.static_pages()
            if file.src_dir == self.config.docs_dir and file.inclusion not in LEFT_OUT
        ]
        for name in self.config.extra_templates:
            paths += map(self._path, filter(None, [files.get_file_from_path(name)]))
        if overrides := self.config.theme.custom_dir:
            paths += (path for path in files_under(Path(overrides)) if path.suffix == ".html")
        self.beside.add(partial(SiteCheck._of_files, paths=paths))

    def check_copied_notebooks(self, files: Files) -> None:
        """mkdocs-static-i18n takes mkdocs-jupyter's pages for assets, which are copied raw."""
        for file in files:
            is_copied = not file.is_documentation_page() and file.inclusion not in LEFT_OUT
            if is_copied and file.dest_uri.endswith(".html") and not file.is_static_page():
                path = self._path(file)
                if file.src_dir == self.config.docs_dir and format_for(path):
                    self.beside.add(partial(SiteCheck._of_copy, path=path))

    def _of_page(self, page: RenderedPage) -> FindingsAndFiles:
        renderer = self._renderer.of_page(page.html)
        texts = (text._replace(renderer=renderer) for text in self._texts(page))
        return self.build.check(page.path, texts, on_disk=page.is_on_disk)

    def _of_config(self, text: Source) -> FindingsAndFiles:
        def files() -> list[Origin]:
            from llm_residue_mkdocs import origins

            return origins.config_files(self.config) + origins.nav_files(self.config)

        return self.build.check(text.path, [Published(text, files, repeats=True)])

    def _of_files(self, paths: list[Path]) -> FindingsAndFiles:
        return self.build.check_files(paths)

    def _of_copy(self, path: Path) -> FindingsAndFiles:
        return self.build.check_file(path)

    def _texts(self, page: RenderedPage) -> Iterator[Published]:
        if isinstance(source := page.source, FileError):
            raise source
        if source.has_cells or source.passages[0].text_cells:
            yield Published(source)
            return
        if page.is_notebook:
            from llm_residue_mkdocs.notebooks import as_notebook

            yield Published(as_notebook(source), lambda: [whole(source)], converted=True)
        else:
            yield Published(source, prose_test=self._renderer.of_file)
            yield from self._additions(source, page.markdown, page.html)
        if page.meta:
            inherited = (folder / ".meta.yml" for folder in page.path.parents)  # Material's plugin
            yield Published(
                page.meta, lambda: [whole(source), *file_origins(inherited, "code:yaml")]
            )

    def _additions(self, source: Source, rendered: list[str], html: str) -> Iterator[Published]:
        """What includes, macros and mkdocstrings have added to a page."""
        path, config, prose_test = source.path, self.config, self._renderer.of_body
        body, *pieces = rendered

        def files() -> list[Origin]:
            from llm_residue_mkdocs import origins

            variables = origins.config_files(config) if "macros" in config.plugins else []
            return [whole(source), *origins.included_files(source.text, path, config), *variables]

        def docstrings() -> list[Origin]:
            from llm_residue_mkdocs import origins

            found = origins.docstrings(body, html, config)
            written = "\n".join(origin.passages[0].text for origin in found if origin.passages)
            return found + origins.included_files(written, path, config)

        has_grown = not source.passages[0].text.endswith(body)
        if has_grown:
            yield Published(assembled([body], path, "markdown"), files, prose_test)
        if pieces:
            yield Published(
                assembled(pieces, path, "markdown"), docstrings, prose_test, repeats=True
            )
        if has_grown and is_labelled(body):
            # Only their labels are left to check, which takes the whole files.
            from llm_residue_mkdocs.origins import included_files

            for included in included_files(source.text, path, config):
                yield Published(included.file, shows=lambda *span: False)

    def _path(self, file: File) -> Path:
        """A generated page stands in a temporary folder, which would tell its author nothing."""
        if file.generated_by or not file.abs_src_path:
            return authored(Path(self.config.docs_dir, file.src_uri), self.config)
        return authored(Path(file.abs_src_path), self.config)


def _source_of(file: File, path: Path) -> Source | FileError:
    format = format_for(path, "markdown")
    try:
        if file.generated_by or not file.abs_src_path:
            return Source(file.content_string, path, format)
        return read_source(path, format)
    except FileError as error:
        return error


def config_file(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or "mkdocs.yml").absolute()


def is_notebook(page: Page, config: MkDocsConfig) -> bool:
    """Whether mkdocs-jupyter renders the page. It wraps the files that it claims."""
    return any(
        isinstance(page.file, host_part(sys.modules[module], "NotebookFile", "mkdocs-jupyter"))
        and host_part(plugin, "should_include", "mkdocs-jupyter")(page.file)
        for plugin in config.plugins.values()
        if (module := type(plugin).__module__).startswith("mkdocs_jupyter")
    )


def _is_category(page: Page) -> bool:
    """The blog makes a page of each category, which is checked in the posts that name it."""
    module = type(page).__module__
    is_blog = module.startswith("material.plugins.blog")
    return is_blog and isinstance(page, host_part(sys.modules[module], "Category", "Material"))


def _titles_and_links(items: list[StructureItem]) -> Iterator[object]:
    """From the finished nav, since plugins can make it from other files."""
    for item in items:
        if isinstance(item, Section):
            yield [item.title, *_titles_and_links(item.children)]
        elif isinstance(item, Link):
            yield [item.title, item.url]
        elif isinstance(item, Page) and not item.file.generated_by:
            yield vars(item).get("title")  # a title that the page gives itself is checked there
