"""Widen deletions over the spaces and empty lines that they would leave behind."""

import re
from collections.abc import Iterable, Iterator

from llm_residue.formats.source import Passage
from llm_residue.formats.table import MARKDOWN
from llm_residue.model.finding import Edit

_ZERO_WIDTH = ("\u200b", "&#8203;")
_SPACES = (" ", "\t", *_ZERO_WIDTH)
_LINE_OPENING = re.compile(r"(?:[ \t>]|(?:[-+*]|\d+[.)]|#++|//+|--|/\*+)[ \t])*+")
_EMPHASIS_OPENING = re.compile(r"(?:^|[\s(])(?:\*{1,3}|_{1,3}|~~)\Z")
_WORD_START = re.compile(r"""(?!<br)(?:[*_~`"“(\[<]{0,4}|:[\w:-]{1,40}:`)[^\W_]""")
_BLANK = re.compile(r"[ \t\n]*")
_BLANK_OR_QUOTE = re.compile(r"[ \t\n>]*")


def tidied(passage: Passage, edits: Iterable[Edit]) -> list[Edit]:
    """The edits as they are applied: in order, and without overlap."""
    joined: list[Edit] = []
    for edit in within_lines(passage, edits):
        last = joined[-1] if joined else None
        if last and last.tidy and edit.tidy and is_blank(passage, last.end, edit.start):
            joined[-1] = last._replace(end=edit.end)
        else:
            joined.append(edit)
    return _apart(_with_line_ends(passage, edit) if edit.tidy else edit for edit in joined)


def within_lines(passage: Passage, edits: Iterable[Edit]) -> list[Edit]:
    """The edits with their spaces. Only those that take whole lines are still marked `tidy`."""
    runs = _runs(passage.text, _touching(passage.text, edits))
    return _apart(_widened(passage, run) if run.tidy else run for run in runs)


def is_blank(passage: Passage, start: int, end: int) -> bool:
    blank = _BLANK_OR_QUOTE if passage.format in MARKDOWN else _BLANK
    return bool(blank.fullmatch(passage.text, start, end))


def spliced(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*pieces, text[start:end]])


def _touching(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """Deletions with nothing visible between them go as one."""
    joined: list[Edit] = []
    for edit in sorted(edits):
        if edit.tidy:
            start, end = _back(text, edit.start, _ZERO_WIDTH), _ahead(text, edit.end, _ZERO_WIDTH)
            edit = edit._replace(start=start, end=end)
        last = joined[-1] if joined else None
        if last and last.end >= edit.start and not last.text and not edit.text:
            joined[-1] = Edit(last.start, max(last.end, edit.end), tidy=last.tidy or edit.tidy)
        else:
            joined.append(edit)
    return joined


def _runs(text: str, edits: list[Edit]) -> list[Edit]:
    """So do those with only spaces between them."""
    runs: list[Edit] = []
    for edit in edits:
        last = runs[-1] if runs else None
        if _WORD_START.match(text, edit.end):  # the space before it still parts two words
            runs.append(edit._replace(tidy=False))
        elif last and last.tidy and edit.tidy and _ahead(text, last.end, _SPACES) >= edit.start:
            runs[-1] = last._replace(end=edit.end)
        else:
            runs.append(edit)
    return runs


def _widened(passage: Passage, edit: Edit) -> Edit:
    text = passage.text
    line_start, line_end = passage.line_span(edit.start)[0], passage.line_span(edit.end)[1]
    start, end = _back(text, edit.start, _SPACES), _ahead(text, edit.end, _SPACES)
    if end == line_end:
        if is_blank(passage, line_start, start):
            return Edit(line_start, line_end, tidy=True)
    elif _LINE_OPENING.fullmatch(text, line_start, edit.start) or _EMPHASIS_OPENING.search(
        text[max(line_start, edit.start - 4) : edit.start]
    ):
        return Edit(edit.start, end)
    return Edit(start, edit.end)


def _with_line_ends(passage: Passage, lines: Edit) -> Edit:
    """If the lines were a block of their own, one blank line beside them goes too."""
    start, end, length = lines.start, lines.end, len(passage.text)
    above = passage.line_span(start - 1) if start else None
    below = passage.line_span(end + 1) if end + 1 < length else None
    beside = [line for line in (below, above) if line]
    if beside and all(is_blank(passage, *line) for line in beside):
        blank = max(beside, key=lambda line: passage.text.count(">", *line))
        start, end = min(start, blank[0]), max(end, blank[1])
    if end == length:  # no final newline: keep it so
        return Edit(max(start - 1, 0), end)
    return Edit(start, end + 1)


def _apart(edits: Iterator[Edit]) -> list[Edit]:
    result: list[Edit] = []
    for edit in edits:
        start = max(edit.start, result[-1].end if result else 0)
        result.append(edit._replace(start=start, end=max(start, edit.end)))
    return result


def _back(text: str, position: int, padding: tuple[str, ...]) -> int:
    while found := next((pad for pad in padding if text.endswith(pad, 0, position)), None):
        position -= len(found)
    return position


def _ahead(text: str, position: int, padding: tuple[str, ...]) -> int:
    while found := next((pad for pad in padding if text.startswith(pad, position)), None):
        position += len(found)
    return position
