"""The values in YAML or TOML that readers get to see: a page's title, a figure's caption.

A YAML parser would refuse the very values that residue has broken, such as `title: A [cite: 1]`.
"""

import re
from collections.abc import Iterator

from llm_residue.formats.inset import Inset
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, MappedText

FRONT_MATTER = regex(
    r"---[ \t]*\n(?=(?>#.*\n|[ \t]*\n)*+[\w\"'. -]+:|---)(?:.*\n)*?(?:---|\.\.\.)[ \t]*$"
    r"|\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+[ \t]*$",
    re.MULTILINE,
)
_PAGE_KEY = regex(
    r"^[\"']?(?:(?:sub)?title|description|authors?|abstract)[\"']? *[:=]"
    r"(?P<value>(?<==) *(?P<long>\"{3}|'{3})(?s:.*?)(?P=long)\S*|.*(?:\n+(?:[ \t]|-(?= )).*)*)",
    re.MULTILINE,
)
_CAPTION_KEY = regex(
    r"^(?P<lead>[ \t]*(?:(?:#|//|%%|--)\| *)?)"
    r":?(?:(?:fig|tbl|lst)[-.](?:sub)?cap|fig[-.]alt|caption):"
    r"(?P<value>.*(?:\n(?P=lead)(?:[ \t]|-(?= )).*)*)",
    re.MULTILINE,
)
_QUOTED = r""""(?>[^"\\]|\\[\s\S])*+"|'(?>[^']|'')*+'"""
_LONG = r'"{3}(?>[^"\\]|\\[\s\S]|"(?!""))*+"{3}'  # TOML's
_CHUNK_CAPTION = regex(rf"\bfig\.(?:cap|alt) *= *({_QUOTED})")
_MARGIN = r"[ \t]*(?:(?:#|//|%%|--)\|[ \t]*)?"
_LIST_SIGN = r"""[\[,](?=\s*["'])"""
_SKIPPED = regex(rf"[ \t]*(?:{_LIST_SIGN}|#.*)?(?:\n+{_MARGIN}(?:- +)?(?:[\w-]+:(?=\s))?[ \t]*)?")
_PLAIN_LINE = r"(?:[^\s]|[ \t]+(?=[^\s#]))+"
_SCALAR = regex(
    rf"(?P<quoted>{_LONG}|{_QUOTED})|[|>][-+\d]*[ \t]*\n(?P<block>[\s\S]+)"
    rf"|(?P<plain>{_PLAIN_LINE}(?:\n(?>{_MARGIN})(?!- |[\w-]+:\s|#){_PLAIN_LINE})*)"
)
_QUOTED_SHAPE = regex(f"{_LONG}|{_QUOTED}")
# It must still be text, and no number, list or mapping.
_PLAIN_SHAPE = regex(
    r"(?i)(?!(?:true|false|yes|no|on|off|null|[\d\W]+|\d\S*)\Z)(?:[\w(]|[^\0-\x7f])"
    r"(?:[^:#]|:(?=\S)|(?<=\S)#|#\|)*"
)
_BLOCK_SHAPE = regex(r"(?:[ \t#/%-].*\n*)+")
_MARGINS = regex(rf"^{_MARGIN}", re.MULTILINE)
_ESCAPES = {'"': regex(r'\\(["\\])'), "'": regex("'(')")}


def page_values(text: str) -> Iterator[Inset]:
    front_matter = FRONT_MATTER.match(text)
    for key in _PAGE_KEY.finditer(text, 0, front_matter.end() if front_matter else 0):
        yield from _scalars(text, *key.span("value"))


def captions(text: str, start: int, end: int) -> Iterator[Inset]:
    """In a cell's options, or on the first line of an R Markdown chunk."""
    for key in _CAPTION_KEY.finditer(text, start, end):
        yield from _scalars(text, *key.span("value"))
    for option in _CHUNK_CAPTION.finditer(text, start, text.find("\n", start)):
        yield Inset(*option.span(1), "value", _unquoted, _QUOTED_SHAPE.fullmatch)


def _scalars(text: str, start: int, end: int) -> Iterator[Inset]:
    """One value, or each in a list or mapping."""
    while start < end:
        if (skipped := next(_SKIPPED.finditer(text, start, end)).end()) > start:
            start = skipped
        elif not (scalar := _SCALAR.match(text, start, end)):
            return
        else:
            start = scalar.end()
            if scalar["quoted"]:
                yield Inset(*scalar.span(), "value", _unquoted, _QUOTED_SHAPE.fullmatch)
            elif scalar["block"]:
                yield Inset(*scalar.span("block"), "value", _unindented, _BLOCK_SHAPE.fullmatch)
            else:
                yield Inset(*scalar.span(), "value", _unindented, _PLAIN_SHAPE.fullmatch)


def _unquoted(text: str, start: int, end: int) -> MappedText:
    escape, width = _ESCAPES[text[start]], 3 if text.startswith('"""', start) else 1
    start, end = start + width, end - width
    escapes = (Edit(*found.span(), found[1]) for found in escape.finditer(text, start, end))
    return MappedText(text, sorted([*escapes, *_margins(text, start, end)]), start, end)


def _unindented(text: str, start: int, end: int) -> MappedText:
    return MappedText(text, _margins(text, start, end), start, end)


def _margins(text: str, start: int, end: int) -> Iterator[Edit]:
    return (Edit(*margin.span()) for margin in _MARGINS.finditer(text, start, end))
