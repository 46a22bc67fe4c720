"""Spell the same text the same way: decode entities and escapes, and straighten apostrophes.

The screen and the patterns both read the folded text, so the two cannot disagree about it.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from llm_residue.formats.comments import with_plain_leaders
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, MappedText, legible

_ENTITY = regex(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
_ESCAPE = regex(r"\\[!-/:-@\[-`{-~]")
# Base64 may be wrapped. Other data runs to the quotation mark, or the bracket, that opened it.
_DATA_ADDRESS = regex(
    r"""data:(?<!\wdata:)(?:(?<=(["'(])data:))?(?=[a-z]+/|;)[\w/.+;=-]*+(?:
        (?<=;base64),\s?([\w+/=%\\-]*+(?>\n[ \t]*[\w+/=%-]{40,}+)*+(?:\n[ \t]*[\w+/=]++(?=["')]))?)
        |,((?>(?!\1)[^\n])*+(?=\1)|[^\s"')]*))""",
    re.VERBOSE | re.ASCII,
)
_INLINE_TAG = regex(
    rb"<(?:/a|/?(?:em|strong|[biu]|mark|small|span|font|code|(br))(?:\s[ -;=?-~]*)?/?)>",
    re.IGNORECASE,
)
_LOOK_ALIKES = {"’": "'", "ʼ": "'", "\xa0": " ", "\u202f": " ", "\u2011": "-"}
_LOOK_ALIKES |= {"ſ": "s", "\u212a": "K"}  # RE2 takes these two for cases of ASCII letters

_GAP_MARKS = b"\t\n\r\f*_~>#/-"
_AS_SPACES = bytes.maketrans(_GAP_MARKS, b" " * len(_GAP_MARKS)).lower()


class Folded(MappedText):
    """`text` is for patterns, and `data` is its UTF-8."""

    def __init__(
        self, text: str, start: int = 0, end: int | None = None, is_program: bool = False
    ) -> None:
        end = len(text) if end is None else end
        super().__init__(text, sorted(_decodings(text, start, end)), start, end)
        self._is_program = is_program
        self.text = _straighten(self.text)
        try:
            self.data = self.text.encode()
        except UnicodeEncodeError:  # RE2 needs valid UTF-8
            self.text = _straighten(legible(self.text))
            self.data = self.text.encode()

    @cached_property
    def phrase_data(self) -> bytes:
        """Any markup between two words reads as emphasis or as `#`. The offsets stay the same."""
        data = _INLINE_TAG.sub(_as_emphasis, self.data) if "<" in self.text else self.data
        return with_plain_leaders(data) if self._is_program else data

    @cached_property
    def word_data(self) -> bytes:
        return plain(self.phrase_data)


def plain(data: bytes) -> bytes:
    """In ASCII lower case, with a space for each mark that can stand between two words."""
    return data.translate(_AS_SPACES)


def spelling(text: str) -> str:
    """Equal for two texts that differ only in their wraps, entities and escapes."""
    return " ".join(Folded(text).text.split())


def _decodings(text: str, start: int, end: int) -> Iterator[Edit]:
    # Searches for one literal each are several times faster than one search for any of them.
    if text.find("&", start, end) >= 0:
        for entity in _ENTITY.finditer(text, start, end):
            if len(char := _character(entity[0])) == 1:
                yield Edit(*entity.span(), char)
    if text.find("\\", start, end) >= 0:
        yield from (
            Edit(*found.span(), found[0][1]) for found in _ESCAPE.finditer(text, start, end)
        )
    if text.find("data:", start, end) >= 0:  # an embedded file is not text
        for address in _DATA_ADDRESS.finditer(text, start, end):
            yield Edit(*address.span(address.lastindex or 0), "…")


@lru_cache(maxsize=1024)
def _character(entity: str) -> str:
    from html import unescape

    return unescape(entity)


def _as_emphasis(tag: re.Match[bytes]) -> bytes:
    return (b" " if tag[1] else b"*") * len(tag[0])


def _straighten(text: str) -> str:
    if not text.isascii():
        for look_alike, usual in _LOOK_ALIKES.items():
            text = text.replace(look_alike, usual)
    return text
