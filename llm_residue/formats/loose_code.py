"""Code that a paste left in a paragraph: without its fence, or on one line in a code span."""

import re
from collections.abc import Iterator

from llm_residue.formats.signs import outside_fences
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

_NAME = r"[A-Za-z_$][\w$.]*"
_WORDS = rf"(?:{_NAME}(?:<[\w<>, ?]*>|\[\])? \*?){{0,4}}"
_LINE_OF_CODE = "|".join(
    (
        rf"{_WORDS}{_NAME}(?:\(.*\)| [-+]?= \S.*);(?: *//.*)?",  # a statement
        rf"{_WORDS}(?:{_NAME} ?\(.*|{_NAME} = .*|[.#]?[A-Za-z_][\w.<>-]* )\{{",  # opens a block
        r"(?:async )?def \w+\(.*\)(?: -> .+)?:|class \w+(?:\(.*\))?:",
        r"import [a-z][\w.]*(?: as \w+|;)?|from [\w.]+ import [\w, *]+|#include ?[<\"].*",
        r"(?:SELECT|CREATE TABLE|INSERT INTO|FROM|WHERE) [^\n]*[a-z*][^\n]*(?<![.:])",
        r"(?:sudo [a-z]|(?:pip3?|npm|apt|apt-get|brew) install |git (?:clone|add|commit|push) ).*"
        r"(?<!\w[.:])",
        r"apiVersion: [\w./]+|kind: [A-Z]\w+",
    )
)
_CODE_LINE = regex(rf"^(?:{_LINE_OF_CODE}) *$", re.MULTILINE | re.ASCII)
# Lines that are code only below a line of code.
_GOES_ON = regex(r"(?m)[ \t]*[})\]]+[;,]? *$|(?:  |\t)[ \t]*[^\s*+-]|(?<=\{\n).*[;,]$")
# A template's tags and these elements can hold code, blank lines and all.
_HOLDS_CODE = regex(r"\{%|\{\{[<%]|<(?:pre|code|script|style|textarea|[A-Z][a-z]*Code|Code)")
# MDX runs such lines, in files named `.md` too. The rest is math.
_NOT_SHOWN = regex(r"^(?:export |import .*['\"])|\$\$|\\[a-z]{3,}[{ ]", re.MULTILINE)
_LONE_SPAN = regex(r"^[ \t]*(`[^`\n]{30,}`)[ \t]*$", re.MULTILINE)
# What is left of a line end and the indent after it. A comment or a value may be aligned so.
_LOST_BREAK = regex(r"(?:[\w)>] ?\{|\):|-> [\w\[\], ]{1,40}:|\);) {3,}(?=[\w\"'.@$])")


def unfenced_code(passage: Passage) -> Iterator[Span]:
    """The first line of each stretch of code that is read as paragraphs."""
    text, last = passage.text, None
    prose = outside_fences(text)
    if not any(_first_of_two(prose)) or _HOLDS_CODE.search(prose):
        return
    document = passage.document
    for found in _first_of_two(text):
        block = document.block_at(found.start())
        if block == last or not _is_paragraph(passage, block) or block.end <= found.end() + 1:
            continue
        if document.zone_at(found.start()) != "prose" or _NOT_SHOWN.search(document.text_of(block)):
            continue
        if not last or next(document.before(block)) != last:
            yield found.span()
        last = block


def _first_of_two(text: str) -> Iterator[re.Match[str]]:
    """Lines of code that run into another. Two spaces at the end of one keep them apart."""
    for line in _CODE_LINE.finditer(text):
        below = line.end() + 1
        is_code = _CODE_LINE.match(text, below) or _GOES_ON.match(text, below)
        if is_code and not line[0].endswith("  "):
            yield line


def flattened_code(passage: Passage) -> Iterator[Span]:
    """Each code span that has a line to itself, and holds what were several lines."""
    for found in _LONE_SPAN.finditer(passage.text):
        if _LOST_BREAK.search(found[1]):
            document = passage.document
            is_span = document.region_at(found.start(1) + 1).end <= found.end(1)
            if is_span and _is_paragraph(passage, document.block_at(found.start(1))):
                yield found.span(1)


def _is_paragraph(passage: Passage, block: Block) -> bool:
    """A directive may take code as its content."""
    is_boxed = block.parent is not None and "box" in block.parent.roles
    return block.role == "paragraph" and not is_boxed and passage.document.is_own_markup(block)
