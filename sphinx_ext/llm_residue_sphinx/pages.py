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

from llm_residue.formats.source import Source
from llm_residue.formats.table import format_of
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.site.origin import Origin, file_origins, whole
from llm_residue.site.page import PageCheck
from llm_residue.site.site import values_as_page
from llm_residue_sphinx.published import DOCSTRING, FileInTree, as_html, split_at_colon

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


class Reading:
    """What Sphinx has read for the document in hand."""

    def __init__(self, app: Sphinx, docname: str, text: str) -> None:
        self.app = app
        self.path = Path(app.env.doc2path(docname))
        self.docname = docname
        self.text = text
        self.includes: dict[Path, list[str]] = {}  # the parts that were taken from each
        self.documented: list[tuple[str, object]] = []
        self.docstrings: list[str] = []
        self.format = page_format(app, self.path)

    def check(self, doctree: nodes.document, settings: Settings) -> list[Finding]:
        check = PageCheck(settings, self.app.config.html_baseurl)
        if settings.excludes(self.path):
            return []
        is_notebook = self.format == "notebook"
        if self.format:
            verdict = None if is_notebook else FileInTree(doctree, self.path).verdict
            check.check_file(Source(self.text, self.path, self.format), verdict)
        for included in file_origins(
            self.includes, "markdown" if is_notebook else self.format or "rst"
        ):
            in_tree = FileInTree(doctree, included.file.path, self.includes[included.file.path])
            check.check_part(included.file, in_tree.verdict, in_tree.holds)
        origins = cache(lambda: self._origins(check, doctree))
        if is_notebook:  # its doctree has the outputs too
            check.check_published(self._docstrings_as_page(), origins, repeats=True)
        else:
            html = as_html(doctree)
            check.check_published(Source(html, self.path, "html"), origins, repeats=True)
            if any(name in self.app.extensions for name in _DOCSTRING_STYLES):
                written = self._docstrings_as_page()
                check.check_published(written, origins, repeats=True, only=split_at_colon(html))
        # A mended docstring or a new suppression must bring this document's turn round again.
        for path in check.files.keys() - {self.path}:
            self.app.env.note_dependency(str(path))
        return check.findings()

    def _docstrings_as_page(self) -> Source:
        return Source("\n\n..\n\n".join(self.docstrings).replace("\0", " "), self.path, "rst")

    def _translations(self) -> Iterator[Path]:
        config = self.app.config
        name = f"{docname_to_domain(self.docname, config.gettext_compact)}.po"
        for folder in config.locale_dirs:
            yield Path(self.app.srcdir, folder, config.language, "LC_MESSAGES", name)

    def _origins(self, check: PageCheck, doctree: nodes.document) -> list[Origin]:
        from llm_residue.site.docstrings import docstring_origins

        sources = {element.source or "" for element in doctree.findall(nodes.Element)}
        names = [name for name, _ in self.documented]
        names += (source.partition(DOCSTRING)[2] for source in sources)
        written = [
            *doctree.settings.record_dependencies.list,
            *sorted(source.partition(DOCSTRING)[0] for source in sources),
            *(file for _, documented in self.documented for file in _defining_files(documented)),
        ]
        paths = [
            *(Path(os.path.abspath(file)) for file in written),
            *sorted(self.app.srcdir / file for file in self.app.env.dependencies[self.docname]),
            *self._translations(),
            conf_file(self.app),
        ]
        paths = [Path(os.path.normpath(path)) for path in paths]
        others = [path for path in paths if path not in check.files]
        python = [path for path in others if path.suffix in (".py", ".pyi")]
        return [
            *map(whole, check.files.values()),
            *docstring_origins(python, "rst", names),
            *file_origins((path for path in others if path not in python), "markdown"),
        ]


def check_config(app: Sphinx, settings: Settings) -> list[Finding]:
    file = conf_file(app)
    values = values_as_page([app.config[key] for key in _PUBLISHED_CONFIG], file)
    # Themes write these into pages themselves, where nothing strips their links.
    check = PageCheck(settings._replace(strip_tracking=False), app.config.html_baseurl)
    check.check_published(values, lambda: file_origins([file], "code:python"), repeats=True)
    return check.findings()


def conf_file(app: Sphinx) -> Path:
    return Path(app.confdir or app.srcdir, "conf.py")


def page_format(app: Sphinx, path: Path) -> str | None:
    if format_of(path.name) == "notebook":
        return "notebook"
    kinds = (
        kind for suffix, kind in app.config.source_suffix.items() if path.name.endswith(suffix)
    )
    kind = next(kinds, "")
    return _FORMATS.get(kind or "") or format_of(path.name)


def _defining_files(documented: object) -> Iterator[str]:
    """A class can inherit its docstring, and a wrapper can borrow one."""
    owners: Sequence[Any] = documented.__mro__ if inspect.isclass(documented) else [documented]
    for owner in owners:
        try:
            yield inspect.getsourcefile(inspect.unwrap(getattr(owner, "fget", owner))) or ""
        except (TypeError, ValueError, OSError):  # built in, or a plain value
            continue
