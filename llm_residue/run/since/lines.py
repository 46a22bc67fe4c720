"""Which lines of a file are as they were, and so which findings are old."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import Finding
from llm_residue.run.fix.apply import compatible_edits


class Line(NamedTuple):
    cell: int | None
    number: int
    text: str


def marked(source: Source, earlier: Source | None, findings: list[Finding]) -> list[Finding]:
    """Mark those on unchanged lines as old, and drop the edits that would touch such a line."""
    if not earlier:
        return findings
    lines = _lines(source.passages)
    changed = _changed(source, earlier)
    places = {(line.cell, line.number) for line in changed}
    kept = Counter(line.text for line in lines) - Counter(line.text for line in changed)

    def is_new(finding: Finding) -> bool:
        numbers = range(finding.line or 0, (finding.end_line or 0) + 1)
        return any((finding.cell, number) in places for number in numbers)

    def spares_old_lines(fixed: list[Finding]) -> bool:
        edited = source.edited(compatible_edits(fixed, unsafe=True))
        return kept <= Counter(line.text for line in _lines(edited.passages))

    found = [f if is_new(f) else f._replace(is_old=True, edits=()) for f in findings]
    if spares_old_lines(found):
        return found
    return [f._replace(edits=()) if f.edits and not spares_old_lines([f]) else f for f in found]


def _changed(source: Source, earlier: Source) -> list[Line]:
    """A cell that has only moved is unchanged, so whole cells are paired first."""
    old, new = _lines(_unpaired(earlier, source)), _lines(_unpaired(source, earlier))
    before, after = [line.text for line in old], [line.text for line in new]
    # The comparison is slow on lines that repeat, so it gets only the stretch that differs.
    head = _equal_start(before, after)
    tail = _equal_start(before[head:][::-1], after[head:][::-1])
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [
        line
        for change, _, _, first, last in steps
        if change != "equal"
        for line in new[head + first : head + last]
    ]


def _equal_start(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _unpaired(source: Source, other: Source) -> list[Passage]:
    free = Counter(passage.text for passage in other.passages)
    unpaired = []
    for passage in source.passages:
        free[passage.text] -= 1
        if free[passage.text] < 0:
            unpaired.append(passage)
    return unpaired


def _lines(passages: list[Passage]) -> list[Line]:
    """Those that are not empty."""
    return [
        Line(passage.cell, number, text)
        for passage in passages
        for number, text in enumerate(passage.text.split("\n"), 1)
        if text.strip()
    ]
