"""Offsets in a text, as the protocol's lines and columns."""

from bisect import bisect_right

from lsprotocol import types
from pygls.workspace import PositionCodec

from llm_residue.model.regex import regex
from llm_residue.model.text import Edit

# pygls also ends a line at a form feed or U+2028, and editors do not.
_LINE_END = regex(r"\r\n?|\n")


class Positions:
    """The codec counts columns in the client's units: UTF-16, unless it prefers another."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._text = text
        self._codec = codec
        self._starts = [0, *(end.end() for end in _LINE_END.finditer(text))]

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(end))

    def edit(self, edit: Edit) -> types.TextEdit:
        return types.TextEdit(self.range(edit.start, edit.end), edit.text)

    def _position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self._text[self._starts[line] : offset]
        column = len(before) if before.isascii() else self._codec.client_num_units(before)
        return types.Position(line, column)
