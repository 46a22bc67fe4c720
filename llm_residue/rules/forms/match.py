"""A candidate in its document: what context tests and fixes look at."""

import re
from functools import cached_property

from llm_residue.formats.document import Block, Document
from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Passage
from llm_residue.rules.forms.candidates import Candidate

REACH = 1000  # how far context extends each way, so that a huge paragraph stays linear

_LINE_LEADERS = re.compile(
    r"^(?:[ \t]*(?:>|#+|//+!?|/\*+|--+|[-+*•](?= )|\d+[.)](?= )|\[[ x]\]))*", re.M
)
_MARKUP = re.compile(r"</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>|\*+/?|~~|(?<![^\W_])_+|_+(?![^\W_])")
# A line that starts with a capital is a new sentence, even where the last had no full stop.
_SENTENCE_END = re.compile(r"[.!?][*_)]*\s|[。！？]|\n(?=[^\w\n]*[A-Z][a-z])")
_URL_HEAD = re.compile(r"(?:https?://|www\.)[^\s<>\"`]*\Z", re.IGNORECASE)


class Match:
    def __init__(self, candidate: Candidate, passage: Passage, document: Document) -> None:
        self.form, self.start, self.end, self.text, self.groups = candidate
        self.passage = passage
        self.document = document
        self.block = document.block_at(self.start)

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
        return plain(self.raw_before)

    @cached_property
    def after(self) -> str:
        return plain(f".{self.raw_after}")[1:]  # the match ends in mid-line, so no marker follows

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
    def url_before(self) -> str:
        """The part of the address that precedes the match, if it stands in an absolute one."""
        words = self.line_before.rsplit(None, 1)
        word = "" if not words or self.line_before[-1].isspace() else words[-1]
        url = _URL_HEAD.search(re.split(r"\]\(|[<>\"`]", word)[-1])
        return url[0] if url else ""

    def plain_text(self, block: Block) -> str:
        """Another block as it reads; of a long one, only the end."""
        return plain(self.passage.text[max(block.start, block.end - REACH) : block.end]).strip()


def plain(text: str) -> str:
    return _MARKUP.sub("", _LINE_LEADERS.sub("", Folded(text).text))
