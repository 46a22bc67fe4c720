"""Widen deletions over the spaces and empty lines that they would leave behind."""

import re

from llm_residue.finding import Edit
from llm_residue.read.source import Passage

_PADDING = (" ", "\t", "\u200b", "&#8203;")
_SPACES = re.compile(r"(?:[ \t\u200b]|&#8203;)*")
_ZERO_WIDTH = re.compile(r"(?:\u200b|&#8203;)*")
_OPENING = re.compile(r"(?:[ \t>]|(?:[-+*]|\d+[.)]|#++|//+|--|/\*+)[ \t])*+")
_EMPTY = re.compile(r"[ \t>]*")


def tidied(passage: Passage, edits: list[Edit]) -> list[Edit]:
    """The edits, in order and without overlap. A run of deletions goes as one."""
    text = passage.text
    runs: list[Edit] = []
    for edit in sorted(edits):
        last = runs[-1] if runs else None
        if last and last.tidy and edit.tidy and _skip(_SPACES, text, last.end) >= edit.start:
            runs[-1] = last._replace(end=edit.end)
        else:
            runs.append(edit)
    result: list[Edit] = []
    for edit in runs:
        if edit.tidy:
            edit = _widened(passage, edit)
        start = max(edit.start, result[-1].end if result else 0)
        result.append(edit._replace(start=start, end=max(start, edit.end)))
    return result


def _widened(passage: Passage, edit: Edit) -> Edit:
    text = passage.text
    line_start, line_end = passage.line_span(edit.start)[0], passage.line_span(edit.end)[1]
    start, end = edit.start, _skip(_ZERO_WIDTH, text, edit.end)
    while padding := next((p for p in _PADDING if text.endswith(p, line_start, start)), None):
        start -= len(padding)
    ends_line = _skip(_SPACES, text, end) == line_end
    if ends_line and _EMPTY.fullmatch(text, line_start, start):
        return _whole_lines(passage, line_start, line_end)
    if not ends_line and _OPENING.fullmatch(text, line_start, edit.start):
        return Edit(edit.start, _skip(_SPACES, text, end))
    if text[end : end + 1].isalnum() and " " in text[start : edit.start]:
        return Edit(edit.start, end)  # the space still parts two words
    return Edit(start, end)


def _whole_lines(passage: Passage, start: int, end: int) -> Edit:
    """Delete the lines; if they were a block of their own, one blank line beside them too."""
    text = passage.text
    above = passage.line_span(start - 1) if start else None
    below = passage.line_span(end + 1) if end + 1 < len(text) else None
    blank_above = above and _EMPTY.fullmatch(text, *above)
    if below and _EMPTY.fullmatch(text, *below) and (blank_above or not above):
        end = below[1]
    elif above and blank_above and not below:
        start = above[0]
    if end == len(text):  # no final newline: keep it so
        return Edit(max(start - 1, 0), end)
    return Edit(start, end + 1)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
