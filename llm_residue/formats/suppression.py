"""The places where a suppression comment could go, without changing how the page reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from llm_residue.formats.code import Program, comment_form, comment_spans
from llm_residue.formats.comments import LINE_MARGIN
from llm_residue.formats.document import Document, Rereading
from llm_residue.formats.inset_proof import carried_out
from llm_residue.formats.proof import outline
from llm_residue.formats.source import Embedded, Passage
from llm_residue.model.block import Block, Container
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Edits, MappedText, Span

_LISTED_RULES = regex(r"llm-residue: ignore\[[^\[\]\n]+(?=\])")
_OWN_COMMENT = regex(r"(?:<!--|\{/\*) llm-residue: .*? (?:-->|\*/\})|^\.\. llm-residue: .*")
# What has to stay last on its line: a row's bar, a heading's marks, attributes, a line break.
_TAIL = regex(r"(?:[ \t]*(?<!\\)\||[ \t]+#+|[ \t]+\{ ?[:#.][^{}]*\}|\\)?[ \t]*$")
# A displayed formula, a template's statement or an include.
_SITE_BLOCK = regex(r"\$\$|^[ \t>]*(?:\\\[|\\begin\{|\{[%!]|-+8<-)", re.MULTILINE)
_SITE_SPAN_OPEN = regex(r"\{[^{}]*\Z|\\\((?:(?!\\[()]).)*\Z")  # attributes, macro or formula
# Where a translation starts, or a key of front matter.
_ENTRY = regex(r"^(?:msgctxt (?:.*\n)+?msgid |msgid |[\w-]+ *[:=])", re.MULTILINE)
_INDENT = regex(r"[ \t]*")


class Words(NamedTuple):
    """What the comments say."""

    ignore: str
    off: str
    on: str

    def written_as(self, form: str) -> "Words":
        return Words(*(form.replace("…", text) for text in self))


def placements(passage: Passage, span: Span, rule: str) -> Iterator[Edits]:
    """The plainest first. Whether one hides the finding, and only that, is the caller's to try."""
    words = Words(*(f"llm-residue: {verb}[{rule}]" for verb in Words._fields))
    document = passage.document
    inner = passage.embedded_at(span[0])
    if inner and inner.inset.is_cell:
        yield from _in_cell(inner, span, rule)
        return
    if passage.only_embeds or document.zone_at(span[0]) == "metadata":
        *_, entry = 0, *(found.start() for found in _ENTRY.finditer(passage.text, 0, span[0]))
        yield (_insert(entry, f"# llm-residue: ignore[{rule}]\n"),)
        return
    if inner and inner.inset.is_string:
        span = inner.inset.end - 1, inner.inset.end  # inside, it would be part of the value
    block = document.block_at(span[0])
    above = document.text.rfind("\n", 0, max(document.line_span(block.start)[0] - 2, 0)) + 1
    for listed in _LISTED_RULES.finditer(document.text, above, document.line_span(span[0])[1]):
        if document.opens_comment(listed.start()):
            yield (_insert(listed.end(), f", {rule}"),)
    if isinstance(document, Program):
        plans = _in_program(document, span[0], words)
        yield from (plan for plan in plans if _runs_the_same(document, plan))
    else:
        plans = _in_page(document, block, span, words.written_as(document.comment_form))
        yield from (plan for plan in plans if _reads_the_same(document, plan))


def _in_cell(cell: Embedded, span: Span, rule: str) -> Iterator[Edits]:
    """A comment of the script round it would be published with the cell."""
    offsets, way_out = range(len(cell.text)), cell.way_out.source_offset
    start, end = (bisect_left(offsets, edge, key=way_out) for edge in span)
    for plan in placements(cell, (start, end), rule):
        yield from filter(None, carried_out(cell, [plan]))


