"""Text that is written inside other text: a docstring, a script's text cell, a translation."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, MappedText

Unwrap = Callable[[str, int, int], MappedText]  # reads a span without its quotes or margins

_INDENT = regex(r"(?<=\n)[^\S\n]*(?=\S)")
_TAGS = regex(r"\btags[=:] *\[([^\[\]]*)\]")
_LEAD_IN = regex(r".*:\n")
_CLOSING_INDENT = regex(r"(?<=\n)[ \t]*\Z")


def as_written(text: str, start: int, end: int) -> MappedText:
    return MappedText(text, (), start, end)


class Inset(NamedTuple):
    """Where such text stands, with its quotes, and how to read it."""

    start: int
    end: int
    format: str
    unwrap: Unwrap = as_written
    is_intact: Callable[[str], object] = bool  # asked of the span after an edit
    is_cell: bool = False  # part of one page with the file's other cells
    is_string: bool = False  # of a program
    tags: tuple[str, ...] = ()


def indents(text: str, start: int, end: int) -> Iterator[Edit]:
    """Deletes the indent that the lines after the first share."""
    widths = _INDENT.findall(text, start, end)
    if _LEAD_IN.match(text, start, end):  # all of them may be its example
        widths += _CLOSING_INDENT.findall(text, start, end)
    width = min(map(len, widths), default=0)
    margins = re.compile(rf"(?<=\n)(?:[ \t]+\Z|[ \t]{{0,{width}}})").finditer(text, start, end)
    return (Edit(*margin.span()) for margin in margins)


def tags_in(options: str) -> tuple[str, ...]:
    """A cell's, as jupytext and MyST write them."""
    listed = _TAGS.search(options)
    return tuple(re.findall(r"[\w-]+", listed[1])) if listed else ()
