"""Where each cell's text stands in a notebook's JSON, for exact edits and physical lines."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from llm_residue.formats.source import BOM, line_starts

_DECODER = json.JSONDecoder()
_SEPARATORS = re.compile(r"[\s,:]*")
# One match is one decoded character; a surrogate pair counts as one.
_ESCAPE = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")


class JsonString(NamedTuple):
    """One string of a cell's source. `start` and `end` exclude its quotes."""

    start: int
    end: int
    first: int  # offsets of its decoded text in the cell
    last: int


class NotebookLayout:
    """The text must already have parsed as a notebook."""

    def __init__(self, text: str) -> None:
        self.text = text
        top = self._members(self._skip(int(text.startswith(BOM))))
        if "cells" in top:
            self._cells = list(self._items(top["cells"]))
        else:
            sheets = map(self._members, self._items(top["worksheets"]))
            self._cells = [cell for sheet in sheets for cell in self._items(sheet["cells"])]
        self._strings: dict[int, list[JsonString]] = {}
        self._escapes: dict[JsonString, tuple[list[int], list[int]]] = {}

    def strings(self, cell: int) -> list[JsonString]:
        if cell not in self._strings:
            members = self._members(self._cells[cell - 1])
            source = members.get("source") or members["input"]
            strings, first = [], 0
            for start in [source] if self.text[source] == '"' else self._items(source):
                value, end = _DECODER.raw_decode(self.text, start)
                strings.append(JsonString(start + 1, end - 1, first, first + len(value)))
                first += len(value)
            self._strings[cell] = strings
        return self._strings[cell]

    def string_index(self, cell: int, offset: int) -> int:
        return bisect_right(self.strings(cell), offset, key=lambda string: string.first) - 1

    def file_offset(self, string: JsonString, offset: int) -> int:
        """Where an offset in the cell, which this string holds, stands in the file."""
        if string not in self._escapes:
            decoded, raw = [string.first], [string.start]
            for escape in _ESCAPE.finditer(self.text, string.start, string.end):
                decoded.append(decoded[-1] + escape.start() - raw[-1] + 1)
                raw.append(escape.end())
            self._escapes[string] = decoded, raw
        decoded, raw = self._escapes[string]
        index = bisect_right(decoded, offset) - 1
        return raw[index] + offset - decoded[index]

    def file_line(self, cell: int, offset: int) -> int:
        string = self.strings(cell)[self.string_index(cell, offset)]
        return bisect_right(self._line_starts, string.start)

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)

    def _items(self, opening: int) -> Iterator[int]:
        """Where each value of an array starts; for an object, each key and value in turn."""
        position = self._skip(opening + 1)
        while self.text[position] not in "]}":
            yield position
            position = self._skip(_DECODER.raw_decode(self.text, position)[1])

    def _members(self, opening: int) -> dict[str, int]:
        items = self._items(opening)
        return {_DECODER.raw_decode(self.text, key)[0]: next(items) for key in items}

    def _skip(self, position: int) -> int:
        separators = _SEPARATORS.match(self.text, position)
        return separators.end() if separators else position
