"""nbQA's temporary file, put back among the other cells of its notebook.

The file holds cells of one kind, without their tags. Suppressions, labels and the baseline
concern the whole notebook, so the whole notebook is what gets checked.
"""

import json
import re
from pathlib import Path

from llm_residue.formats.source import Passage, Source, read_source
from llm_residue.model.finding import Finding
from llm_residue.run.fix.save import save
from llm_residue_jupyter.cells import origins

_NAME = re.compile(r"(?P<stem>.*)\w{8}_nbqa_ipynb\.(?:md|py)")
_SEPARATOR = re.compile(r"^(# %%NBQA-(?:MD|CELL)-SEP[0-9a-f]+\r?\n)", re.MULTILINE)
_STAND_IN_FOR_MAGIC = re.compile(r"0x[0-9A-F]+")


def is_extract(path: str) -> bool:
    return bool(_NAME.fullmatch(Path(path).name))


def notebook_of(extract: Path) -> Path:
    stem = _NAME.sub(r"\g<stem>", extract.name)
    notebook, jupytext = (extract.with_name(stem + suffix) for suffix in (".ipynb", ".md"))
    return notebook if notebook.exists() else jupytext


class Extract:
    def __init__(self, file: Path) -> None:
        self._file = read_source(file)
        self._notebook = notebook_of(file)
        self._pieces = _SEPARATOR.split(self._file.text)
        self._copies = [piece.rstrip("\r\n") for piece in self._pieces[2::2]]
        saved = read_source(self._notebook).passages if self._notebook.suffix == ".ipynb" else []
        self._cells = {passage.cell or 0: passage for passage in saved}
        self._numbers = []  # of the cell that each copy came from
        own_kind = [passage for passage in saved if self._is_own_kind(passage)]
        last = max(self._cells, default=0)
        for copy, origin in zip(
            self._copies, origins(self._copies, own_kind, _is_copy), strict=True
        ):
            if not origin:
                last += 1
                origin = self._cells[last] = Passage(copy, self._file.format, last)
            self._numbers.append(origin.cell or 0)

    def as_saved(self) -> Source:
        return self._source({})

    def as_extracted(self) -> Source:
        """nbQA hides magics and respaces code. Only this text can be handed back to it."""
        return self._source(dict(zip(self._numbers, self._copies, strict=True)))

    def own(self, findings: list[Finding]) -> list[Finding]:
        numbers = set(self._numbers)
        return [finding for finding in findings if finding.cell in numbers]

    def renumbered(self, findings: list[Finding]) -> list[Finding]:
        """nbQA counts only the cells of the kind that it extracts."""
        own_kind = (cell for cell, passage in self._cells.items() if self._is_own_kind(passage))
        numbers = {cell: number for number, cell in enumerate(own_kind, 1)}
        return [finding._replace(cell=numbers[finding.cell or 0]) for finding in findings]

    def write(self, fixed: Source) -> None:
        texts = {passage.cell: passage.saved for passage in fixed.passages}
        pieces = self._pieces.copy()
        pieces[2::2] = [
            texts[number] + piece[len(copy) :]
            for number, copy, piece in zip(self._numbers, self._copies, pieces[2::2], strict=True)
        ]
        save(self._file.path, "".join(pieces), self._file.text)

    def _is_own_kind(self, passage: Passage) -> bool:
        return (passage.format == "markdown") == (self._file.format == "markdown")

    def _source(self, texts: dict[int, str]) -> Source:
        cells: list[object] = [{"cell_type": "raw"}] * max(self._cells, default=0)
        for number, passage in self._cells.items():
            cells[number - 1] = {
                "cell_type": passage.format.partition(":")[0],
                "source": texts.get(number, passage.saved),
                "metadata": {"tags": passage.tags},
            }
        return Source(json.dumps({"cells": cells}), self._notebook, "notebook")


def _is_copy(copy: str, saved: str) -> bool:
    """Equal but for what nbQA changes: blank lines, a final semicolon and magics."""
    copied, original = (text.replace(";", "").split() for text in (copy, saved))
    if copied == original or not _STAND_IN_FOR_MAGIC.search(copy):
        return copied == original
    lines = copy.replace(";", "").splitlines()
    kept = (line for line in lines if not _STAND_IN_FOR_MAGIC.search(line))
    return {word for line in kept for word in line.split()} <= set(original)
