"""Fences that a paste broke or added. A parser cannot help here: it reads them as they stand."""

import re
from collections.abc import Iterable

from llm_residue.model.text import Edit, Lines, MappedText, Span

_BARE_FENCE = re.compile(r"[ \t>]*(?:```|~~~)[`~]*[ \t]*")
_OPENING_FENCE = re.compile(r"(?P<fence>`{3,}|~{3,})[a-zA-Z][^`\n]*$", re.MULTILINE)
_FENCE_LINE = re.compile(r"^(`{3,}|~{3,})(.*)$", re.MULTILINE)


def freed(page: Lines, tokens: Iterable[Span]) -> str:
    """Of the same length, with spaces for the tokens that keep a line from being a fence."""
    text = page.text
    edits: list[Edit] = []
    for start, end in tokens:
        line_start, line_end = page.line_span(start)
        done = edits[-1].end if edits else 0
        if end > line_end or end <= done:
            continue
        if line_start < done >= start - 1 or _BARE_FENCE.fullmatch(text, line_start, start):
            edits.append(Edit(max(start, done), end, " " * (end - max(start, done))))
        elif _precedes_opener(page, line_start, start, end):
            edits.append(Edit(start, line_end, text[end:line_end].ljust(line_end - start)))
    return MappedText(text, edits).text if edits else text


def enclosing(text: str, start: int) -> tuple[Span, ...]:
    lines = [] if text[:start].strip() else list(_FENCE_LINE.finditer(text, start))
    if len(lines) < 2 or text[lines[-1].end() :].strip():
        return ()
    opener, *inner, closer = lines
    # Inner blocks must pair up, or the last line is not this fence's end.
    paired = len(inner) % 2 == 0 and not any(line[2].strip() for line in inner[1::2])
    closed_early = inner and inner[0][1].startswith(opener[1]) and not inner[0][2].strip()
    is_whole = closer[0].strip() == opener[1] and paired and not closed_early
    return (opener.span(), closer.span()) if is_whole else ()


def _precedes_opener(page: Lines, line_start: int, start: int, end: int) -> bool:
    """A fence that names its language follows the token, and its closing line waits below."""
    text = page.text
    opener = _OPENING_FENCE.match(text, end)
    if not opener or text[line_start:start].strip(" >"):
        return False
    closer = text.find(opener["fence"], opener.end())
    closing_line = text[slice(*page.line_span(closer))].rstrip() if closer >= 0 else ""
    return closing_line == text[line_start:start] + opener["fence"]
