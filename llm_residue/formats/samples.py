"""The code that a page shows: its code spans and code blocks, without their markup."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from llm_residue.formats.document import Document
from llm_residue.formats.markup import ANY_TAG
from llm_residue.formats.source import Passage
from llm_residue.formats.table import read_document
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

# Backticks, a reST role or an HTML element. Any other span of code is an attribute's value.
_WRAPPED = regex(
    r"(?::(?P<role>[\w.+:-]+):)?(?P<ticks>`+)(?P<literal>.*)(?P=ticks)"
    r"|<(?:code|tt|samp)\b[^<>]*>(?P<element>.*)</\w+>",
    re.DOTALL | re.IGNORECASE,
)
_MYST_ROLE = regex(r"\{([\w.+:-]+)\}\Z")
_PYTHON_ROLE = regex(r"(?:py:)?(?:mod|func|data|const|class|meth|attr|type|exc|obj|deco)|code")


class Code(NamedTuple):
    start: int
    text: str
    language: str = ""  # of a block, in lower case
    role: str = ""  # of a span

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def code_span_at(document: Document, offset: int) -> Code | None:
    """The code span that holds an offset, unless a role makes it a file, a key or the like."""
    region = document.region_at(offset)
    if region.zone != "code" or document.block_at(offset).role == "code":
        return None
    if not (match := _WRAPPED.fullmatch(document.text, region.start, region.end)):
        return None
    if match["element"] is not None:
        return Code(match.start("element"), _without_tags(match["element"]))
    myst_role = _MYST_ROLE.search(document.text, max(0, region.start - 40), region.start)
    role = match["role"] or (myst_role and myst_role[1])
    if role and not _PYTHON_ROLE.fullmatch(role):
        return None
    return Code(match.start("literal"), match["literal"], role=role or "")


def code_spans(document: Document) -> Iterator[Code]:
    for block in document.blocks():
        for region in document.regions(block):
            if code := code_span_at(document, region.start):
                yield code


def _code_block_at(passage: Passage, offset: int) -> Code | None:
    """The code block or code cell that holds an offset. A source file's own code is neither."""
    if passage.is_program:
        language = passage.format.removeprefix("code:")
        return Code(0, passage.text, language) if passage.cell else None
    block, region = passage.document.block_at(offset), passage.document.region_at(offset)
    if block.role != "code" or region.zone != "code":
        return None
    text = passage.document.text_of(region)
    if passage.format == "html" or text.lstrip().startswith("<pre"):
        text = _without_tags(text)
    return Code(region.start, text, block.language.lower())


def code_blocks(passage: Passage) -> Iterator[Code]:
    starts = [0]
    if not passage.is_program:
        document = passage.document
        starts = [
            next((s.start for s in document.regions(block) if s.zone == "code"), block.start)
            for block in document.blocks()
            if block.role == "code"
        ]
    return filter(None, (_code_block_at(passage, start) for start in starts))


def in_sample_comment(document: Document, offset: int) -> bool:
    """Whether an offset lies in a comment of a code block that names its language."""
    language, body = document.block_at(offset).language.lower(), document.region_at(offset)
    return bool(language) and _sample(document.text_of(body), language).in_comment(
        offset - body.start
    )


def comments_of(code: Code) -> list[Span]:
    """By offset in the passage."""
    from llm_residue.formats.code import comment_spans

    comments = comment_spans(code.text, code.language)
    return [(code.start + start, code.start + end) for start, end in comments]


@lru_cache(maxsize=16)
def _sample(code: str, language: str) -> Document:
    return read_document(code, f"code:{language}")


def blank(match: re.Match[str]) -> str:
    """Stands in for a match, so that the rest of the text keeps its offsets."""
    return " " * len(match[0])


def _without_tags(text: str) -> str:
    return ANY_TAG.sub(blank, text)
