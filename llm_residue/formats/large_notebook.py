"""A notebook whose outputs stay bytes. As text, one emoji would make them four times as large."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from io import BytesIO
from itertools import accumulate
from pathlib import Path

from llm_residue.formats.notebook_layout import NotebookLayout
from llm_residue.formats.source import Passage, Source, is_utf8
from llm_residue.model.errors import FileError
from llm_residue.model.regex import any_number
from llm_residue.model.text import Edit, MappedText, decode, encode

PIECE = 1_000_000  # bytes that are decoded at a time

_DEEPEST = 32  # what is nested deeper is read with the cells
_SPACE = r"[ \t\r\n]*+"
_TEXT = r'[^"\\\0-\x1f]*+'
_STRING = '"' + _TEXT + any_number(rf'\\(?:["\\/bfnrt]|u[0-9a-fA-F]{{4}}){_TEXT}') + '"'
_SCALAR = rf"{_STRING}|-?\d[\d.eE+-]*+|true|false|null|NaN|-?Infinity"


class LargeNotebook(Source):
    """Reads the JSON with its outputs cut out, and gives offsets and lines in the whole file."""

    def __init__(self, data: bytes, path: Path, format: str) -> None:
        self.data = data
        self._cuts = [found.span(1) for found in _bulk().finditer(data)]
        edges = [0, *(edge for cut in self._cuts for edge in cut), len(data)]
        kept = [decode(data[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
        # Where each cut was made in the text that is read.
        self._seams = list(accumulate(map(len, kept[:-1])))
        try:
            super().__init__("".join(kept), path, format)
        except FileError:
            Source(self.text, path, format)  # names the place in the whole file
            raise

    @property
    def text(self) -> str:
        return decode(self.data)

    def edited(self, edits: Sequence[Edit]) -> Source:
        written = BytesIO()
        start = 0
        for piece in self._pieces(0, len(self.data)):
            end = start + len(piece)
            # An edit over a piece's edge deletes in both pieces, and inserts in the first.
            own = (
                Edit(max(first - start, 0), min(last, end) - start, text * (first >= start))
                for first, last, text, _ in edits
                if start <= first < end or first < start < last
            )
            written.write(encode(MappedText(piece, own).text))
            start = end
        return LargeNotebook(written.getvalue(), self.path, self.format)

    def saved_edits(self, passage: Passage, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        return tuple(map(self._in_file, super().saved_edits(passage, edits)))

    def file_line(self, passage: Passage, offset: int) -> int | None:
        place = self._in_json(passage, offset)
        return self._layout.position(place)[0] + self._lines_cut[bisect_right(self._seams, place)]

    def _in_file(self, edit: Edit) -> Edit:
        cut = self._characters_cut[bisect_right(self._seams, edit.start)]
        return edit._replace(start=edit.start + cut, end=edit.end + cut)

    def _is_utf8(self) -> bool:
        return self.data.isascii() or all(map(is_utf8, self._pieces(0, len(self.data))))

    @cached_property
    def _layout(self) -> NotebookLayout:
        return NotebookLayout(self._read, self.data.isascii())

    @cached_property
    def _characters_cut(self) -> list[int]:
        """How many are missing after no cut, after one, after two, and so on."""
        return [0, *accumulate(sum(map(len, self._pieces(*cut))) for cut in self._cuts)]

    @cached_property
    def _lines_cut(self) -> list[int]:
        return [0, *accumulate(self.data.count(b"\n", *cut) for cut in self._cuts)]

    def _pieces(self, start: int, end: int) -> Iterator[str]:
        pieces = (self.data[at : min(at + PIECE, end)] for at in range(start, end, PIECE))
        return codecs.iterdecode(pieces, "utf-8", "surrogateescape")


@cache
def _bulk() -> re.Pattern[bytes]:
    """Its group is the inside of outputs, attachments or widgets, which no rule reads.

    JSON that a conflict or a lost line has broken does not match, so it still gets its error.
    """
    value = _SCALAR
    for _ in range(_DEEPEST):
        items = any_number(rf"(?:{value}){_SPACE}(?:[,:]{_SPACE}(?![\]}}])|(?=[\]}}]))")
        value = rf"{_SCALAR}|[\[{{]{_SPACE}{items}[\]}}]"
    key = rf'"(?:outputs|attachments|widgets)"{_SPACE}:{_SPACE}'
    return re.compile(rf"{key}[\[{{]({_SPACE}{items})[\]}}]".encode())
