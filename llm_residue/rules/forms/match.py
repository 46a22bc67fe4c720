"""A candidate in its document: what context tests and fixes look at."""

from functools import cached_property, lru_cache

from llm_residue.formats.document import Document
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block, Link
from llm_residue.model.regex import regex
from llm_residue.rules.forms.candidates import Candidate
from llm_residue.rules.page import Page

REACH = 1000  # how far context extends each way, so that a huge paragraph stays linear

# A line that starts with a capital is a new sentence, even where the last had no full stop.
_SENTENCE_END = regex(r"[.!?][*_)]*\s|[。！？]|\n(?=[^\w\n]*[A-Z][a-z])")


class Match:
    def __init__(self, candidate: Candidate, passage: Passage, page: Page) -> None:
        self.form, self.start, self.end, self.text, self.groups = candidate
        self.passage = passage
        self.page = page
        self.document = passage.document
        self.block = self.document.block_at(self.start)

    @property
    def written(self) -> str:
        """`text` is folded, and this is not."""
        return self.passage.text[self.start : self.end]

    def group(self, name: str) -> str:
        """A named group of the pattern, as it is written in the source."""
        return self.passage.text[slice(*self.groups[name])] if name in self.groups else ""

    @cached_property
    def raw_before(self) -> str:
        """The block up to the match, as written."""
        return self.passage.text[max(self.block.start, self.start - REACH) : self.start]

    @cached_property
    def raw_after(self) -> str:
        return self.passage.text[self.end : min(self.block.end, self.end + REACH)]

    @cached_property
    def before(self) -> str:
        """The block up to the match, as it reads: no markers or emphasis, but with line ends."""
        return self.document.prose(self.block, self.start - REACH, self.start).text

    @cached_property
    def after(self) -> str:
        return self.document.prose(self.block, self.end, self.end + REACH).text

    @cached_property
    def sentence(self) -> int:
        """The offset at which the match's sentence starts."""
        first = self.start - len(self.raw_before)
        ends = _SENTENCE_END.finditer(self.passage.text, first, self.start + 2)
        starts = (end.end() for end in ends if end.end() <= self.start)
        return max(starts, default=self.block.start)

    @cached_property
    def line_before(self) -> str:
        first = self.passage.line_span(self.start)[0]
        return self.passage.text[max(first, self.start - REACH) : self.start]

    @cached_property
    def line_after(self) -> str:
        last = self.passage.line_span(max(self.start, self.end - 1))[1]
        return self.passage.text[self.end : min(last, self.end + REACH)]

    @cached_property
    def link(self) -> Link | None:
        """The address that the match stands in."""
        return self.document.link_at(self.start)

    @cached_property
    def in_page(self) -> "Match":
        """The same match in the page round it, if it stands in a title, a caption or a cell."""
        outer, start, end = self.passage.lifted(self.start, self.end)
        if outer is self.passage or outer.is_program:
            return self
        return Match(Candidate(self.form, start, end, self.text, {}), outer, self.page)

    def plain_text(self, block: Block) -> str:
        """Another block as it reads; of a long one, only the end."""
        return _plain_text(self.document, block)


@lru_cache(maxsize=128)  # neighbouring matches look back over the same blocks
def _plain_text(document: Document, block: Block) -> str:
    return document.prose(block, block.end - REACH).text.strip()
