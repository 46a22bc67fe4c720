"""Carry edits from an embedded text out to what holds it, if that then reads back as meant."""

import re
from collections.abc import Sequence

from llm_residue.formats.proof import MOST_REREAD
from llm_residue.formats.source import Embedded
from llm_residue.model.text import Edit, Edits, MappedText


def carried_out(inner: Embedded, plans: Sequence[Edits]) -> list[Edits]:
    """Each proved plan as edits to the outer passage, or none."""
    passed: list[Edits] = []
    # Safe edits come first, since they must be right without the others.
    waiting = [[p for p in plans if p and p[0].safe == safety] for safety in (False, True)]
    tries = max(MOST_REREAD // len(inner.text), 2)
    while waiting and tries:
        trial, tries = waiting.pop(), tries - 1
        if not trial or _reads_back(inner, passed + trial):
            passed += trial
        elif half := len(trial) // 2:
            waiting += [trial[half:], trial[:half]]
    good = set(passed)
    return [tuple(_outer(inner, edit) for edit in plan if plan in good) for plan in plans]


def _reads_back(inner: Embedded, plans: list[Edits]) -> bool:
    """Emptied text means something else, such as a message that is not yet translated."""
    edits = sorted({edit for plan in plans for edit in plan})
    meant, inset = MappedText(inner.text, edits).text, inner.inset
    outer = (_outer(inner, edit) for edit in edits)
    written = MappedText(inner.outer.text, outer, inset.start, inset.end).text
    if not meant.strip() or not inset.is_intact(written):
        return False
    return inset.unwrap(written, 0, len(written)).text == meant


def _outer(inner: Embedded, edit: Edit) -> Edit:
    """Whole lines go with their own margins, and new lines get one."""
    text, way = inner.text, inner.way_out
    start, end = way.source_span(edit.start, edit.end)
    if edit.end > edit.start and text[edit.end - 1] == "\n":
        if text.endswith("\n", 0, edit.start) and not edit.text:
            start = way.source_span(edit.start - 1, edit.start)[1]
        else:
            end = way.source_offset(edit.end)
    new = edit.text
    if "\n" in new:
        margin = _margin(inner)
        new = re.sub("\n(?=(\n?))", lambda end: f"\n{margin.rstrip() if end[1] else margin}", new)
    return Edit(start, end, new, edit.safe)


def _margin(inner: Embedded) -> str:
    line = re.search(r"\n(?=.)", inner.text)
    first = inner.way_out.source_offset(line.end() if line else 0)
    return inner.outer.text[inner.outer.line_span(first)[0] : first]
