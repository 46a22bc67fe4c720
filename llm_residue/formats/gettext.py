"""The translations in a `.po` file. Their messages are checked where they were written."""

import re
from collections.abc import Iterator

from llm_residue.formats.inset import Inset
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, MappedText

_STRING = r'"(?>[^"\\\n]|\\.)*+"'
_STRINGS = regex(rf"{_STRING}(?:[ \t]*\n[ \t]*{_STRING})*")
_TRANSLATION = regex(rf'(?<!msgid "")\nmsgstr(?:\[\d+\])?[ \t]*({_STRINGS.pattern})')
_ESCAPE = regex(r'"[ \t]*\n[ \t]*"|\\(["\\nt])')
_DECODED = {None: "", "n": "\n", "t": "\t"}


def translations(text: str) -> Iterator[Inset]:
    for entry in _TRANSLATION.finditer(text):
        if entry[1] != '""':
            yield Inset(*entry.span(1), "value", _joined, _STRINGS.fullmatch, is_string=True)


def all_translations(text: str) -> str:
    strings = "\n\n".join(written[1:-1] for written in _TRANSLATION.findall(text))
    return _ESCAPE.sub(_decoded, strings)


def _joined(text: str, start: int, end: int) -> MappedText:
    escapes = _ESCAPE.finditer(text, start + 1, end - 1)
    return MappedText(text, (Edit(*e.span(), _decoded(e)) for e in escapes), start + 1, end - 1)


def _decoded(escape: re.Match[str]) -> str:
    return _DECODED.get(escape[1], escape[1])
