"""Check what MkDocs publishes: each page with all that it draws in, and the site's own texts."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Link, Section
from mkdocs.structure.pages import Page

from llm_residue.formats.source import Source, read_source
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.site.origin import Origin, file_origins, whole
from llm_residue.site.outcome import unreadable
from llm_residue.site.page import PageCheck, without_position
from llm_residue.site.site import values_as_page
from llm_residue_mkdocs.rendering import SiteVerdict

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


class SiteCheck:
    def __init__(self, config: MkDocsConfig, settings: Settings) -> None:
        self.config = config
        self.settings = settings
        self.findings: list[Finding] = []
        self.read: set[Path] = set()
        self._verdict = SiteVerdict(config)

    def check_page(self, page: Page, rendered: list[str], html: str) -> None:
        """`rendered` is the page's Markdown with its includes, then each piece of a docstring."""
        path = self._path(page.file)
        try:
            check = self._check_page(page, path, rendered, html)
            findings = check.findings()
        except FileError as error:
            self.findings.append(unreadable(error, path))
            return
        for finding in findings:
            generated = page.file.generated_by and finding.path == path
            self.findings.append(without_position(finding) if generated else finding)
        self.read.update(file.resolve() for file in (path, *check.files))

    def check_config(self, nav: list[StructureItem]) -> None:
        file = config_file(self.config)
        values = [self.config.get(key) for key in PUBLISHED_CONFIG]
        values += [*map(self.config.extra.get, PUBLISHED_EXTRA), *_titles_and_links(nav)]

        def origins() -> list[Origin]:
            from llm_residue_mkdocs.origins import config_files, nav_files

            return config_files(self.config) + nav_files(self.config)

        check = self._new_check()
        check.check_published(values_as_page(values, file), origins, repeats=True)
        self.findings += check.findings()
        self.read.add(file.resolve())

    def check_static_pages(self, files: Files) -> None:
        """HTML files in the docs folder are copied as they are, so nothing strips their links."""
        settings = self.settings._replace(strip_tracking=False)
        for file in files.static_pages():
            path = self._path(file)
            is_ours = file.src_dir == self.config.docs_dir and file.inclusion not in LEFT_OUT
            if is_ours and format_of(path.name) == "html" and not settings.excludes(path):
                check = PageCheck(settings, self.config.site_url or "")
                try:
                    check.check_file(read_source(path))
                    self.findings += check.findings()
                except FileError as error:
                    self.findings.append(unreadable(error, path))
                self.read.add(path.resolve())

    def _check_page(self, page: Page, path: Path, rendered: list[str], html: str) -> PageCheck:
        check = self._new_check()
        # The blog makes a page of each category, which is checked in the posts that name it.
        if self.settings.excludes(path) or type(page).__name__ == "Category":
            return check
        format = format_of(path.name) or "markdown"
        if page.file.generated_by or not page.file.abs_src_path:
            source = Source(page.file.content_string, path, format)
        else:
            source = read_source(path, format)
        if format == "notebook":
            check.check_file(source)
            return check
        if is_notebook(page):
            from llm_residue_mkdocs.notebooks import as_notebook

            check.check_converted(as_notebook(source), source)
        else:
            check.check_file(source, self._verdict.of_file)
            self._check_additions(check, source, rendered or [page.markdown or ""], html)
        if meta := [page.meta[key] for key in PUBLISHED_META if key in page.meta]:
            inherited = (folder / ".meta.yml" for folder in path.parents)  # Material's meta plugin
            check.check_published(
                values_as_page(meta, path),
                lambda: [whole(source), *file_origins(inherited, "code:yaml")],
            )
        return check

    def _check_additions(
        self, check: PageCheck, source: Source, rendered: list[str], html: str
    ) -> None:
        """What includes, macros and mkdocstrings have added to a page."""
        path = source.path
        body, *pieces = rendered

        def files() -> list[Origin]:
            from llm_residue_mkdocs.origins import included_files

            return [whole(source), *included_files(source.text, path, self.config)]

        def files_and_variables() -> list[Origin]:
            from llm_residue_mkdocs.origins import config_files

            return files() + (config_files(self.config) if "macros" in self.config.plugins else [])

        def docstrings() -> list[Origin]:
            from llm_residue_mkdocs.origins import docstrings, included_files

            found = docstrings(body, html, self.config)
            written = "\n".join(origin.text.text for origin in found)
            return found + included_files(written, path, self.config)

        if not source.passages[0].text.endswith(body):
            check.check_published(_markdown(body, path), files_and_variables, self._verdict.of_body)
            if has_label_cue(body):
                for included in files()[1:]:
                    check.check_labels(included.file)
        if pieces:
            # The comment ends a list or an admonition that the piece before it left open.
            joined = _markdown("\n\n<!-- -->\n\n".join(pieces), path)
            check.check_published(joined, docstrings, self._verdict.of_body, repeats=True)

    def _new_check(self) -> PageCheck:
        return PageCheck(self.settings, self.config.site_url or "")

    def _path(self, file: File) -> Path:
        """A generated page stands in a temporary folder, which would tell its author nothing."""
        if file.generated_by or not file.abs_src_path:
            return Path(self.config.docs_dir, file.src_uri)
        return Path(file.abs_src_path)


def config_file(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or "mkdocs.yml").absolute()


def is_notebook(page: Page) -> bool:
    """mkdocs-jupyter wraps the files that it claims."""
    return type(page.file).__name__ == "NotebookFile" and "render" in vars(page)


def _titles_and_links(items: list[StructureItem]) -> Iterator[object]:
    """From the finished nav, since plugins can make it from other files."""
    for item in items:
        if isinstance(item, Section):
            yield [item.title, *_titles_and_links(item.children)]
        elif isinstance(item, Link):
            yield [item.title, item.url]
        elif isinstance(item, Page) and not item.file.generated_by:
            yield vars(item).get("title")  # a title that the page gives itself is checked there


def _markdown(text: str, path: Path) -> Source:
    return Source(text.replace("\0", " "), path, "markdown")
