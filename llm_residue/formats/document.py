"""What every reader gives: blocks in order, and the zone that each offset lies in."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from llm_residue.formats.source import line_starts

Zone = Literal[
    "prose",
    "comment",  # the text of a comment in source code
    "code",
    "fence",  # the opening or closing line of a fenced block
    "hidden",  # a comment in a page
    "metadata",  # front matter
]
Kind = Literal[
    "paragraph",
    "heading",
    "term",  # names what follows: a definition term, a summary, an admonition's title
    "cell",
    "control",  # a button or a form label
    "target",  # a link definition
    "rule",
    "marker",  # opens or closes a container
    "comment",
    "code",
    "hidden",
    "metadata",
]
_BLOCK_ZONES: dict[Kind, Zone] = {
    "comment": "comment",
    "code": "code",
    "hidden": "hidden",
    "metadata": "metadata",
}


class Span(NamedTuple):
    """A stretch of a block that lies in another zone than the block does."""

    start: int
    end: int
    zone: Zone


SpanFinder = Callable[[str], Iterable[Span]]


class Block(NamedTuple):
    kind: Kind
    start: int
    end: int
    inline: SpanFinder | None = None  # run on the block's text only when someone asks
    quoted: bool = False
    listed: bool = False
    header: str = ""  # of the table column
    language: str = ""  # of a code block
    rigid: bool = False  # the layout depends on the width of the text
    containers: tuple[
        str, ...
    ] = ()  # tell its tables, quotes and lists from others, outermost first


class Document:
    """Parses one part at a time, and only the parts that are asked about.

    Text that no block covers is prose, so what a parser drops is still checked.
    """

    def __init__(
        self,
        text: str,
        parse: Callable[[int, int], Iterable[Block]],
        part_starts: Sequence[int] = (0,),
        inline: SpanFinder | None = None,
    ) -> None:
        self.text = text
        self._parse = parse
        self._bounds = [*part_starts, len(text)]
        self._inline = inline
        self._parts: dict[int, list[Block]] = {}
        self._spans: dict[int, list[Span]] = {}

    def block_at(self, offset: int) -> Block:
        part, index = self._find(offset)
        blocks = self._blocks(part)
        if index and offset < blocks[index - 1].end:
            return blocks[index - 1]
        line = bisect_right(self._line_starts, offset)
        start = max(self._line_starts[line - 1], blocks[index - 1].end if index else 0)
        end = self._line_starts[line] - 1
        if index < len(blocks):
            end = min(end, blocks[index].start)
        return Block("paragraph", start, end, self._inline)

    def zone_at(self, offset: int) -> Zone:
        return self.span_at(offset).zone

    def span_at(self, offset: int) -> Span:
        """The code span or comment that holds an offset, or else its whole block."""
        block = self.block_at(offset)
        spans = self.spans(block)
        index = bisect_right(spans, offset, key=lambda span: span.start)
        if index and offset < spans[index - 1].end:
            return spans[index - 1]
        return Span(block.start, block.end, _BLOCK_ZONES.get(block.role, "prose"))

    def spans(self, block: Block) -> list[Span]:
        if block.start not in self._spans:
            found = block.inline(self.text[block.start : block.end]) if block.inline else ()
            self._spans[block.start] = [
                Span(block.start + start, block.start + end, zone) for start, end, zone in found
            ]
        return self._spans[block.start]

    def blocks(self) -> Iterator[Block]:
        for part in range(len(self._bounds) - 1):
            yield from self._blocks(part)

    def before(self, block: Block) -> Iterator[Block]:
        """The blocks before this one, nearest first."""
        last, count = self._find(block.start - 1)
        for part in range(last, -1, -1):
            blocks = self._blocks(part)
            yield from (blocks[i] for i in reversed(range(count if part == last else len(blocks))))

    def after(self, block: Block) -> Iterator[Block]:
        first, count = self._find(block.start)
        for part in range(first, len(self._bounds) - 1):
            blocks = self._blocks(part)
            yield from (blocks[i] for i in range(count if part == first else 0, len(blocks)))

    def text_of(self, span: Block | Span) -> str:
        return self.text[span.start : span.end]

    def _find(self, offset: int) -> tuple[int, int]:
        """The part that holds an offset, and how many of its blocks start at or before it."""
        part = max(bisect_right(self._bounds, offset, hi=len(self._bounds) - 1) - 1, 0)
        return part, bisect_right(self._blocks(part), offset, key=lambda block: block.start)

    def _blocks(self, part: int) -> list[Block]:
        if part not in self._parts:
            start, end = self._bounds[part : part + 2]
            blocks = (block for block in self._parse(start, end) if block.end > block.start)
            self._parts[part] = sorted(blocks, key=lambda block: block.start)
        return self._parts[part]

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)
