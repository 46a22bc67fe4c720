"""Markup that a chat window renders, and that some sites take for plain text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from unicodedata import category

from llm_residue.formats import markup
from llm_residue.formats.document import Document
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Repair, Span

_ALERT = regex(r"\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\](?=[ \t]*\n)", re.IGNORECASE)
# Python-Markdown starts a block only after a blank line or a heading. `1)` is never an item there.
_BREAK_OR_ITEM = regex(r"\n[ \t>]*+(?:(?P<item>(?:[-+*]|\d+\.) +\S.*)|#.*|(?=\n))")
_TABLE_RULE = regex(r"\n[ \t>]*+(?=.*\|)[|:]* ?:?-[-|: ]*(?=\n|\Z)")
_BOLD = regex(r"\*\*(?<![*\\]\*\*)[^\s*`][^*`\n]{0,300}(?<![\s\\])\*\*(?!\*)")
# In Chinese, Japanese and Korean, no space parts bold text from the next word.
_LETTER_THEN_MARK = regex(r"(?=\w)[\u2e80-\ud7ff]\*\*[^\w\s]")
_ENDS_BLOCK = ("heading", "term", "rule", "metadata")
_METADATA = regex(r"[\w-]+:")  # MkDocs takes such first lines out of the page
_ITEM = regex(r"[ \t>]*(?:: +|\[\^[^\]\n]+\]: +)?(?:[-+*]|\d+\.) ")
_MARGIN = regex(r"[ \t>]*")
_TAKEN_OUT = regex(r"[ \t>]*(?:\{[{%:!#]|-+8<-+|<|\*\[)")  # a macro, an include, HTML or a term
_CLOSED = regex(r"(?s)(`+).+?\1|\\\[.*?\\\]|\\begin\{.*\\end\{|<!--.*?-->|\*\*.+?\*\*")
_OPEN = regex(r"`|\\\[|\\begin\{|<!--|\*\*\w|<\w+ \w+=[^>]*\Z|\[[^\]]*\Z")
_LEADS_IN = regex(r"(?:[:：.。?？!！]|\*\*)[*_]*\s*\Z")
_RUN = regex(r"(?:.*\S.*(?:\n|\Z))+")


def alerts(passage: Passage) -> Iterator[Span]:
    for found in _ALERT.finditer(passage.text):
        first = passage.line_span(found.start())[0]
        if passage.text[first : found.start()].strip() == ">":
            block = passage.document.block_at(found.start())
            if block.role == "paragraph" and block.start == first:
                yield found.span()


def tight_lists(passage: Passage) -> Iterator[Span]:
    """The first line of each list that touches a paragraph above it."""
    in_list, last_break = False, 0
    for found in _BREAK_OR_ITEM.finditer(f"\n{passage.text}"):
        if not found["item"]:
            in_list, last_break = False, found.end()
            continue
        if not in_list and found.start() > last_break:
            document = passage.document
            item = document.block_at(found.start("item"))
            is_first_line = item.start == found.start() and item.listed
            start = found.start("item") - 1
            runs_on = is_first_line and _continues_paragraph(document, item)
            if runs_on and not _is_wrapped(passage, start):
                yield start, found.end() - 1
        in_list = True


def _is_wrapped(passage: Passage, start: int) -> bool:
    """One mark alone, with nothing to lead in to it, may be a dash or a footnote's star."""
    first = passage.line_span(start)[0]
    above = passage.text[slice(*passage.line_span(first - 1))]
    is_alone = not any(map(_ITEM.match, _lines_from(passage, first)[1:]))
    return is_alone and not _LEADS_IN.search(above)


def _lines_from(passage: Passage, first: int) -> list[str]:
    """Up to a blank one."""
    run = _RUN.match(passage.text, first)
    return run[0].splitlines() if run else []


def tight_tables(passage: Passage) -> Iterator[Span]:
    """The header of each table that touches a paragraph above it."""
    text = passage.text
    for rule in _TABLE_RULE.finditer(text) if "|" in text else ():
        start, end = passage.line_span(rule.start())
        above = text[slice(*passage.line_span(start - 1))].strip(" \t>") if start else ""
        if above and not above.startswith("#"):
            document = passage.document
            row = Block("cell", start, end)
            cell = next(document.after(row._replace(start=start - 1)), row)
            if cell.role == "cell" and cell.start <= end and _continues_paragraph(document, row):
                yield end - len(text[start:end].lstrip(" \t>")), end


def glued_bold(passage: Passage) -> Iterator[Span]:
    """CommonMark takes `**` between punctuation and a letter for the other end of bold text."""
    text = passage.text
    for bold in () if text.isascii() else _BOLD.finditer(text):
        start, end = bold.span()
        edges = text[max(start - 1, 0) : start + 3], text[end - 3 : end + 1][::-1]
        if any(_LETTER_THEN_MARK.match(e) and category(e[-1])[0] == "P" for e in edges):
            document = passage.document
            block = document.block_at(start)
            is_opener = not text.count("**", block.start, start) % 2
            is_prose = document.zone_at(start) == "prose" and document.is_own_markup(block)
            if is_opener and is_prose and _shows_asterisks(document.text_of(block)):
                yield start, end


@lru_cache(maxsize=1)
def _shows_asterisks(paragraph: str) -> bool:
    from llm_residue.formats.markdown_inline import rendered

    return "**" in rendered(paragraph)


def as_strong(passage: Passage, start: int, end: int) -> tuple[Edit, ...]:
    strong = f"<strong>{passage.text[start + 2 : end - 2]}</strong>"
    return (Repair(start, end, strong, safe=False),)


def set_apart(passage: Passage, start: int) -> tuple[Edit, ...]:
    """A blank line above the line at an offset. Indented, the block could change its place."""
    first = passage.line_span(start)[0]
    margin = passage.text[first:start]
    above = _MARGIN.match(passage.text, passage.line_span(first - 1)[0])
    is_level = above is not None and above[0] == margin
    is_level = is_level and all(line.startswith(margin) for line in _lines_from(passage, first))
    return (Repair(first - 1, first, f"\n{margin.rstrip()}\n", safe=is_level),)


def _is_open(text: str) -> bool:
    """A formula, a code span, a link or a tag goes on below, and a blank line would break it."""
    rest = _CLOSED.sub("", text)
    return bool(_OPEN.search(rest)) or markup.ends_in_math(rest)


def _continues_paragraph(document: Document, block: Block) -> bool:
    """Whether the lines above, up to a blank one, end in a paragraph and start no list item."""
    touching: list[Block] = []
    for above in document.before(block):
        below = touching[-1] if touching else block
        if document.text.count("\n", above.end, below.start) > 1 or above.role in _ENDS_BLOCK:
            break
        touching.append(above)
    if not touching or touching[0].role != "paragraph" or not document.is_own_markup(touching[0]):
        return False
    if not touching[-1].start and _METADATA.match(document.text):
        return False
    if _TAKEN_OUT.match(document.text, document.line_span(block.start - 1)[0]):
        return False
    if _is_open(document.text[touching[-1].start : block.start][-2000:]):
        return False
    return not any(
        above.role == "marker" or _ITEM.match(document.text, above.start) for above in touching
    )
