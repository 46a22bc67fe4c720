"""Which lines of a file are as they were, and so which findings are old."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise, takewhile
from operator import eq, itemgetter
from typing import NamedTuple

from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import Finding
from llm_residue.model.text import Edits
from llm_residue.run.fix.apply import compatible_edits

MOST_COMPARED = 20_000_000  # equal pairs times lines, which is difflib's worst case
MOST_TRIES = 500  # to find the fixes that spare old lines. The others are not made

Pair = tuple[int, int]  # a line's index before and after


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
    sparing = _passing([finding for finding in found if finding.edits], spares_old_lines)
    return [f if f.edits in sparing else f._replace(edits=()) for f in found]


def _passing(findings: list[Finding], test: Callable[[list[Finding]], bool]) -> set[Edits]:
    """Try all their edits at once, and halve what fails."""
    passed: set[Edits] = set()
    waiting = deque([findings] if findings else [])
    for _ in range(MOST_TRIES):
        if not waiting:
            break
        if test(trial := waiting.popleft()):
            passed |= {finding.edits for finding in trial}
        elif half := len(trial) // 2:
            waiting += trial[:half], trial[half:]
    return passed


def _changed(source: Source, earlier: Source) -> list[Line]:
    """A cell that has only moved is unchanged, so whole cells are paired first."""
    old, new = _lines(_unpaired(earlier, source)), _lines(_unpaired(source, earlier))
    return [new[i] for i in _added([line.text for line in old], [line.text for line in new])]


def _added(before: list[str], after: list[str]) -> Iterator[int]:
    """The indexes in `after` of the lines that were added, edited or moved."""
    waiting = [(before, after, 0)]
    while waiting:
        before, after, start = waiting.pop()
        head = _equal_start(before, after)
        tail = _equal_start(before[head:][::-1], after[head:][::-1])
        before, after = before[head : len(before) - tail], after[head : len(after) - tail]
        start += head
        copies = Counter(before)
        if sum(copies[line] for line in after) * len(after) <= MOST_COMPARED:
            steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
            for change, *_, first, last in steps:
                if change != "equal":
                    yield from range(start + first, start + last)
        else:  # too slow for difflib, which gets the stretches between lines that kept their order
            kept = [(-1, -1), *_in_order(_partners(before, after)), (len(before), len(after))]
            waiting += (
                (before[old + 1 : old_end], after[new + 1 : new_end], start + new + 1)
                for (old, new), (old_end, new_end) in pairwise(kept)
                if new + 1 < new_end
            )


def _partners(before: list[str], after: list[str]) -> list[Pair]:
    """The lines that each side has once. If there are none, the copies of each line in turn."""
    places = defaultdict[str, tuple[list[int], list[int]]](lambda: ([], []))
    for side, lines in enumerate((before, after)):
        for index, line in enumerate(lines):
            places[line][side].append(index)
    unique = [(old[0], new[0]) for old, new in places.values() if len(old) == len(new) == 1]
    return unique or [pair for both in places.values() for pair in zip(*both, strict=False)]


def _in_order(pairs: list[Pair]) -> list[Pair]:
    """As many pairs as can keep their order on both sides, found by patience sorting."""
    ends: list[Pair] = []  # of the best run of one pair, of two, and so on
    previous: dict[Pair, Pair | None] = {}
    for pair in sorted(pairs, key=itemgetter(1)):
        length = bisect_left(ends, pair)
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run = ends[-1:]
    while earlier := previous[run[-1]]:
        run.append(earlier)
    return run[::-1]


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
