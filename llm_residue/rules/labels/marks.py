"""Find the file tags and section markers in a passage's comments."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.comments import FENCED_SAMPLE, CommentLine, comment_runs
from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.model.text import Span, line_starts
from llm_residue.rules.labels.cue import CUES, has_label_cue
from llm_residue.rules.labels.properties import Properties, read_properties
from llm_residue.rules.rule import Point

BEGIN, END = "BEGIN AI SECTION", "END AI SECTION"
WHOLE_FILE_TAG = "@ai-generated"

_MARK = regex(
    r"^[ \t]*(?P<marker>(?:BEGIN|END) AI SECTION)\b"
    # With a signature, the tag is a code generator's: it has nothing to do with models.
    r"|(?<![\w`\"'/])(?P<tag>@(?:ai|partially)-generated)(?![\w/`-]|\s+(?:<<|SignedSource))"
    rf"|(?P<sample>{FENCED_SAMPLE})",
    re.MULTILINE,
)
_FIRST_OF_BOTH = regex(r"AI SECTION\b.*(?:\b(?:and|at|by|or|to|until|with)|[/,])\s*\Z")
_SENTENCE_UNFINISHED = regex(r"\w \S*[\w,]\s*\Z")
_REST_OF_SENTENCE = regex(r"[.,;)]| [a-z]+\b(?![\w.-]*[ \t]*[=:])")
_OTHER_MARKER = regex(r"[^\n=]*AI SECTION")


class Mark(NamedTuple):
    """A tag or a marker. All spans are in the passage."""

    passage: Passage
    name: str
    span: Span
    comments: Span  # the whole comments that hold it and its properties
    properties: dict[str, object]
    prompts: list[Span]  # line by line, without comment syntax
    fault: tuple[Span, str] | None

    @property
    def line(self) -> int:
        return self.passage.position(self.span[0])[0]

    @property
    def point(self) -> Point:
        return self.passage.cell or 0, self.span[0]


def find_marks(passage: Passage) -> Iterator[Mark]:
    """In order. A script's cells can have comments of their own."""
    if has_label_cue(passage.text):
        marks = {mark.span: mark for mark in _own_marks(passage)}
        for cell in passage.text_cells:
            marks |= {mark.span: mark for mark in map(_lifted, _own_marks(cell))}
        yield from (marks[span] for span in sorted(marks))


def _lifted(mark: Mark) -> Mark:
    def span(inner: Span) -> Span:
        return mark.passage.lifted(*inner)[1:]

    return mark._replace(
        passage=mark.passage.lifted(*mark.span)[0],
        span=span(mark.span),
        comments=span(mark.comments),
        prompts=list(map(span, mark.prompts)),
        fault=mark.fault and (span(mark.fault[0]), mark.fault[1]),
    )


def _own_marks(passage: Passage) -> Iterator[Mark]:
    if has_label_cue(passage.text):
        cues = (cue.start() for cue in re.finditer("|".join(CUES), passage.text))
        for lines in comment_runs(passage.text, passage.document.comments_near(cues)):
            yield from _Run(passage, lines).marks()


class _Run:
    """Adjacent comment lines, joined into one text."""

    def __init__(self, passage: Passage, lines: list[CommentLine]) -> None:
        self.passage = passage
        self.lines = lines
        self.text = "\n".join(line.text for line in lines)
        self.starts = line_starts(self.text)

    def marks(self) -> Iterator[Mark]:
        position = 0
        while found := _MARK.search(self.text, position):
            if found["sample"] or (found["marker"] and self._is_mention(found, position)):
                position = found.end()
                continue
            span = found.span(found.lastgroup or 0)
            name = self.text[slice(*span)]
            read = (
                Properties({}, [], span[1]) if name == END else read_properties(self.text, span[1])
            )
            position = read.end
            first, last = self.lines[self._index(span[0])], self.lines[self._index(read.end)]
            yield Mark(
                self.passage,
                name,
                self._line_spans(span)[0],
                (first.comment[0], last.comment[1]),
                read.values,
                [line for prompt in read.prompts for line in self._line_spans(prompt)],
                read.fault and (self._line_spans(read.fault[0])[0], read.fault[1]),
            )

    def _is_mention(self, marker: re.Match[str], last_label_end: int) -> bool:
        """A sentence about the markers can wrap so that one of them starts a line."""
        if _OTHER_MARKER.match(self.text, marker.end()):
            return True
        line_before = self.starts[max(self._index(marker.start()) - 1, 0)]
        before = self.text[max(line_before, last_label_end) : marker.start()]
        if _FIRST_OF_BOTH.search(before):
            return True
        return bool(
            _SENTENCE_UNFINISHED.search(before) and _REST_OF_SENTENCE.match(self.text, marker.end())
        )

    def _index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def _line_spans(self, span: Span) -> list[Span]:
        """Where a span of the joined text stands in the passage, line by line."""
        spans = []
        for index in range(self._index(span[0]), self._index(span[1]) + 1):
            line, start = self.lines[index], self.starts[index]
            first, last = max(span[0] - start, 0), min(span[1] - start, len(line.text))
            spans.append((line.start + first, line.start + last))
        return spans
