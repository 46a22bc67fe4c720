"""How comments are written, in any language and in pages. No other module spells this out."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from llm_residue.model.regex import regex
from llm_residue.model.text import Span

# What a line of a comment in source code starts with, before its text.
_LINE_LEADER = r"//[/!]*|#+[!':=|]?|--+(?:\[\[)?|%+|;+"
LEADER = rf"/\*+!?|<#|\*+(?!/)|{_LINE_LEADER}"
WHOLE_LINE = regex(rf"[ \t]*(?:{_LINE_LEADER})?")  # such a comment can go with its line
LINE_MARGIN = regex(rf"[ \t]*(?:{LEADER})?")
_RARE_LEADER = regex(rb"\n[ \t]*+(//!|#[!':|]|%+|;+)")

PAGE_CLOSER = "-->"
CLOSER = rf"{PAGE_CLOSER}|\*/"
CLOSER_TAIL = "(?<=--)>"  # what is left of a page's closer once dashes have been skipped
FENCED_SAMPLE = r"^[ \t]*(?P<fence>```|~~~)[^\n]*\n(?s:.*?)^[ \t]*(?P=fence)"  # inside a comment

# For a fragment of code that no lexer reads, since its language is unknown or it is not whole.
HASH_OR_SLASH_COMMENT = r"(?:#|//).*"
C_COMMENT = r"//.*|/\*[\s\S]*?\*/"
PYTHON_COMMENT = r"#.*|(\"{3}|'{3})[\s\S]*?\1"  # or a docstring

OPENS_CODE_COMMENT = regex(rf"(?:^|(?<!<!)(?<!<!-)(?:{LEADER}))\s*\Z")
OPENS_PAGE_COMMENT = regex(r"""(?:^|<!--+|\{/\*+|\.\.\s|[#%]|\]:\s*(?:#|<>)\s*[("'])[\s>]*\Z""")
_DELIMITED = regex(
    r"\s*(?:<!--+(?P<html>.*?)(?:--+>|\Z)"
    r"|\{?/\*+!?(?P<c>.*?)(?:\*/\}?|\Z)"
    r"|<\#(?P<powershell>.*?)\#>"
    r"|\#=(?P<julia>.*?)=\#"
    r"|--\[\[(?P<lua>.*?)\]\]"
    r"|\[[^\]\n]*\]:\s*(?:\#|<>)\s+[(\"'](?P<definition>.*)[)\"']"
    r"|\.\.(?P<rst>\s.*))",
    re.DOTALL,
)
_STAR = regex(r"[ \t]*\*+")
_QUOTE = regex(r"[ \t]*(?:>[ \t]?)*")
_ADJACENT = regex(r"[ \t]*(?:\n[ \t>]*)?")


class Comment(NamedTuple):
    """With its markers."""

    start: int
    end: int
    quoted: bool = False  # its lines start with a Markdown quote's marker


class CommentLine(NamedTuple):
    """Without markers."""

    start: int
    text: str
    comment: Span  # the comment that it is part of


def with_plain_leaders(code: bytes) -> bytes:
    """The same length, with `#` for each leader that a wrapped phrase would not get past."""
    if not (_RARE_LEADER.search(code) or _RARE_LEADER.match(b"\n" + code[:1000])):
        return code  # copies of a huge file cost more than the search
    return _RARE_LEADER.sub(lambda m: m[0].replace(m[1], b"#" * len(m[1])), b"\n" + code)[1:]


def is_one_leader(text: str) -> bool:
    """A second marker or a deep indent would make a comment's line part of an example."""
    return bool(re.fullmatch(rf"[ \t]*(?:{LEADER})[ \t]{{0,2}}(?:--+[ \t]*)?", text))


def comment_runs(text: str, comments: Iterable[Comment]) -> Iterator[list[CommentLine]]:
    """Comments that follow one another directly make one run."""
    run: list[CommentLine] = []
    for comment in comments:
        if run and not _ADJACENT.fullmatch(text, run[-1].comment[1], comment.start):
            yield run
            run = []
        run += _lines(text, *comment)
    if run:
        yield run


def _lines(text: str, start: int, end: int, quoted: bool) -> Iterator[CommentLine]:
    while start < end:
        if delimited := _DELIMITED.match(text, start, end):
            comment = delimited.end() - len(delimited[0].lstrip()), delimited.end()
            yield from _inside(text, delimited.span(delimited.lastgroup or 0), comment, quoted)
            start = delimited.end()
            continue
        line_end = text.find("\n", start, end)
        line_end = end if line_end < 0 else line_end
        if text[start:line_end].strip():
            first = _after(LINE_MARGIN, text, start, line_end)
            first += text.startswith(" ", first, line_end)
            yield CommentLine(first, text[first:line_end].rstrip(), (start, line_end))
        start = line_end + 1


def _inside(text: str, body: Span, comment: Span, quoted: bool) -> list[CommentLine]:
    """The lines between two delimiters, without the stars and the indent that they share."""
    spans = []
    start = body[0]
    for line in text[slice(*body)].split("\n"):
        spans.append((start, start + len(line.rstrip())))
        start += len(line) + 1
    first, *rest = spans
    if quoted:
        rest = [(_after(_QUOTE, text, *span), span[1]) for span in rest]
    if all(_STAR.match(text, start, end) for start, end in rest if start < end):
        rest = [(_after(_STAR, text, *span), span[1]) for span in rest]
    written = [text[start:end] for start, end in rest if start < end]
    indent = min((len(line) - len(line.lstrip()) for line in written), default=0)
    first = first[0] + text.startswith(" ", *first), first[1]
    spans = [first, *((min(start + indent, end), end) for start, end in rest)]
    return [CommentLine(start, text[start:end], comment) for start, end in spans]


def _after(prefix: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = prefix.match(text, start, end)
    return match.end() if match else start
