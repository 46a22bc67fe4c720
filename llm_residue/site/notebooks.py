"""Check the cells that a notebook tool hands over. Its copy may lack some, or respace them."""

import json
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from logging import Logger
from pathlib import Path
from typing import Any, get_args

from llm_residue.formats.notebook import Cell, as_json
from llm_residue.formats.source import Passage, Source, read_source
from llm_residue.model.errors import ResidueError
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Mode, Settings
from llm_residue.model.text import Edit, MappedText, Span
from llm_residue.run.check import check_source
from llm_residue.run.decide import decide, fails
from llm_residue.run.fix.apply import fix_source
from llm_residue.run.tally import Tally
from llm_residue.site.strip import RULE, Stripper

MODES = get_args(Mode)
CopyTest = Callable[[str, str], bool]  # whether a copy came from a saved cell


class Extract:
    """A file that holds a notebook's cells of one kind, without their tags.

    Suppressions, labels and the baseline concern the whole notebook, so that is what gets checked.
    """

    def __init__(
        self,
        file: Source,
        spans: list[Span],
        notebook: Path,
        saved: list[Passage],
        is_copy: CopyTest,
    ) -> None:
        self.file, self.notebook = file, notebook
        self._cells = {passage.cell or 0: passage for passage in saved}
        self._spans: dict[int, Span] = {}  # of each cell's copy in the file
        copies = [file.text[start:end] for start, end in spans]
        found = _saved_cells(copies, list(filter(self._is_own_kind, saved)), is_copy)
        for span, copy, origin in zip(spans, copies, found, strict=True):
            number = (origin and origin.cell) or max(self._cells, default=0) + 1
            self._cells.setdefault(number, Passage(copy, file.format, number))
            self._spans[number] = span

    def new_findings(self, settings: Settings) -> list[Finding]:
        """Numbered as the tool does, which counts only the cells of the kind that it extracts."""
        own_kind = (cell for cell, passage in self._cells.items() if self._is_own_kind(passage))
        numbers = {cell: number for number, cell in enumerate(own_kind, 1)}
        findings = _new_findings(self._as_source(self._cells), settings)
        return [f._replace(cell=numbers[f.cell or 0]) for f in findings if f.cell in self._spans]

    def fix(self, settings: Settings) -> tuple[str, int]:
        """The file's new text, and how many findings it mends. The tool takes only its own text."""

        def check(source: Source) -> list[Finding]:
            return [found for found in check_source(source, settings) if found.cell in self._spans]

        cells = self._cells.copy()
        for number, (start, end) in self._spans.items():
            format, tags = cells[number].format, cells[number].tags
            cells[number] = Passage(self.file.text[start:end], format, number, tags)
        before = self._as_source(cells)
        findings = check(before)
        after = fix_source(before, check, findings)[0]
        if after.text == before.text:
            return self.file.text, 0
        self._cells = {passage.cell or 0: passage for passage in after.passages}
        edits = (Edit(*span, self._cells[number].saved) for number, span in self._spans.items())
        return MappedText(self.file.text, edits).text, sum(found.fixable for found in findings)

    def _as_source(self, passages: dict[int, Passage]) -> Source:
        cells = [
            Cell(p.saved, p.format, number, p.tags, p.is_raw) for number, p in passages.items()
        ]
        return Source(as_json(cells), self.notebook, "notebook")

    def _is_own_kind(self, passage: Passage) -> bool:
        return not passage.is_raw and passage.is_program == self.file.passages[0].is_program


def check_export(notebook: Any, path: Path, settings: Settings, strict: bool, log: Logger) -> None:
    """Log an nbformat notebook's findings, strip its links if so set, and raise if it fails."""
    source = _exported(notebook, path)
    findings = _new_findings(source, settings)
    if settings.strip_tracking:
        for cell in source.passages:
            if cell.cell and not cell.is_program:
                notebook.cells[cell.cell - 1].source = Stripper(settings).text(
                    cell.saved, cell.format
                )
        # Stripping moves columns, so the positions come from before it.
        left = {(f.cell, f.text) for f in _new_findings(_exported(notebook, path), settings)}
        findings = [f for f in findings if f.rule != RULE or (f.cell, f.text) in left]
    if findings and path.is_file():
        # Number the cells as the file does: an earlier preprocessor may have removed some.
        copies = source.passages
        saved = _saved_cells((c.saved for c in copies), read_source(path).passages, operator.eq)
        numbers = {c.cell: (origin or c).cell for c, origin in zip(copies, saved, strict=True)}
        findings = [finding._replace(cell=numbers[finding.cell]) for finding in findings]
    log_findings(findings, settings, log)
    decision = decide(findings, settings.mode, strict)
    if decision.failed:
        raise ResidueError("holds residue, so it was not exported.", path)
    if decision.would_fail:
        log.info("llm-residue: this export would fail in enforce mode.")


def log_findings(findings: list[Finding], settings: Settings, log: Logger) -> None:
    for finding in findings:
        counts = fails(finding.severity, settings.mode, strict=True)
        (log.warning if counts else log.info)("%s", finding)


def _exported(notebook: Any, path: Path) -> Source:
    cells = [{**cell, "outputs": [], "attachments": {}} for cell in notebook.cells]
    return Source(json.dumps({"cells": cells, "metadata": notebook.metadata}, default=str), path)


def _new_findings(source: Source, settings: Settings) -> list[Finding]:
    tally = Tally()
    tally.add(source.path, check_source(source, settings), settings)
    return tally.findings


def _saved_cells(
    copies: Iterable[str], saved: Sequence[Passage], is_copy: CopyTest
) -> Iterator[Passage | None]:
    """The saved cell behind each copy. Hosts leave cells out, but keep their order."""
    first = 0
    for copy in copies:
        found = (index for index in range(first, len(saved)) if is_copy(copy, saved[index].saved))
        index = next(found, None)
        if index is not None:
            first = index + 1
        yield None if index is None else saved[index]
