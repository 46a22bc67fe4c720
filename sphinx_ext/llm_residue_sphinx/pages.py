"""Check what Sphinx publishes: each document with all that it draws in, and the site's texts."""

import inspect
import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.i18n import docname_to_domain

from llm_residue.formats.source import Source, read_source
from llm_residue.site.published import (
    Origin,
    Published,
    assembled,
    docstring_origins,
    file_origins,
    format_for,
    values_as_page,
    whole,
)
from llm_residue.site.rendered import myst_renderer, split_at_colon
from llm_residue_sphinx.generated import AutoApi, Gallery
from llm_residue_sphinx.published import DOCSTRING, FileInTree, as_html

_FORMATS = {"restructuredtext": "rst", "markdown": "markdown", "myst-nb": "markdown"}
_PUBLISHED_CONFIG = (
    "project",
    "author",
    "copyright",
    "html_title",
    "html_short_title",
    "html_theme_options",
)
_DOCSTRING_STYLES = ("sphinx.ext.napoleon", "numpydoc")


class Inputs:
    """What Sphinx has read for the document in hand."""

    def __init__(self, app: Sphinx, docname: str, text: str) -> None:
        self.app = app
        self.page = Path(app.env.doc2path(docname))
        self.gallery, self.api = Gallery(app), AutoApi(app)
        self.examples = self.gallery.sources_of(self.page)
        self.path = next(iter(self.examples), self.api.module_of(self.page) or self.page)
        self.docname = docname
        self.text = text
        self.includes: dict[Path, list[str]] = {}  # the parts that were taken from each
        self.documented: list[tuple[str, object]] = []
        self.docstrings: list[str] = []
        self.converted: list[str] = []  # the same as reST, after napoleon and any other hook

    def texts(self, doctree: nodes.document) -> Iterator[Published]:
        format = page_format(self.app, self.page)
        files = [Source(self.text, self.path, format)] if format and self.path == self.page else []
        has_cells = any(file.has_cells for file in files)  # then its doctree has the outputs too
        html = cache(lambda: as_html(doctree))
        renderer = myst_renderer(getattr(self.app.config, "myst_enable_extensions", None), html)
        for file in files:
            in_tree = FileInTree(doctree, self.path)
            prose_test = None if has_cells else in_tree.prose_test
            yield Published(file, prose_test=prose_test, renderer=renderer)
        for path in self.examples:
            files.append(read_source(path, format_for(path, "rst")))
            yield Published(files[-1])
        included = (path for path in self.includes if not self.gallery.lists_examples(path))
        for file, _, _ in file_origins(included, "markdown" if has_cells else format or "rst"):
            in_tree = FileInTree(doctree, file.path, self.includes[file.path])
            yield Published(
                file, prose_test=in_tree.prose_test, shows=in_tree.shows, renderer=renderer
            )
            files.append(file)
        origins = cache(lambda: self._origins(files, doctree))
        for name, docstring in self.api.shown_in(doctree).items():
            self.docstrings.append(docstring)
            self.converted.append(self.api.objects[name].docstring)
        docstrings, converted = (
            Published(
                assembled(texts, self.path, "rst"), origins, repeats=True, for_markup=is_final
            )
            for texts, is_final in ((self.docstrings, False), (self.converted, True))
        )
        if self.converted:
            yield converted
        if has_cells or self.examples:
            yield docstrings
            return
        yield Published(Source(html(), self.path, "html"), origins, repeats=True)
        if self.docstrings and any(name in self.app.extensions for name in _DOCSTRING_STYLES):
            yield docstrings._replace(shows=split_at_colon(html()))

    def _translations(self) -> Iterator[Path]:
        config = self.app.config
        name = f"{docname_to_domain(self.docname, config.gettext_compact)}.po"
        for folder in config.locale_dirs:
            yield Path(self.app.srcdir, folder, config.language, "LC_MESSAGES", name)

    def _table_of_contents(self) -> Iterator[Path]:
        """sphinx-external-toc puts the captions and titles of this file into documents."""
        if name := getattr(self.app.config, "external_toc_path", None):
            yield Path(self.app.srcdir, name)

    def _origins(self, checked: list[Source], doctree: nodes.document) -> list[Origin]:
        sources = {element.source or "" for element in doctree.findall(nodes.Element)}
        names = [name for name, _ in self.documented]
        names += (source.partition(DOCSTRING)[2] for source in sources)
        names += (described := self.api.shown_in(doctree))
        written = [
            *doctree.settings.record_dependencies.list,
            *sorted(source.partition(DOCSTRING)[0] for source in sources),
            *(file for _, documented in self.documented for file in _defining_files(documented)),
        ]
        paths = [
            *(Path(os.path.abspath(file)) for file in written),
            *sorted(self.app.srcdir / file for file in self.app.env.dependencies[self.docname]),
            *self.api.files_with(described),
            *self._translations(),
            conf_file(self.app),
            *self._table_of_contents(),
        ]
        paths = [Path(os.path.normpath(path)) for path in paths]
        known = {self.page, *(file.path for file in checked)}
        others = [p for p in paths if p not in known and not self.gallery.lists_examples(p)]
        has_thumbnails = any("sphx-glr-thumb" in raw.astext() for raw in doctree.findall(nodes.raw))
        python = [path for path in others if path.suffix in (".py", ".pyi")]
        return [
            *map(whole, checked),
            *docstring_origins(python, names),
            *file_origins((path for path in others if path not in python), "markdown"),
            *file_origins(self.gallery.examples() if has_thumbnails else (), "rst"),
        ]


def config_text(app: Sphinx) -> Published:
    file = conf_file(app)
    values = values_as_page([app.config[key] for key in _PUBLISHED_CONFIG], file)
    return Published(values, lambda: file_origins([file], "code:python"), repeats=True)


def conf_file(app: Sphinx) -> Path:
    """Jupyter Book makes the config from its own file."""
    files = [Path(app.confdir or app.srcdir, name) for name in ("conf.py", "_config.yml")]
    return next(filter(Path.is_file, files), files[0])


def page_format(app: Sphinx, path: Path) -> str | None:
    kinds = (kind for end, kind in app.config.source_suffix.items() if path.name.endswith(end))
    return format_for(path, declared=_FORMATS.get(next(kinds, "") or ""))


def _defining_files(documented: object) -> Iterator[str]:
    """A class can inherit its docstring, and a wrapper can borrow one."""
    owners: Sequence[Any] = documented.__mro__ if inspect.isclass(documented) else [documented]
    for owner in owners:
        try:
            yield inspect.getsourcefile(inspect.unwrap(getattr(owner, "fget", owner))) or ""
        except (TypeError, ValueError, OSError):  # built in, or a plain value
            continue