def _insert(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def _in_page(document: Document, block: Block, span: Span, words: Words) -> Iterator[Edits]:
    text = document.text
    first, last = document.line_span(span[0])
    tail = next(_TAIL.finditer(text, max(span[0], last - 200), last)).start()
    gap = "" if block.role == "heading" else " "  # a space would end up in the heading's anchor
    if _fits_in_line(document, block, tail):
        yield (_insert(tail, gap + words.ignore),)
    tops = [
        top for top in dict.fromkeys(_tops(document, block)) if document.takes_comment_above(top)
    ]
    yield from ((_above(document, top, words.ignore),) for top in tops)
    # The rest is for a finding that shares its line or its block with another.
    offs = [_above(document, top, words.off) for top in tops]
    after = text.find(" ", span[1], tail)
    for end in dict.fromkeys((max(span[1], tail) if after < 0 else after, span[1])):
        if _fits_in_line(document, block, end):
            for start in dict.fromkeys((max(text.rfind(" ", first, span[0]), first), span[0])):
                if start > first and _fits_in_line(document, block, start):
                    yield _insert(start, words.off), _insert(end, words.on)
            yield from ((off, _insert(end, words.on)) for off in offs[:2])
    for top, off in zip(tops, offs, strict=True):
        yield off, _below(document, top, block, words.on)


def _fits_in_line(document: Document, block: Block, offset: int) -> bool:
    """Sites add syntax that our parser takes for text, and that a comment would break."""
    if block.role in ("term", "marker") or _SITE_BLOCK.search(document.text_of(block)):
        return False
    is_enclosed = _SITE_SPAN_OPEN.search(document.text, block.start, offset)
    in_formula = document.text.count("$", block.start, offset) % 2
    return document.takes_comment_at(offset) and not is_enclosed and not in_formula


def _tops(document: Document, block: Block) -> Iterator[int]:
    """Where the block starts, then each container round it, then the block before them."""
    text = document.text
    first = block
    for container in (None, *block.containers()):
        if container:
            first = _first_in(document, container, first)
        line = document.line_span(first.start)[0]
        if document.starts_item(first) and not document.takes_comment_at(first.start):
            yield first.start
        yield _after_margin(document, line)
        # A table's border and a title's overline are in no block.
        yield _after_margin(document, _after_empty_line(text, line))
    if earlier := next((b for b in document.before(first) if b.role != "target"), None):
        label = next(document.after(earlier), first)  # labels go with the block below them
        yield _after_margin(document, document.line_span(label.start)[0])
        yield _after_margin(document, _after_empty_line(text, earlier.start))
    else:
        yield 0


def _first_in(document: Document, container: Container, block: Block) -> Block:
    inside = takewhile(lambda earlier: container in earlier.containers(), document.before(block))
    return [block, *inside][-1]


def _after_empty_line(text: str, offset: int) -> int:
    found = text.rfind("\n\n", 0, offset)
    return 0 if found < 0 else found + 2


def _after_margin(document: Document, line: int) -> int:
    margin = document.blank.match(document.text, line, document.line_span(line)[1])
    return margin.end() if margin else line


def _margin(document: Document, offset: int) -> str:
    """What a new line starts with, to stand under this offset."""
    return re.sub(r"[^\t>]", " ", document.text[document.line_span(offset)[0] : offset])


def _is_empty_line(document: Document, offset: int) -> bool:
    return bool(document.blank.fullmatch(document.text, *document.line_span(offset)))


def _above(document: Document, top: int, comment: str) -> Edit:
    margin, line = _margin(document, top), document.line_span(top)[0]
    # A new empty line would space out a tight list.
    is_tight = line and not _is_empty_line(document, line - 1) and document.takes_comment_at(top)
    empty = "" if is_tight else f"{margin.rstrip()}\n"
    return _insert(top, f"{comment}\n{empty}{margin}")


def _below(document: Document, top: int, block: Block, comment: str) -> Edit:
    """After the block, and after all that goes on from it or is indented under `top`."""
    margin = _margin(document, top)
    last = end = document.line_span(block.end - 1)[1]
    while end < len(document.text):
        line, line_end = document.line_span(end + 1)
        if not _is_empty_line(document, line):
            depth = _after_margin(document, line) - line
            if depth < len(margin) or (depth == len(margin) and end > last):
                break
            last = line_end
        end = line_end
    return _insert(last, f"\n{margin.rstrip()}\n{margin}{comment}")


def _reads_the_same(document: Document, plan: Edits) -> bool:
    piece = document.surroundings(plan[0].start, plan[-1].end, moves_lines=True)
    top = "\n" if piece[0] else ""  # keeps a later piece from passing for the top of a file
    before, after = (
        document.reread(top + MappedText(document.text, edits, *piece).text) for edits in ((), plan)
    )
    (old, had), (new, has) = _published(document, before), _published(document, after)
    return old == new and has == had + len(plan) and len(after.faults) <= len(before.faults)


def _published(document: Document, reading: Rereading) -> tuple[list[object], int]:
    """The outline without our comments, and how many of them the parser took for comments."""
    blocks, comments = [], 0
    for block, text in reading.blocks:
        rest, count = _OWN_COMMENT.subn("", text)
        if block.role == "code" or not (count and document.blank.fullmatch(rest)):
            rest, count = _OWN_COMMENT.subn("", reading.render(block) if reading.render else text)
            blocks.append((block._replace(header=_OWN_COMMENT.sub("", block.header)), rest))
        comments += count
    return outline(blocks), comments


def _in_program(document: Program, offset: int, bare: Words) -> Iterator[Edits]:
    text = document.text
    words = bare.written_as(comment_form(document.language))
    first, last = document.line_span(offset)
    start, end = document.comment_at(offset) or (last, last)
    margin = next(LINE_MARGIN.finditer(text, first))[0]
    indent = next(_INDENT.finditer(text, first))[0]
    if start <= first + len(indent):
        # Inside a delimited comment, a line needs no marker but the star that the others have.
        is_inside = start < first and margin.strip() in ("", "*")
        lead = f"{margin} " if margin.strip() else margin
        own = bare.written_as(f"{lead}…") if is_inside else words.written_as(f"{indent}…")
        yield (_insert(first, f"{own.ignore}\n"),)
    if text.endswith("*/", 0, min(end, last)):  # in JSX, what follows the brace is text
        yield (_insert(min(end, last), f" /* {bare.ignore} */"),)
    elif not text.endswith("\\", 0, last):
        yield (_insert(last, f"  {words.ignore}"),)
    top, bottom = document.line_span(start)[0], document.line_span(end)[1]
    if not text.endswith("\\\n", 0, top) and not text[top:start].strip():
        lined = words.written_as(f"{text[top:start]}…")
        yield _insert(top, f"{lined.off}\n"), _insert(bottom, f"\n{lined.on}")


def _runs_the_same(document: Program, plan: Edits) -> bool:
    def code(text: str) -> list[str]:
        comments = (Edit(*span, " ") for span in comment_spans(text, document.language))
        return MappedText(text, comments).text.split()

    return code(document.text) == code(MappedText(document.text, plan).text)
