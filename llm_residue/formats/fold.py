"""Spell the same text the same way: decode entities and escapes, and straighten apostrophes.

The screen and the patterns both read the folded text, so the two cannot disagree about it.
"""

import re
from bisect import bisect_right
from functools import lru_cache

from llm_residue.formats.source import legible

_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,31});")
_ESCAPE = re.compile(r"\\[!-/:-@\[-`{-~]")
_INLINE_TAG = re.compile(
    rb"<(?:/a|/?(?:em|strong|[biu]|mark|small|span|font|code|(br))(?:\s[ -;=?-~]*)?/?)>",
    re.IGNORECASE,
)
_LOOK_ALIKES = {"’": "'", "ʼ": "'", "\xa0": " ", "\u202f": " ", "\u2011": "-"}


class Folded:
    """`text` is for patterns, and `data` is its UTF-8."""

    def __init__(self, text: str) -> None:
        self._folded_ends = [0]
        self._source_ends = [0]
        # Two searches for one literal each are several times faster than one for either.
        sites = [*_ENTITY.finditer(text)] if "&" in text else []
        if "\\" in text:
            sites += _ESCAPE.finditer(text)
        if sites:
            text = self._decode(text, sorted(sites, key=re.Match.start))
        try:
            self.text = _straighten(text)
            self.data = self.text.encode()
        except UnicodeEncodeError:  # RE2 needs valid UTF-8
            self.text = _straighten(legible(text))
            self.data = self.text.encode()
        # For phrases, inline tags read as emphasis. The offsets stay the same.
        self.phrase_data = _INLINE_TAG.sub(_as_emphasis, self.data) if "<" in text else self.data

    def source_offset(self, offset: int) -> int:
        index = bisect_right(self._folded_ends, offset) - 1
        return self._source_ends[index] + offset - self._folded_ends[index]

    def _decode(self, text: str, sites: list[re.Match[str]]) -> str:
        pieces = []
        for site in sites:
            start, position = site.start(), self._source_ends[-1]
            char = site[0][1] if site[0][0] == "\\" else _character(site[0])
            if start >= position and len(char) == 1:
                pieces += [text[position:start], char]
                self._folded_ends.append(self._folded_ends[-1] + start - position + 1)
                self._source_ends.append(site.end())
        return "".join([*pieces, text[self._source_ends[-1] :]])


def spelling(text: str) -> str:
    """Equal for two texts that differ only in their wraps, entities and escapes."""
    return " ".join(Folded(text).text.split())


@lru_cache(maxsize=1024)
def _character(entity: str) -> str:
    from html import unescape

    return unescape(entity)


def _as_emphasis(tag: re.Match[bytes]) -> bytes:
    return (b" " if tag[1] else b"*") * len(tag[0])


def _straighten(text: str) -> str:
    if not text.isascii():
        for look_alike, plain in _LOOK_ALIKES.items():
            text = text.replace(look_alike, plain)
    return text
