"""The code that a page shows: its code spans and code blocks, without their markup."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.document import Document
from llm_residue.formats.source import Passage

FILE_OR_HOST_ENDING = re.compile(
    r"py[ic]?|ipynb|[cm]?[jt]sx?|vue|rs|go|rb|java|c|h|cpp|sh|bat|exe|so|dll|css|html?|mdx?|rst|txt"
    r"|jsonl?|ya?ml|toml|ini|cfg|conf|env|lock|log|xml|csv|db|sql|sqlite3?|pid|sock|service|pth"
    r"|pot?|mo|sty|tex|bib|ps1|php|plist|spec|sass|scss|less|j2|jinja2?|tsv|tar|bin|dat|pkl|bak"
    r"|pdf|png|jpe?g|svg|gif|zip|gz|whl|pem|com|org|net|io|dev|ai|edu"
)
# Backticks, a reST role or an HTML element. Any other span of code is an attribute's value.
_WRAPPED = re.compile(
    r"(?::(?P<role>[\w.+:-]+):)?(?P<ticks>`+)(?P<literal>.*)(?P=ticks)"
    r"|<(?:code|tt|samp)\b[^<>]*>(?P<element>.*)</\w+>",
    re.DOTALL | re.IGNORECASE,
)
_MYST_ROLE = re.compile(r"\{([\w.+:-]+)\}\Z")
_PYTHON_ROLE = re.compile(r"(?:py:)?(?:mod|func|data|const|class|meth|attr|type|exc|obj|deco)|code")
_TAG = re.compile(r"<[^<>]*>")


class Code(NamedTuple):
    start: int
    text: str
    language: str = ""  # of a block, in lower case
    role: str = ""  # of a span

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def span_at(document: Document, offset: int) -> Code | None:
    """The code span that holds an offset, unless a role makes it a file, a key or the like."""
    span = document.region_at(offset)
    if span.zone != "code" or document.block_at(offset).role == "code":
        return None
    if not (match := _WRAPPED.fullmatch(document.text, span.start, span.end)):
        return None
    if match["element"] is not None:
        return Code(match.start("element"), _without_tags(match["element"]))
    myst_role = _MYST_ROLE.search(document.text, max(0, span.start - 40), span.start)
    role = match["role"] or (myst_role and myst_role[1])
    if role and not _PYTHON_ROLE.fullmatch(role):
        return None
    return Code(match.start("literal"), match["literal"], role=role or "")


def code_spans(document: Document) -> Iterator[Code]:
    for block in document.blocks():
        for span in document.regions(block):
            if code := span_at(document, span.start):
                yield code


def block_at(passage: Passage, offset: int) -> Code | None:
    """The code block or code cell that holds an offset. A source file's own code is neither."""
    if passage.format.startswith("code:"):
        language = passage.format.removeprefix("code:")
        return Code(0, passage.text, language) if passage.cell else None
    block, span = passage.document.block_at(offset), passage.document.region_at(offset)
    if block.role != "code" or span.zone != "code":
        return None
    text = passage.document.text_of(span)
    if passage.format == "html" or text.lstrip().startswith("<pre"):
        text = _without_tags(text)
    return Code(span.start, text, block.language.lower())


def code_blocks(passage: Passage) -> Iterator[Code]:
    starts = [0]
    if not passage.format.startswith("code:"):
        document = passage.document
        starts = [
            next((s.start for s in document.regions(block) if s.zone == "code"), block.start)
            for block in document.blocks()
            if block.role == "code"
        ]
    return filter(None, (block_at(passage, start) for start in starts))


def blank(match: re.Match[str]) -> str:
    """Stands in for a match, so that the rest of the text keeps its offsets."""
    return " " * len(match[0])


def _without_tags(text: str) -> str:
    return _TAG.sub(blank, text)
