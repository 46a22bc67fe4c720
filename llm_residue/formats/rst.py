"""Read reStructuredText: place what docutils lists, and find the inline literals."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from html import escape

from docutils import nodes

from llm_residue.formats.document import Document
from llm_residue.formats.restarts import rst_restarts
from llm_residue.formats.rst_parser import Piece, parse_inline, parse_pieces
from llm_residue.model.block import Block, Container, ContainerRole, Region
from llm_residue.model.regex import regex
from llm_residue.model.text import Span, line_starts

_OPENER = regex(r"(?<![\w`\\])(?::([\w.+:-]{1,40}):)?(``?)(?=\S)")
_CLOSERS = {"``": regex(r"(?<=\S)``(?![^\W_]|`)"), "`": regex(r"(?<=[^\s\\])`(?!`)")}
# Every other role names or shows code.
PROSE_ROLES = {"ref", "doc", "term", "abbr", "emphasis", "strong", "sub", "sup", "download", "dfn"}
_CONTAINERS: dict[str, ContainerRole] = {
    "bullet_list": "list",
    "enumerated_list": "list",
    "list_item": "item",
    "block_quote": "quote",
    "table": "table",
    "row": "row",
    **dict.fromkeys(("container", "definition", "field_body", "footnote", "citation"), "box"),
}
_UNDERLINE = regex(r"\n(?<=[^\n]\n)([!-/:-@\[-`{-~])\1{2,}[ \t]*$", re.MULTILINE)


class Rst(Document):
    comment_form = ".. …"

    def _parse(self, start: int, end: int) -> Iterator[Block]:
        return self.blocks_in(start, end, None)

    def _render(self, block: Block) -> str:
        text = self.text_of(block)
        if not block.inline or block.role in ("marker", "target"):
            return escape(text, quote=False)
        text = text.partition("\n")[0] if block.role == "heading" else text
        found = parse_inline(text, self._faults.append)
        # A target that stands elsewhere may as well be missing.
        self._faults += (n for n in found if isinstance(n, nodes.Element) and "refname" in n)
        return "".join(map(_as_tags, found))

    def _part_starts(self) -> Sequence[int]:
        return rst_restarts(self.text)

    def _inline(self, text: str) -> Iterable[Region]:
        return _literals(text)

    def is_own_markup(self, block: Block) -> bool:
        is_text = block.inline is _literals and block.role not in ("marker", "target")
        return is_text and not block.is_opaque

    def holds_reference(self, start: int, end: int) -> bool:
        return self.text.startswith("]_", end - 1) or super().holds_reference(start, end)

    def takes_comment_at(self, offset: int) -> bool:
        return False

    def takes_comment_above(self, offset: int) -> bool:
        """Not in a table, under a label, or among a directive's options or a run of footnotes."""
        block, line = self.block_at(offset), self.line_span(offset)[0]
        earlier = next(self.before(block), None)
        if block.rigid or (earlier and earlier.role == "target" and block.role != "target"):
            return False
        above = self.text[slice(*self.line_span(line - 1))].strip() if line else ""
        defines = earlier is not None and earlier.role == "term" and not above.startswith("..")
        return not above or defines or bool(self.text[line:offset].strip())

    def link_markup(self, label: str, url: str) -> str:
        return f"`{label} <{url}>`__"

    def blocks_in(self, start: int, end: int, outer: Container | None) -> Iterator[Block]:
        @cache
        def container(node: nodes.Element | None) -> Container | None:
            if node is None:
                return outer
            role = _CONTAINERS.get(node.tagname)
            parent = container(node.parent)
            return Container(role, parent, node.get("is_opaque", False)) if role else parent

        part = self.text[start:end]
        starts = line_starts(part)
        placed: dict[int, int] = {}  # how much of each line earlier pieces took
        for piece in parse_pieces(part, self._faults.append):
            spans = []
            for number, line in enumerate(piece.lines, piece.line):
                if (content := line.strip()) and number + 1 < len(starts):
                    first, last = placed.get(number, starts[number]), starts[number + 1] - 1
                    found = part.find(content, first, last)
                    # docutils expands tabs, so a line that has one is not found as it was written.
                    span = (found, found + len(content)) if found >= 0 else (first, last)
                    placed[number] = span[1]
                    spans.append((start + span[0], start + span[1]))
            if spans:
                yield from self._placed(piece, spans, container(piece.parent))

    def _placed(self, piece: Piece, lines: list[Span], parent: Container | None) -> Iterator[Block]:
        start, end = lines[0][0], lines[-1][1]
        inline = None if piece.role in ("code", "hidden") else _literals
        block = Block(piece.role, start, end, parent, inline, language=piece.language)
        if piece.language == "raw-html":
            from llm_residue.formats.html import html_blocks

            yield from html_blocks(self.text[start:end], start, parent)
        elif parent and "table" in parent.roles:  # other cells stand between a cell's lines
            block = block._replace(role="cell" if piece.role == "paragraph" else piece.role)
            yield from (block._replace(start=first, end=last, rigid=True) for first, last in lines)
        elif piece.role == "heading":
            level = self._levels.get(self._style(lines[-1][0] - 1), len(self._levels) + 1)
            yield block._replace(level=level)
        else:
            yield block

    def _style(self, title_end: int) -> tuple[str, bool]:
        """A heading's underline, and whether it has an overline too."""
        mark, above = self.text[title_end + 1], self.line_span(title_end)[0] - 1
        return mark, above > 0 and self.text.startswith(mark * 3, self.line_span(above)[0])

    @cached_property
    def _levels(self) -> dict[tuple[str, bool], int]:
        """They go by the order in which the styles first appear, in parts that nobody parses."""
        styles = dict.fromkeys(self._style(line.start()) for line in _UNDERLINE.finditer(self.text))
        return {style: level for level, style in enumerate(styles, 1)}


def _as_tags(node: nodes.Node) -> str:
    text = escape(node.astext(), quote=False)
    if not isinstance(node, nodes.Element):
        return text
    return f"<{node.tagname} {escape(node.get('refuri', ''))}>{text}</>"


def _literals(text: str) -> Iterator[Region]:
    position = 0
    unclosed = set()
    while opener := _OPENER.search(text, position):
        role, quotes = opener.groups()
        closer = None if quotes in unclosed else _CLOSERS[quotes].search(text, opener.end() + 1)
        if not closer:
            unclosed.add(quotes)
        elif quotes == "``" or (role and role not in PROSE_ROLES):
            yield Region(opener.start(), closer.end(), "code")
        position = (closer or opener).end()
