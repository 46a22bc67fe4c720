"""Text, edits to it, and the way back from edited text to its source."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, count
from operator import add
from typing import NamedTuple

from llm_residue.model.regex import regex

BOM = "\ufeff"
_LONG_LINE = 5000  # a search for the ends of such a line costs more than a table of all lines
_PIECE = 1_000_000  # characters. Copies of more cost their time in fresh memory
STRAY_BYTE = regex("[\ud800-\udfff]")

Span = tuple[int, int]  # a start, and an end that is one past the last character


class Edit(NamedTuple):
    start: int
    end: int
    text: str = ""
    safe: bool = True  # false if a person should read the result


class Drop(Edit):
    """A planned deletion that takes with it the spaces, or the empty line, that it leaves."""


class Repair(Edit):
    """A planned edit that changes markup on purpose. The blocks round it must stay the same."""


Edits = tuple[Edit, ...]  # those that one finding asks for


class MappedText:
    """A stretch of a source after some edits. This is the one kind of offset map.

    The edits come in order. One that starts inside an earlier one has nothing left to do.
    """

    def __init__(
        self,
        source: "str | MappedText",
        edits: Iterable[Edit],
        start: int = 0,
        end: int | None = None,
    ) -> None:
        self._earlier = None if isinstance(source, str) else source
        self._edits = [Edit(start, start)]
        text = source if isinstance(source, str) else source.text
        pieces = []
        for edit in edits:
            if edit.start >= start:
                pieces += [text[start : edit.start], edit.text]
                self._edits.append(edit)
                start = edit.end
        self.text: str = "".join([*pieces, text[start:end]])

    def source_offset(self, offset: int) -> int:
        """Where the character at an offset came from."""
        index = bisect_right(self._starts, offset) - 1
        edit = self._edits[index]
        past = offset - self._starts[index] - len(edit.text)
        found = edit.start if past < 0 else edit.end + past
        return self._earlier.source_offset(found) if self._earlier else found

    def source_span(self, start: int, end: int) -> Span:
        """What was deleted just before or after the span stays outside it."""
        first = self.source_offset(start)
        return first, max(first, self._source_end(end))

    def _source_end(self, offset: int) -> int:
        index = max(bisect_left(self._starts, offset) - 1, 0)
        edit = self._edits[index]
        found = edit.end + max(offset - self._starts[index] - len(edit.text), 0)
        return self._earlier._source_end(found) if self._earlier else found

    @cached_property
    def _starts(self) -> list[int]:
        """Where each edit's text starts in ours."""
        pairs = zip(self._edits, self._edits[1:], strict=False)
        return [0, *accumulate(len(edit.text) + after.start - edit.end for edit, after in pairs)]


class Lines:
    """Text with LF line ends."""

    text: str
    _counted = 0, 1  # an offset, and its line

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.text)

    def mentions(self, *words: str) -> bool:
        """Whether the text holds one of these lower-case words, with ASCII letters in any case."""
        if len(self.text) <= _PIECE:
            return any(word.encode() in self._lowered for word in words)
        size = _PIECE + max(map(len, words))
        pieces = (_lowered(self.text[at : at + size]) for at in range(0, len(self.text), _PIECE))
        return any(word.encode() in piece for piece in pieces for word in words)

    @cached_property
    def _lowered(self) -> bytes:
        return _lowered(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, from 1."""
        # Callers ask in order, so counting on from the last place reads the text once.
        last, line = self._counted
        line += self.text.count("\n", last, offset) - self.text.count("\n", offset, last)
        self._counted = offset, line
        return line, offset - self.line_span(offset)[0] + 1

    def line_span(self, offset: int) -> Span:
        """The line that holds an offset, without its line end."""
        start = self.text.rfind("\n", max(offset - _LONG_LINE, 0), offset) + 1
        end = self.text.find("\n", offset, offset + _LONG_LINE)
        if (start or offset <= _LONG_LINE) and (end >= 0 or len(self.text) <= offset + _LONG_LINE):
            return start, len(self.text) if end < 0 else end
        line = bisect_right(self.line_starts, offset)
        return self.line_starts[line - 1], self.line_starts[line] - 1


def _lowered(text: str) -> bytes:
    return text.encode(errors="replace").lower()  # many times faster than a text's


def line_starts(text: str) -> list[int]:
    """Where each line starts, and where one more would."""
    return [0, *map(add, accumulate(map(len, text.split("\n"))), count(1))]


def decode(data: bytes) -> str:
    """Stray bytes pass through, so that `encode` gives a Windows-1252 file back unchanged."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def legible(text: str) -> str:
    """Valid Unicode of the same length. A stray byte is most often a Windows-1252 character."""
    return STRAY_BYTE.sub(
        lambda byte: bytes([ord(byte[0]) % 256]).decode("cp1252", "replace"), text
    )


def overlaps(phrase: str, before: str, text: str, after: str) -> bool:
    """Whether the phrase stands in the text, or runs into it from either side. Spaces aside."""
    phrase, before, text, after = ("".join(part.split()) for part in (phrase, before, text, after))
    reach = len(phrase) - 1
    return bool(phrase) and phrase in before[max(len(before) - reach, 0) :] + text + after[:reach]
