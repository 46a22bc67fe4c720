"""Find the comments that speak to llm-residue, and the text that each one reaches."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.comments import CLOSER
from llm_residue.formats.source import Embedded, Passage, Source
from llm_residue.model.block import Block, Container
from llm_residue.model.regex import regex
from llm_residue.model.text import Span
from llm_residue.rules.table import RULES

GENERATED_WITHIN = 300

_DIRECTIVE = regex(
    r"llm[-_]residue(?: ?:|(?= on\W*$))[ \t]*"
    r"(?P<verb>[a-z]+(?:-[a-z]+)*)(?: ?\[(?P<rules>[^\[\]\n]*)\])?",
    re.IGNORECASE | re.MULTILINE,
)
# Rules that are listed in any other way must not pass for a remark after a bare "off".
_MISWRITTEN_RULES = regex(
    rf"[\[(=]| \[|[ \t:=(]+(?:{'|'.join(RULES)})[ \t]*(?:[,)]|{CLOSER}|$)", re.MULTILINE
)
# The mark opens a line or a clause, or ends "this file is". Anywhere else it is a mention.
_GENERATED = regex(
    r"(?:^[^\w\n`\"]*|[#.;!*/] *| - |DO NOT EDIT\W+)"
    r"(?:(?:this|the) (?:\w+ ){0,3}?(?:is|was|has been) )?(?:auto\w*[ -])?(@generated)(?![\w-])",
    re.IGNORECASE | re.MULTILINE,
)
_WORD = regex(r"\w")
_BLANK_LINE = regex(r"\n[ \t]*\n")


class Directive(NamedTuple):
    passage: Passage
    start: int
    end: int
    verb: str
    rules: tuple[str, ...]
    miswritten: bool
    inner: Embedded | None = None  # the embedded text whose comment it is
    inner_start: int = 0


def is_generated(source: Source) -> bool:
    return any(
        passage.document.in_comment(mark.start(1))
        for passage in source.passages[:1]
        if "@generated" in passage.text[:GENERATED_WITHIN].lower()
        for mark in _GENERATED.finditer(passage.text, 0, GENERATED_WITHIN)
    )


def directives(passage: Passage) -> list[Directive]:
    """In order, with those of the embedded texts at their places in the passage."""
    if not passage.mentions("residue"):
        return []
    found = {directive.start: directive for directive in _own_directives(passage)}
    for inner in passage.embedded:
        for own in _own_directives(inner):
            outer, start, end = inner.lifted(own.start, own.end)
            found[start] = Directive(outer, start, end, *own[3:6], inner, own.start)
    return [found[start] for start in sorted(found)]


def scope_of(directive: Directive) -> Span | None:
    """A docstring is a page of its own, where a cell is part of one."""
    inset = directive.inner and directive.inner.inset
    return (inset.start, inset.end) if inset and inset.is_string and not inset.is_cell else None


def reach_of(directive: Directive, reaches: dict[Passage, "Reach"]) -> Span:
    """No comment can stand inside a string, so one that reaches a string takes all of it."""
    passage, inner = directive.passage, directive.inner
    reach = reaches.setdefault(inner or passage, Reach(inner or passage))
    if inner:
        return inner.lifted(*reach.of(directive.inner_start))[1:]
    start, end = passage.line_span(directive.start)
    closed_here = passage.embedded_at(start)
    if not (closed_here and closed_here.inset.is_string):
        start, end = reach.of(directive.start)
    for touched in filter(None, map(passage.embedded_at, (start, end))):
        if touched.inset.is_string:
            start, end = min(start, touched.inset.start), max(end, touched.inset.end)
    return start, end


def _own_directives(passage: Passage) -> Iterator[Directive]:
    for match in _DIRECTIVE.finditer(passage.text):
        if passage.document.opens_comment(match.start()):  # anywhere else it is a mention
            rules = tuple((match["rules"] or "").replace(",", " ").split())
            miswritten = not rules and bool(_MISWRITTEN_RULES.match(passage.text, match.end()))
            # "Off" may open a remark, but an "On" that did nothing would leave the file off.
            verb = "on" if match["verb"].lower() == "on" else match["verb"]
            yield Directive(passage, *match.span(), verb, rules, miswritten)


class Reach:
    """What each `ignore` of a passage covers. Ask in order of position."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self._next_block = (0, 0)  # kept, since many comments can stand above one block

    def of(self, offset: int) -> Span:
        """The comment's line or, if it stands alone there, the next block."""
        passage = self.passage
        line_start, line_end = passage.line_span(offset)
        if not self._stands_alone(offset, line_start, line_end):
            return line_start, line_end
        if offset >= self._next_block[0]:
            self._next_block = self._find_next_block(passage.document.block_at(offset), line_end)
        return line_start, passage.line_span(max(self._next_block[1] - 1, offset))[1]

    def _stands_alone(self, offset: int, line_start: int, line_end: int) -> bool:
        text = self.passage.text
        comment = self.passage.document.region_at(offset)
        if comment.zone != "hidden":
            return not _WORD.search(text, line_start, offset)
        beside = (line_start, comment.start), (comment.end, line_end)
        return not any(_WORD.search(text, *span) for span in beside)

    def _find_next_block(self, own: Block, line_end: int) -> Span:
        document = self.passage.document
        if (word := self._first_word(line_end, own.end)) is not None:
            return word, own.end
        for block in document.after(own):
            if closer := document.closer_of(block):
                return block.start, closer.end
            if whole := _outermost(block, own):
                return block.start, document.end_of(whole, block)
            word = self._first_word(block.start, block.end)
            if block.role != "marker" and word is not None:
                is_code = block.role == "code" and self.passage.is_program
                gap = is_code and _BLANK_LINE.search(document.text, word, block.end)
                return block.start, gap.start() if gap else block.end
        return len(document.text), own.end

    def _first_word(self, start: int, end: int) -> int | None:
        """The first that a page's comment does not hide."""
        while word := _WORD.search(self.passage.text, start, end):
            span = self.passage.document.region_at(word.start())
            if span.zone != "hidden":
                return word.start()
            start = span.end
        return None


def _outermost(block: Block, comment: Block) -> Container | None:
    """A list, table, quote or admonition is one block to whoever writes a comment above it."""
    shared = set(comment.containers())
    return next((c for c in reversed(list(block.containers())) if c not in shared), None)
