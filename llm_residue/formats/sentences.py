"""The sentences of a paragraph and their words, read through whatever markup they are in."""

import re
from collections.abc import Iterator
from functools import cache

from llm_residue.model.text import Span

LONGEST = 400  # characters of a sentence that are read
_WRAPPED = 55  # a line of this length may have been wrapped, so its end says nothing

# Latin, Greek, Cyrillic and Arabic are read by the word, and other scripts by the character.
DENSE_FROM = "\u3040"
EMOJI_FROM = "\u2600"
EMOJI_RANGES = "\u2600-\u27bf\u2b50\U0001f000-\U0001faff"
# What a sentence takes along after its last mark.
_TRAILER = rf"[.!?*_)）]*+(?></\w++>)*+(?> ?[{EMOJI_RANGES}]\ufe0f?)*+"
_ASCII_END = (
    r"[.!?](?<!\b\w\.)(?<!\bvs\.){trailer}(?=\s++[^a-z])"
    r"|:[*_]*+(?=[ \t]*+\n)| (?= \n|<!--)|(?P<line>\n)(?=[^\w\n]*+[A-Z][a-z:])"
)
_OTHER_END = r"|[。！？؟]{trailer}|[：\ufe0f" + EMOJI_RANGES + r"][*_]*+(?=[ \t]*+\n)"
# Code, a quotation, a link, a number or a dash.
_MARKED = (
    r"""`[^`]*+`++_*+|"[^"]*+"?|(?<![\w*`])'\w.*?'(?!\w)"""
    r"|\]\([^()]*+\)|@|<a\s[^<>]*+>|\d[\d.]*+|(?<= )--?(?= )"
)
_TAG = r"<[!/]?[\w-][^<>]*+>"
_ASCII_WORD = rf"(https?://[^\s)>]*+|[a-z]++(?>'[a-z]++)?+|[,:!?(]|\.(?!\w)|{_MARKED})|{_TAG}"
_ANY_WORD = (
    rf"(https?://[^\s)>]*+|[a-zß-öø-ԯء-ٟḀ-ỿ]++(?>'[a-z]++)?+|[,:!?(—]|\.(?!\w)|{_MARKED}"
    rf"|[^\W\d_]|[{EMOJI_RANGES}])|{_TAG}"
)
# Each of these keeps the length of the text.
_RESPELLED = {
    **dict.fromkeys("“”„«»「」", '"'),
    **dict.fromkeys("，、،", ","),
    **dict.fromkeys("？؟", "?"),
    "‘": "'",
    "’": "'",
    "：": ":",
    "！": "!",
    "。": ".",
    "（": "(",
    "–": "—",
    **dict.fromkeys("ёЁ", "е"),
    "İ": "i",
}
_BY_FIRST_MARK = {
    "`": "CODE",
    '"': "QUOTE",
    "'": "QUOTE",
    "—": "-",
    "-": "-",
    **dict.fromkeys("]@<", "LINK"),
    **dict.fromkeys("0123456789", "0"),
}


def sentences(text: str, start: int, end: int) -> list[Span]:
    """Each span starts where the last one ended."""
    spans = []
    for stop in _ends(text[start:end].isascii()).finditer(text, start, end):
        line = stop.start() - text.rfind("\n", max(stop.start() - _WRAPPED, 0), stop.start())
        is_wrap = stop["line"] and line > _WRAPPED
        if not is_wrap and text[start : stop.end()].strip():
            spans.append((start, start := stop.end()))
    return [*spans, (start, end)] if text[start:end].strip() else spans


def words(sentence: str) -> list[str]:
    """In lower case, with punctuation. Code, quotations, links, numbers and emoji are named."""
    text = _respelled(sentence)
    found = _words(text.isascii()).findall(text)
    return [word if word.isalpha() else _named(word) for word in found if word]


def word_spans(sentence: str) -> Iterator[Span]:
    """Where each of `words` stands."""
    text = _respelled(sentence)
    return (found.span() for found in _words(text.isascii()).finditer(text) if found[1])


def other_spellings(char: str) -> str:
    """The characters besides its capital that `words` reads as this one."""
    return "".join(written for written, plain in _RESPELLED.items() if plain == char)


def with_emphasis(text: str, start: int, end: int) -> Span:
    """A span, with the emphasis marks that it needs to stand or to go whole."""
    before = text[max(start - 3, 0) : start]
    opening = len(before) - len(before.rstrip("*_"))
    closing = len(text[end : end + 3]) - len(text[end : end + 3].lstrip("*_"))
    if opening and closing:
        return start - opening, end + closing
    inside = len(re.findall(r"\*+|\b_+|_+\b", text[start:end]))
    return (start - opening, end + closing) if inside % 2 else (start, end)


def has_bold(paragraph: str) -> bool:
    return "**" in paragraph.strip("*")


def has_address(paragraph: str) -> bool:
    return any(mark in paragraph for mark in ("](", "://", "@", "<a ", ">`_"))


def _respelled(sentence: str) -> str:
    text = sentence[:LONGEST]
    if not text.isascii():
        for char, plain in _RESPELLED.items():
            text = text.replace(char, plain)
    return text.lower()


def _named(word: str) -> str:
    if word[0] in _BY_FIRST_MARK:
        return _BY_FIRST_MARK[word[0]]
    return "LINK" if "://" in word else "EMOJI" if word[0] >= EMOJI_FROM else word


# Most paragraphs are ASCII, and the wider expressions take longer to compile and to run.
@cache
def _ends(is_ascii: bool) -> re.Pattern[str]:
    trailer = r"[.!?*_)]*+(?></\w++>)*+" if is_ascii else _TRAILER
    source = _ASCII_END if is_ascii else _ASCII_END + _OTHER_END
    return re.compile(source.replace("{trailer}", trailer))


@cache
def _words(is_ascii: bool) -> re.Pattern[str]:
    return re.compile(_ASCII_WORD if is_ascii else _ANY_WORD)
