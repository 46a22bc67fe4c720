"""A text that is open in an editor, and its findings."""

import re
from contextlib import suppress
from pathlib import Path

from pygls.uris import to_fs_path

from llm_residue.editor.project import Project
from llm_residue.formats.source import Source, read_source
from llm_residue.formats.table import format_in_editor
from llm_residue.model.errors import FileError, ResidueError
from llm_residue.model.finding import Finding
from llm_residue.model.regex import regex
from llm_residue.run.check import check_source
from llm_residue.run.suppress import CELL_TAG

# JupyterLab joins a notebook's Markdown cells under a name like `nb.ipynb.python-markdown.md`,
# and its code cells under the notebook's own. For some servers it moves both to a hidden folder.
_JOINED_CELLS = regex(r"(?<=\.ipynb)\.[^/\\]+-[^/\\]+\.\w+$")
_HIDDEN_FOLDER = ".virtual_documents"


class Buffer:
    def __init__(self, uri: str, language: str) -> None:
        sent = Path(to_fs_path(uri) or "untitled").absolute()
        parts = (part for part in sent.parent.parts if part != _HIDDEN_FOLDER)
        self.path = Path(*parts, _JOINED_CELLS.sub("", sent.name))
        self._format_by_name = format_in_editor(sent.name, language)
        self.source: Source | None = None  # None if the text is not checked
        self.findings: list[Finding] = []  # all of them
        self.shown: list[Finding] = []  # those that the baseline does not accept
        self.error: ResidueError | None = None
        self.reload()

    def reload(self) -> None:
        """Read again what comes from disk."""
        self.project = Project(self.path)
        declared = self.project.settings and self.project.settings.format_for(self.path)
        self.format = declared or self._format_by_name
        self._tagged_cells: list[str] = []
        if self.path.suffix == ".ipynb" and self.format != "notebook":
            with suppress(FileError):  # tags are not sent, so only a saved notebook has any
                cells = read_source(self.path).passages
                self._tagged_cells = [cell.text for cell in cells if CELL_TAG in cell.tags]

    def update(self, text: str) -> None:
        if self.project.has_changed():
            self.reload()
        self.source, self.findings, self.shown = None, [], []
        self.error = self.project.error
        if self.format and self.project.settings:
            try:
                source = Source(text, self.path, self.format)
                self.findings = self.check(source)
                self.source, self.shown = source, self.project.new_findings(self.findings)
            except ResidueError as error:
                self.error = error

    def check(self, source: Source) -> list[Finding]:
        assert self.project.settings
        findings = check_source(source, self.project.settings)
        for cell in self._tagged_cells:
            for found in re.finditer(f"^{re.escape(cell)}$", source.text, re.MULTILINE):
                findings = [f for f in findings if source.span_of(f)[0] not in range(*found.span())]
        return findings
