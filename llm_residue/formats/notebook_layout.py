"""Where each cell's text stands in a notebook's JSON, for exact edits and physical lines."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.notebook import lacks_line_ends
from llm_residue.model.regex import regex
from llm_residue.model.text import BOM, Edit, Lines, MappedText

_DECODER = json.JSONDecoder()
_SEPARATORS = regex(r"[\s,:]*")
# One match is one decoded character; a surrogate pair counts as one. So does the seam between two
# lines that lack line ends, which we read as one string.
_ESCAPE = regex(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|\"\s*,\s*\"")


class JsonString(NamedTuple):
    """One string of a cell's source. `start` and `end` exclude its quotes."""

    start: int
    end: int
    first: int  # offsets of its decoded text in the cell
    last: int


class NotebookLayout(Lines):
    """The text must already have parsed as a notebook."""

    def __init__(self, text: str, is_ascii: bool) -> None:
        self.text = text
        self._is_ascii = is_ascii  # its writer escapes all other characters
        top = self._members(self._skip(int(text.startswith(BOM))))
        self._is_format_3 = "cells" not in top
        if "cells" in top:
            self._cells = list(self._items(top["cells"]))
        else:
            sheets = map(self._members, self._items(top["worksheets"]))
            self._cells = [cell for sheet in sheets for cell in self._items(sheet["cells"])]
        self._strings: dict[int, list[JsonString]] = {}
        self._decoded: dict[JsonString, MappedText] = {}

    def file_offset(self, cell: int, offset: int) -> int:
        string = self._strings_of(cell)[self._index(cell, offset)]
        return self._file_span(string, offset, offset)[0]

    def file_edits(self, cell: int, edit: Edit) -> Iterator[Edit]:
        """A cell's source is a list of strings, and one edit can touch several of them."""
        strings = self._strings_of(cell)
        first = self._index(cell, edit.start)
        touched = range(first, max(first, self._index(cell, edit.end - 1)) + 1)
        escaped = self._is_ascii or not edit.text.isprintable()
        text = json.dumps(edit.text, ensure_ascii=escaped)[1:-1]
        first_kept = 0 if text or edit.start else min(touched.stop, len(strings) - 1)
        if strings[touched[-1]].last > edit.end:
            first_kept = min(first_kept, touched[-1])
        for index in touched:
            string = strings[index]
            start, end = self._file_span(string, edit.start, edit.end)
            # An emptied string goes with its quotes and one comma.
            if text or (start, end) != string[:2] or index == first_kept:
                yield Edit(start, end, text, edit.safe)
            elif index < first_kept:
                yield Edit(start, strings[index + 1].start, "", edit.safe)
            else:
                yield Edit(strings[index - 1].end + 1, end + 1, "", edit.safe)
            text = ""

    def _strings_of(self, cell: int) -> list[JsonString]:
        if cell not in self._strings:
            members = self._members(self._cells[cell - 1])
            source = members.get("source") or members["input"]
            strings, first = [], 0
            for start in [source] if self.text[source] == '"' else self._items(source):
                value, end = _DECODER.raw_decode(self.text, start)
                strings.append(JsonString(start + 1, end - 1, first, first + len(value)))
                first += len(value)
            if self._is_format_3 and lacks_line_ends(_DECODER.raw_decode(self.text, source)[0]):
                strings = [
                    JsonString(strings[0].start, strings[-1].end, 0, first + len(strings) - 1)
                ]
            self._strings[cell] = strings
        return self._strings[cell]

    def _index(self, cell: int, offset: int) -> int:
        return bisect_right(self._strings_of(cell), offset, key=lambda string: string.first) - 1

    def _file_span(self, string: JsonString, start: int, end: int) -> tuple[int, int]:
        """Where the part of a cell's span that this string holds stands in the file."""
        if string not in self._decoded:
            escapes = (Edit(*e.span(), "?") for e in _ESCAPE.finditer(self.text, *string[:2]))
            self._decoded[string] = MappedText(self.text, escapes, *string[:2])
        start, end = max(start, string.first), min(end, string.last)
        return self._decoded[string].source_span(start - string.first, end - string.first)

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
