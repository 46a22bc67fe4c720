"""Read the comments of source code. Strings, docstrings and heredocs are code."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String
from pygments.util import ClassNotFound

from llm_residue.formats.document import Block, Document, Kind, Span

# What a comment line starts with, before its text.
LEADER = re.compile(r"[ \t]*(?:/\*+!?|//[/!]*|<#|#+[!':]?|--+(?:\[\[)?|\*+(?!/)|%+|;+)?")
_NOT_COMMENTS = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
_APOSTROPHE = re.compile(r"'(?<=[a-zA-Z]')(?=(?:s|t|d|m|ll|re|ve)\b[^'])")
_FENCES = ("```", "~~~")


def read_comments(text: str, language: str) -> Document:
    return Document(text, lambda start, end: _blocks(text, language))


def comment_spans(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Each comment, with its markers. Comments on adjacent lines of their own join as one."""
    start = end = 0
    alone = False
    for first, last in _comment_tokens(text, language):
        gap = text[end:first]
        if not end or gap.strip() or gap.count("\n") > alone:
            if end:
                yield start, end
            start, alone = first, not gap.rpartition("\n")[2].strip()
        end = last
    if end:
        yield start, end


def _comment_tokens(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Each run of comment tokens, without the white space round it."""
    if language in ("jsx", "tsx", "javascript"):
        # Pygments would start a string at an apostrophe in an element's text, and lose comments.
        text = _APOSTROPHE.sub("_", text)
    # Lexers that delegate report wrong offsets, and many need a final line end.
    tokens = _lexer(language).get_tokens_unprocessed(f"{text}\n")
    position = 0
    for kind, run in groupby(tokens, key=lambda token: _kind(token[1])):
        value = "".join(token[2] for token in run)
        # Pygments files both `///` comments and Python's docstrings under documentation.
        is_doc_comment = kind == "documentation" and value.lstrip().startswith("/")
        if (kind == "comment" or is_doc_comment) and value.strip():
            yield position + len(value) - len(value.lstrip()), position + len(value.rstrip())
        position += len(value)


@cache
def _kind(token: Any) -> str:
    if token in Comment and token not in _NOT_COMMENTS:
        return "comment"
    return "documentation" if token in String.Doc else "code"


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:  # a kernel or fence language that Pygments lacks: nothing is a comment
        return get_lexer_by_name("text")


def _blocks(text: str, language: str) -> Iterator[Block]:
    position = 0
    for start, end in comment_spans(text, language):
        if text[position:start].strip():
            yield Block("code", position, start)
        yield from _paragraphs(text, start, end)
        position = end
    if text[position:].strip():
        yield Block("code", position, len(text))


def _paragraphs(text: str, start: int, end: int) -> Iterator[Block]:
    """Split a comment at its empty lines, and set its examples apart as code."""
    current: Block | None = None
    fenced = example = is_suppression = False
    for line in text[start:end].split("\n"):
        leader = LEADER.match(line)
        content = line[leader.end() if leader else 0 :].removesuffix("*/").strip()
        if content.startswith("@"):
            example = content.startswith("@example")
        is_fence = content.startswith(_FENCES)
        kind: Kind = "code" if fenced or is_fence or example else "comment"
        fenced ^= is_fence
        # A suppression is no part of the paragraph that it stands beside.
        follows_suppression, is_suppression = is_suppression, content.startswith("llm-residue:")
        if current and (
            not content or kind != current.kind or is_suppression or follows_suppression
        ):
            yield current
            current = None
        if content:
            first = current.start if current else start
            current = Block(kind, first, start + len(line), _spans if kind == "comment" else None)
        start += len(line) + 1
    if current:
        yield current


def _spans(text: str) -> list[Span]:
    if "`" not in text and "<code" not in text:
        return []
    from llm_residue.formats.markdown_inline import markdown_spans

    return markdown_spans(text)
