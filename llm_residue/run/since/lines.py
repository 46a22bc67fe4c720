"""Which lines of a file are as they were, and so which findings are old."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import chain, takewhile
from operator import eq
from typing import NamedTuple

from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import Finding
from llm_residue.model.text import Edits
from llm_residue.run.fix.apply import compatible_edits

MOST_COMPARED = 20_000_000  # equal pairs times lines, which is difflib's worst case
MOST_TRIES = 500  # to find the fixes that spare old lines. The others are not made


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
    before, after = [line.text for line in old], [line.text for line in new]
    # The comparison is slow on lines that repeat, so it gets only the stretch that differs.
    head = _equal_start(before, after)
    tail = _equal_start(before[head:][::-1], after[head:][::-1])
    before, after = before[head : len(before) - tail], after[head : len(after) - tail]
    copies = Counter(before)
    is_slow = sum(copies[line] for line in after) * len(after) > MOST_COMPARED
    return [new[head + i] for i in (_without_partner if is_slow else _out_of_step)(before, after)]


def _out_of_step(before: list[str], after: list[str]) -> list[int]:
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [i for change, *_, first, last in steps if change != "equal" for i in range(first, last)]


def _without_partner(before: list[str], after: list[str]) -> list[int]:
    """Pair equal lines in linear time, first those whose neighbours are equal too."""
    old, new = list(range(len(before))), list(range(len(after)))
    for up, down in ((2, 2), (1, 1), (1, 0), (0, 1), (0, 0)):
        free = defaultdict[tuple[str, ...], deque[int]](deque)
        for i in old:
            free[before[i], *before[max(i - up, 0) : i + down + 1]].append(i)
        unpaired = []
        for i in new:
            if partners := free.get((after[i], *after[max(i - up, 0) : i + down + 1])):
                partners.popleft()
            else:
                unpaired.append(i)
        old, new = sorted(chain(*free.values())), unpaired
    return new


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
