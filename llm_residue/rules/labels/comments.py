"""A passage's comments as lines of bare text, whatever the comment syntax."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.code import LEADER, comment_spans
from llm_residue.formats.document import Block, Document
from llm_residue.formats.source import Passage
from llm_residue.rules.table import RULES

_DELIMITED = re.compile(
    r"\s*(?:<!--+(?P<html>.*?)(?:--+>|\Z)"
    r"|\{?/\*+!?(?P<c>.*?)(?:\*/\}?|\Z)"
    r"|<\#(?P<powershell>.*?)\#>"
    r"|\#=(?P<julia>.*?)=\#"
    r"|--\[\[(?P<lua>.*?)\]\]"
    r"|\[[^\]\n]*\]:\s*(?:\#|<>)\s+[(\"'](?P<definition>.*)[)\"']"
    r"|\.\.(?P<rst>\s.*))",
    re.DOTALL,
)
_CUE = re.compile("|".join(RULES["ai-label"].cues))
_STAR = re.compile(r"[ \t]*\*+")
_QUOTE = re.compile(r"[ \t]*(?:>[ \t]?)*")
_ADJACENT = re.compile(r"[ \t]*(?:\n[ \t>]*)?")


class Line(NamedTuple):
    start: int
    text: str
    comment: tuple[int, int]  # the span of the comment that it is part of


def comment_runs(passage: Passage) -> Iterator[list[Line]]:
    """Comments that follow one another directly make one run."""
    text = passage.text
    run: list[Line] = []
    for start, end, quoted in _spans(passage):
        if run and not _ADJACENT.fullmatch(text, run[-1].comment[1], start):
            yield run
            run = []
        run += _lines(text, start, end, quoted)
    if run:
        yield run


def _spans(passage: Passage) -> Iterator[tuple[int, int, bool]]:
    """Each comment, and whether it stands in a Markdown quote."""
    if passage.format.startswith("code:"):
        language = passage.format.removeprefix("code:")
        yield from ((*span, False) for span in comment_spans(passage.text, language))
        return
    document = passage.document
    for block in _blocks_near_cues(document):
        text = document.text_of(block)
        if block.role == "hidden":
            yield block.start, block.end, False
        elif block.role == "metadata":
            for start, end in comment_spans(text, "yaml"):
                yield block.start + start, block.start + end, False
        elif "<!--" in text or "{/*" in text:
            hidden = (span for span in document.regions(block) if span.zone == "hidden")
            yield from ((span.start, span.end, block.quoted) for span in hidden)


def _blocks_near_cues(document: Document) -> Iterator[Block]:
    """No run crosses a blank line between blocks, so the rest of a page need not be parsed."""
    done = 0
    for cue in _CUE.finditer(document.text):
        if cue.start() < done:
            continue
        own = document.block_at(cue.start())
        earlier = list(_touching(document, own, document.before(own), done))
        blocks = [*reversed(earlier), own, *_touching(document, own, document.after(own), done)]
        done = blocks[-1].end
        yield from blocks


def _touching(
    document: Document, last: Block, blocks: Iterator[Block], done: int
) -> Iterator[Block]:
    for block in blocks:
        gap = min(last.end, block.end), max(last.start, block.start)
        if block.start < done or document.text.count("\n", *gap) > 1:
            return
        yield (last := block)


def _lines(text: str, start: int, end: int, quoted: bool) -> Iterator[Line]:
    while start < end:
        if delimited := _DELIMITED.match(text, start, end):
            comment = delimited.end() - len(delimited[0].lstrip()), delimited.end()
            yield from _inside(text, delimited.span(delimited.lastgroup or 0), comment, quoted)
            start = delimited.end()
            continue
        line_end = text.find("\n", start, end)
        line_end = end if line_end < 0 else line_end
        if text[start:line_end].strip():
            first = _after(LEADER, text, start, line_end)
            first += text.startswith(" ", first, line_end)
            yield Line(first, text[first:line_end].rstrip(), (start, line_end))
        start = line_end + 1


def _inside(text: str, body: tuple[int, int], comment: tuple[int, int], quoted: bool) -> list[Line]:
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
    return [Line(start, text[start:end], comment) for start, end in spans]


def _after(prefix: re.Pattern[str], text: str, start: int, end: int) -> int:
    match = prefix.match(text, start, end)
    return match.end() if match else start
