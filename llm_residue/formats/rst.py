"""Read reStructuredText: place what docutils lists, and find the inline literals."""

import re
from collections.abc import Iterator
from functools import partial

from docutils import nodes

from llm_residue.formats.document import Block, Document, Span
from llm_residue.formats.restarts import rst_restarts
from llm_residue.formats.rst_parser import Piece, parse_pieces
from llm_residue.formats.source import line_starts

_OPENER = re.compile(r"(?<![\w`\\])(?::([\w.+:-]{1,40}):)?(``?)(?=\S)")
_CLOSERS = {"``": re.compile(r"(?<=\S)``(?![^\W_]|`)"), "`": re.compile(r"(?<=[^\s\\])`(?!`)")}
# Every other role names or shows code.
_PROSE_ROLES = {"ref", "doc", "term", "abbr", "emphasis", "strong", "sub", "sup", "download", "dfn"}


def read_rst(text: str) -> Document:
    return Document(text, partial(rst_blocks, text), rst_restarts(text), _literals)


def rst_blocks(text: str, start: int, end: int) -> Iterator[Block]:
    part = text[start:end]
    starts = line_starts(part)
    placed: dict[int, int] = {}  # how much of each line earlier pieces took
    for piece in parse_pieces(part):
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
            yield from _blocks(text, piece, spans, start)


def _blocks(text: str, piece: Piece, lines: list[tuple[int, int]], part: int) -> Iterator[Block]:
    start, end = lines[0][0], lines[-1][1]
    if piece.language == "raw-html":
        from llm_residue.formats.html import html_blocks

        yield from html_blocks(text[start:end], start)
        return
    ancestors = set()
    containers: tuple[str, ...] = ()
    node: nodes.Element | None = piece.parent
    while node is not None:
        ancestors.add(node.tagname)
        if node.tagname in ("table", "block_quote"):
            containers = (f"{part}:{id(node)}", *containers)
        elif node.tagname in ("bullet_list", "enumerated_list"):  # may run on into the next part
            containers = (node.tagname, *containers)
        node = node.parent
    in_table = "entry" in ancestors
    block = Block(
        "cell" if in_table and piece.role == "paragraph" else piece.role,
        start,
        end,
        None if piece.role in ("code", "hidden") else _literals,
        quoted="block_quote" in ancestors,
        listed="list_item" in ancestors,
        language=piece.language,
        rigid=in_table,
        containers=containers,
    )
    if in_table:  # other cells stand between a cell's lines
        yield from (block._replace(start=first, end=last) for first, last in lines)
    else:
        yield block


def _literals(text: str) -> Iterator[Span]:
    position = 0
    unclosed = set()
    while opener := _OPENER.search(text, position):
        role, quotes = opener.groups()
        closer = None if quotes in unclosed else _CLOSERS[quotes].search(text, opener.end() + 1)
        if not closer:
            unclosed.add(quotes)
        elif quotes == "``" or (role and role not in _PROSE_ROLES):
            yield Span(opener.start(), closer.end(), "code")
        position = (closer or opener).end()
