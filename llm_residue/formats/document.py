"""What every format gives. A format is a subclass that parses, and overrides what is its own."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from llm_residue.formats.comments import OPENS_PAGE_COMMENT, WHOLE_LINE, Comment
from llm_residue.formats.fold import Folded
from llm_residue.formats.links import find_links
from llm_residue.formats.prose import BULLET, prose_of
from llm_residue.model.block import Block, Container, Link, Region, Role, Zone
from llm_residue.model.regex import regex
from llm_residue.model.text import Lines, MappedText, Span

if TYPE_CHECKING:
    from llm_residue.formats.fences import BrokenFence

_BLOCK_ZONES: dict[Role, Zone] = {
    "comment": "comment",
    "code": "code",
    "hidden": "hidden",
    "metadata": "metadata",
}
# A footnote's definition is any text; a link's is one address, with perhaps a title.
_DEFINITION = regex(r"""\[(?:(\^[^\[\]]+)\]:|([^\[\]]+)\]:\s*\S+[ \t]*(?:["'(]|$))""", re.M)
_RST_DEFINITION = regex(r"\.\.\s+\[([\w.-]+)\]\s")
_LABEL = regex(r"\[([^\[\]]*)\]")
_ITEM_MARKER = regex(rf"{BULLET}|<li\b")
_YAML_COMMENT = regex(r"""(?>(?<=\w)'|"[^"]*"|'[^']*'|[^"'#]|(?<=\S)#)*+#""")


class Rereading(NamedTuple):
    """What the parser makes of an edited piece of a document."""

    blocks: list[tuple[Block, str]]  # each with its text as written
    render: Callable[[Block], str] | None = None  # gives that text with its markup as tags
    faults: Sequence[object] = ()  # the parser's complaints, to which rendering adds


class Document(Lines):
    """Parses one part at a time, and only the parts that are asked about.

    Text that no block covers is prose, so what a parser drops is still checked.
    """

    has_components = False  # any tag can be the site's own
    has_own_controls = False  # a short line can be the site's own button or footer
    reads_in_linear_time = False  # its inline markup too
    blank = regex(r"[ \t\n]*")  # what an empty line holds
    comment_form = "<!-- … -->"
    _comment_opener = OPENS_PAGE_COMMENT

    def __init__(self, text: str, format: str, is_cell: bool = False) -> None:
        self.text = text
        self.written = text  # the same, unless this is a document `as_meant`
        self.format = format
        self.is_cell = is_cell
        self._parts: dict[int, list[Block]] = {}
        self._regions: dict[int, list[Region]] = {}
        self._links: dict[int, list[Link]] = {}
        self._faults: list[object] = []  # the parser's complaints

    # What each format supplies.

    def _parse(self, start: int, end: int) -> Iterable[Block]:
        raise NotImplementedError

    def _render(self, block: Block) -> str:
        """The block's text, with its inline markup written as tags."""
        raise NotImplementedError

    def _part_starts(self) -> Sequence[int]:
        """Where the parser can start afresh."""
        return (0,)

    def _inline(self, text: str) -> Iterable[Region]:
        """The code and comments in a line that no block covers."""
        return ()

    # Blocks.

    def block_at(self, offset: int) -> Block:
        part, index = self._find(offset)
        blocks = self._blocks(part)
        if index and offset < blocks[index - 1].end:
            return blocks[index - 1]
        start, end = self.line_span(offset)
        start = max(start, blocks[index - 1].end if index else 0)
        end = min(end, blocks[index].start) if index < len(blocks) else end
        return Block("paragraph", start, end, inline=self._inline)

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

    def end_of(self, container: Container, block: Block) -> int:
        """Where the container that holds this block ends."""
        inside = takewhile(lambda later: container in later.containers(), self.after(block))
        return max((later.end for later in inside), default=block.end)

    def closer_of(self, marker: Block) -> Block | None:
        """The marker that closes what this one opens."""
        return None

    def is_own_markup(self, block: Block) -> bool:
        """Whether a block is text in this format's inline markup, and not HTML or a directive."""
        return False

    def starts_item(self, block: Block) -> bool:
        first = self.line_span(block.start)[0]
        return block.listed and bool(_ITEM_MARKER.search(self.text, first, block.start + 40))

    # The text of a block.

    def text_of(self, span: Block | Region) -> str:
        return self.text[span.start : span.end]

    def prose(self, block: Block, start: int = 0, end: int | None = None) -> MappedText:
        """The block, or a stretch of it, without markers, comment leaders, emphasis or tags."""
        start = max(start, block.start)
        end = block.end if end is None else min(end, block.end)
        return prose_of(self.text, block, start, max(start, end))

    def zone_at(self, offset: int) -> Zone:
        return self.region_at(offset).zone

    def region_at(self, offset: int) -> Region:
        """The code span or comment that holds an offset, or else its whole block."""
        block = self.block_at(offset)
        regions = self.regions(block)
        index = bisect_right(regions, offset, key=lambda region: region.start)
        if index and offset < regions[index - 1].end:
            return regions[index - 1]
        return Region(block.start, block.end, _BLOCK_ZONES.get(block.role, "prose"))

    def regions(self, block: Block) -> list[Region]:
        """The stretches of a block that lie in another zone than the block does."""
        if block.start not in self._regions:
            found = block.inline(self.text_of(block)) if block.inline else ()
            self._regions[block.start] = [
                Region(block.start + start, block.start + end, zone) for start, end, zone in found
            ]
        return self._regions[block.start]

    # Links.

    def links(self, block: Block) -> list[Link]:
        """Targets and bare addresses, in code too."""
        if block.start not in self._links:
            self._links[block.start] = list(find_links(self.text, block))
        return self._links[block.start]

    def link_at(self, offset: int) -> Link | None:
        links = self.links(self.block_at(offset))
        index = bisect_right(links, offset, key=lambda link: link.start)
        return links[index - 1] if index and offset < links[index - 1].end else None

    def link_after(self, label_end: int) -> Link | None:
        """The link whose label ends here, with its closing bracket."""
        is_label = self.text.startswith("](", label_end - 1)
        return self.link_at(label_end + 1) if is_label else None

    def self_labelled(self, link: Link) -> Span | None:
        """The whole of a link that shows its own address: a bare one, or `[address](address)`."""
        own = [
            other for other in self.links(self.block_at(link.start)) if other.anchor == link.anchor
        ]
        start, end = own[0].start, own[-1].end
        before, after = self.text[start - 1 : start], self.text[end : end + 1]
        if len(own) == 2 and before + after == "[)":
            return start - 1, end + 1
        return (start, end) if link.is_bare and not (before + after).strip() else None

    def holds_reference(self, start: int, end: int) -> bool:
        """Whether brackets in the span name a definition, a footnote or a wiki's page."""
        labels = _LABEL.findall(Folded(self.text, start, end).text)
        is_wiki_link = self.text.endswith("[", 0, start) and self.text.startswith("]", end)
        return any(is_wiki_link or _label_key(label) in self._defined_labels for label in labels)

    def link_markup(self, label: str, url: str) -> str:
        return f"[{label}]({url})"

    def escaped(self, url: str) -> str:
        return url

    # Comments.

    def opens_comment(self, offset: int) -> bool:
        """Whether the text at an offset starts a comment, or a line of one."""
        before = self.text[max(self.line_span(offset)[0], offset - 200) : offset]
        return bool(self._comment_opener.search(before)) and self.in_comment(offset)

    def in_comment(self, offset: int) -> bool:
        zone = self.zone_at(offset)
        if zone == "metadata":
            return bool(_YAML_COMMENT.match(self.text, self.line_span(offset)[0], offset))
        return zone in ("hidden", "comment")

    def takes_comment_at(self, offset: int) -> bool:
        """Whether a comment may share its line with the text here."""
        return True

    def takes_comment_above(self, offset: int) -> bool:
        """False where a comment on its own line would part what belongs together."""
        return True

    def comments_near(self, offsets: Iterable[int]) -> Iterator[Comment]:
        """The comments at these offsets and beside them, in order. Others may come too."""
        done = 0
        for offset in offsets:
            if offset >= done:
                own = self.block_at(offset)
                earlier = list(self._touching(own, self.before(own), done))
                for block in [*reversed(earlier), own, *self._touching(own, self.after(own), done)]:
                    yield from self._comments_in(block)
                    done = block.end

    def _comments_in(self, block: Block) -> Iterable[Comment]:
        if block.role == "hidden":
            return [Comment(block.start, block.end)]
        hidden = (region for region in self.regions(block) if region.zone == "hidden")
        return [Comment(start, end, block.quoted) for start, end, _ in hidden]

    def _touching(self, last: Block, blocks: Iterator[Block], done: int) -> Iterator[Block]:
        for block in blocks:
            gap = min(last.end, block.end), max(last.start, block.start)
            if block.start < done or self.text.count("\n", *gap) > 1:
                return
            yield (last := block)

    # Edits.

    def as_meant(self, tokens: Iterable[Span]) -> "Document":
        """This document, as it would be read if none of these tokens broke a fence."""
        return self

    @property
    def broken_fences(self) -> "Sequence[BrokenFence]":
        """Our blocks end each of these where its author meant it to end."""
        return ()

    def fence_lines(self, block: Block) -> tuple[Span, ...]:
        """A fenced block's opening line and, if it has one, the closing line that was meant."""
        return ()

    def own_line(self, start: int, end: int) -> Span | None:
        """The span's line, if only emphasis or a comment's leader shares it."""
        first, last = self.line_span(start)[0], self.line_span(end)[1]
        before, after = self.text[first:start].rstrip(" \t*_"), self.text[end:last].strip(" \t*_")
        return (first, last) if WHOLE_LINE.fullmatch(before) and not after else None

    def surroundings(self, start: int, end: int, moves_lines: bool) -> Span:
        """A piece that holds the span and that reads the same alone. An edit can change no more."""
        if moves_lines and not start:  # what comes to stand first may be front matter
            return 0, len(self.text)
        first, last = self._find(start)[0] - moves_lines, self._find(end - 1)[0] + 1 + moves_lines
        return self._bounds[max(first, 0)], self._bounds[min(last, len(self._bounds) - 1)]

    def reread(self, text: str) -> Rereading:
        other = type(self)(text, self.format, self.is_cell)
        blocks = [(block, other.text_of(block)) for block in other._read(0, len(text))]
        return Rereading(blocks, other._render, other._faults)

    # Partial parsing.

    def _find(self, offset: int) -> tuple[int, int]:
        """The part that holds an offset, and how many of its blocks start at or before it."""
        part = self._part_at(offset)
        return part, bisect_right(self._blocks(part), offset, key=lambda block: block.start)

    def _part_at(self, offset: int) -> int:
        return max(bisect_right(self._bounds, offset, hi=len(self._bounds) - 1) - 1, 0)

    def _blocks(self, part: int) -> list[Block]:
        if part not in self._parts:
            self._parts[part] = self._read(*self._bounds[part : part + 2])
        return self._parts[part]

    def _read(self, start: int, end: int) -> list[Block]:
        blocks = (block for block in self._parse(start, end) if block.end > block.start)
        return sorted(blocks, key=lambda block: block.start)

    @cached_property
    def _bounds(self) -> list[int]:
        return [*self._part_starts(), len(self.text)]

    @cached_property
    def _defined_labels(self) -> set[str]:
        text = Folded(self.text).text
        labels = map("".join, _DEFINITION.findall(text) if "]:" in text else ())
        return set(map(_label_key, [*labels, *_RST_DEFINITION.findall(text)]))


def _label_key(label: str) -> str:
    return " ".join(label.split()).casefold()
