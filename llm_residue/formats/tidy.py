"""Widen deletions over the spaces, separators and empty lines that they would leave behind."""

from collections.abc import Iterable

from llm_residue.formats.document import Document
from llm_residue.formats.prose import margin_of
from llm_residue.model.regex import regex
from llm_residue.model.text import Drop, Edit

_ZERO_WIDTH = ("\u200b", "&#8203;")
_SPACES = (" ", "\t", *_ZERO_WIDTH)
_OPENING = regex(r"(?:(?:^|[\s(])(?:\*{1,3}|_{1,3}|~~|==|\^\^)|\()\Z")
# Marks that cling to the word before them. `.gitignore` and `*this*` start a word instead.
_CLOSING = regex(
    r"""[,;)\]”’»、。，；：！？）」』]|[.:!?…]++(?![\w/$]|(?<=!)\[)|"""
    r"""[*_~`"'|}=^$+]++(?![\w(\[]|\.\w)|</|<br"""
)
_SEPARATOR = regex(r"[ \t]*[,;、，][ \t]*")


def joined(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """The edits in order, with each run of tokens as one deletion."""
    touching: list[Edit] = []
    for edit in sorted(edits):
        if isinstance(edit, Drop):
            edit = Drop(_back(text, edit.start, _ZERO_WIDTH), _ahead(text, edit.end, _ZERO_WIDTH))
        last = touching[-1] if touching else None
        if last and last.end >= edit.start and not last.text and not edit.text:
            kind = Drop if Drop in (type(last), type(edit)) else Edit
            touching[-1] = kind(last.start, max(last.end, edit.end))
        else:
            touching.append(edit)
    runs: list[Edit] = []
    for edit in reversed(touching):  # what follows a run decides how far back it reaches
        if runs and _are_one_run(text, edit, runs[-1]):
            runs[-1] = Drop(edit.start, runs[-1].end)
        else:
            runs.append(edit)
    return [_with_parentheses(text, run) for run in reversed(runs)]


def tidied(document: Document, runs: Iterable[Edit]) -> list[Edit]:
    """The edits as they are applied: in order, and without overlap."""
    edits: list[Edit] = []
    for run in runs:
        edit = _with_spaces(document, run) if isinstance(run, Drop) else run
        is_next_line = edits and isinstance(edits[-1], Drop) and isinstance(edit, Drop)
        if is_next_line and document.blank.fullmatch(document.written, edits[-1].end, edit.start):
            edits[-1] = Drop(edits[-1].start, edit.end)
        else:
            edits.append(edit)
    apart: list[Edit] = []
    for edit in edits:
        edit = _with_line_ends(document, edit) if isinstance(edit, Drop) else edit
        start = max(edit.start, apart[-1].end if apart else 0)
        apart.append(edit._replace(start=start, end=max(start, edit.end)))
    return apart


def _are_one_run(text: str, edit: Edit, run: Edit) -> bool:
    if not (isinstance(edit, Drop) and isinstance(run, Drop)):
        return False
    if _ahead(text, edit.end, _SPACES) >= run.start:
        return not _starts_word(text, run.end)
    # Elsewhere the comma may be the sentence's own, or part two columns.
    ends_sentence = (
        text[run.end : run.end + 2].rstrip("\n") == "" or text[run.end] in ".!?)。！？）"
    )
    return ends_sentence and bool(_SEPARATOR.fullmatch(text, edit.end, run.start))


def _with_parentheses(text: str, run: Edit) -> Edit:
    is_aside = text.endswith(" (", 0, run.start) and text.startswith(")", run.end)
    return Drop(run.start - 1, run.end + 1) if is_aside and isinstance(run, Drop) else run


def _starts_word(text: str, position: int) -> bool:
    return bool(text[position : position + 1].strip()) and not _CLOSING.match(text, position)


def _with_spaces(document: Document, run: Edit) -> Edit:
    """Gives a `Drop` of the whole lines if they hold nothing else, and otherwise an `Edit`."""
    text = document.written
    line_start, line_end = document.line_span(run.start)[0], document.line_span(run.end)[1]
    start, end = _back(text, run.start, _SPACES), _ahead(text, run.end, _SPACES)
    if end == line_end:
        is_alone = document.blank.fullmatch(text, line_start, start)
        return Drop(line_start, line_end) if is_alone else Edit(start, run.end)
    margin = margin_of(document.block_at(run.start)).match(text, line_start)
    opens_line = start == line_start or (margin and start <= margin.end() < run.start)
    if opens_line or _OPENING.search(text[max(line_start, run.start - 4) : run.start]):
        return Edit(run.start, end)
    return Edit(run.start if _starts_word(text, run.end) else start, run.end)


def _with_line_ends(document: Document, lines: Edit) -> Edit:
    """If the lines were a block of their own, one blank line beside them goes too."""
    text, start, end = document.written, lines.start, lines.end
    above = document.line_span(start - 1) if start else None
    below = document.line_span(end + 1) if end + 1 < len(text) else None
    beside = [line for line in (below, above) if line]
    if beside and all(document.blank.fullmatch(text, *line) for line in beside):
        blank = max(beside, key=lambda line: text.count(">", *line))
        start, end = min(start, blank[0]), max(end, blank[1])
    if end == len(text):  # no final newline: keep it so
        return Edit(max(start - 1, 0), end)
    return Edit(start, end + 1)


def _back(text: str, position: int, padding: tuple[str, ...]) -> int:
    while found := next((pad for pad in padding if text.endswith(pad, 0, position)), None):
        position -= len(found)
    return position


def _ahead(text: str, position: int, padding: tuple[str, ...]) -> int:
    while found := next((pad for pad in padding if text.startswith(pad, position)), None):
        position += len(found)
    return position
