"""Read Markdown, MyST, MDX and Quarto: turn markdown-it's tokens into located blocks."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from markdown_it.token import Token

from llm_residue.formats.directives import holds_code
from llm_residue.formats.document import Block, Document, Kind, Span
from llm_residue.formats.html import html_blocks
from llm_residue.formats.markdown_inline import markdown_spans, mdx_spans
from llm_residue.formats.markdown_parser import MAX_NESTING, block_tokens, too_deep
from llm_residue.formats.restarts import LONG_OPENER, markdown_restarts
from llm_residue.formats.source import line_starts

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=(?:#.*\n|[ \t]*\n)*+[\w\"'. -]+:|---)(?:.*\n)*?(?:---|\.\.\.)[ \t]*$"
    r"|\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+[ \t]*$",
    re.MULTILINE,
)
_DIRECTIVE = re.compile(r"\s*\{([\w:-]+)\}\s*(\S*)")
_LANGUAGE = re.compile(r"[\s{.]*([\w+#-]*)")
_MARKDOWN_INSIDE = re.compile(r"[ \t]*<[^<>\n]*\smarkdown\b")
_COMMENT_DEFINITION = re.compile(r"[\s>]*\[[^\]]*\]:\s*(?:#|<>)\s")
_MDX_STATEMENT = re.compile(r"(?:import|export)\s")
_INLINE_KINDS: dict[str, Kind] = {
    "heading_open": "heading",
    "dt_open": "term",
    "admonition_open": "term",
    "th_open": "cell",
    "td_open": "cell",
}


def read_markdown(text: str, flavour: str, is_cell: bool = False) -> Document:
    front_matter = None if is_cell else _FRONT_MATTER.match(text)
    body = front_matter.end() if front_matter else 0

    def parse(start: int, end: int) -> Iterator[Block]:
        if start < body:
            yield Block("metadata", 0, body)
            start = body
        yield from _Reader(text, flavour, start, end).blocks(text[start:end], 0, depth=0)

    if flavour == "mdx":  # its fences may stand at any indent
        return Document(text, parse, inline=mdx_spans)
    return Document(text, parse, markdown_restarts(text, body), markdown_spans)


class _Reader:
    """Reads one part of a page."""

    def __init__(self, text: str, flavour: str, start: int, end: int) -> None:
        self.text = text
        self.flavour = flavour
        self.inline = mdx_spans if flavour == "mdx" else markdown_spans
        self.line_starts = [start + offset for offset in line_starts(text[start:end])]

    def blocks(self, text: str, first_line: int, depth: int) -> Iterator[Block]:
        """`text` may have lost its indent, but its lines are the part's from `first_line` on."""
        if depth >= MAX_NESTING:
            raise too_deep()
        inside: Counter[str] = Counter()
        containers: tuple[str, ...] = ()
        opener = ""
        headers: list[str] = []
        column = cursor = 0
        for token in block_tokens(text, self.flavour):
            if token.nesting:
                opener = token.type
                inside[opener.rpartition("_")[0]] += token.nesting
                if token.tag in ("table", "blockquote", "ul", "ol"):
                    # A list can run on into the next part, so only its marker can name it.
                    name = token.markup if "list" in opener else f"{self.line_starts[0]}{token.map}"
                    containers = (*containers, name) if token.nesting > 0 else containers[:-1]
                if opener == "table_open":
                    headers = []
                column = -1 if opener == "tr_open" else column + (opener in ("th_open", "td_open"))
                continue
            if not token.map:
                continue
            first = first_line + token.map[0]
            # A definition term's range is empty.
            last = max(first + 1, first_line + token.map[1])
            start, end = self.line_starts[first], self.line_starts[last] - 1
            quoted, listed = inside["blockquote"] > 0, inside["list_item"] > 0
            if token.type != "inline":
                for block in self._leaf(token, first, start, end, depth):
                    yield block._replace(
                        quoted=quoted or block.quoted,
                        listed=listed or block.listed,
                        containers=containers + block.containers,
                    )
                continue
            kind = _INLINE_KINDS.get(opener, "paragraph")
            header = ""
            if kind == "cell":
                start, end = self._cell_span(token.content, max(start, cursor), end)
                cursor = end
                if opener == "th_open":
                    headers.append(token.content)
                else:
                    header = headers[column]
            elif self.flavour == "mdx" and _MDX_STATEMENT.match(self.text, start):
                kind = "code"
            yield Block(
                kind, start, end, self.inline, quoted, listed, header, containers=containers
            )

    def _cell_span(self, content: str, start: int, row_end: int) -> tuple[int, int]:
        written = content.replace("|", "\\|")
        found = self.text.find(written, start, row_end)
        return (found, found + len(written)) if found >= 0 else (start, start)

    def _leaf(self, token: Token, line: int, start: int, end: int, depth: int) -> Iterator[Block]:
        if token.type == "fence":
            yield from self._fence(token, line, start, end, depth)
        elif token.type == "code_block":
            yield Block("code", start, end)
        elif token.type == "comment":
            yield Block("hidden", start, end)
        elif token.type == "hr":
            yield Block("rule", start, end)
        elif token.type == "definition":
            is_comment = _COMMENT_DEFINITION.match(self.text, start, end)
            yield Block("hidden" if is_comment else "target", start, end)
        elif token.type == "marker":
            yield Block("marker", start, end, self.inline)
        elif _MARKDOWN_INSIDE.match(token.content):
            yield Block("marker", start, self.line_starts[line + 1] - 1, self.inline)
            yield from self.blocks(token.content.partition("\n")[2], line + 1, depth + 1)
        elif "`" in token.content and not LONG_OPENER.match(f"\n{token.content.lstrip()}"):
            # Whether backticks work inside HTML depends on the site. The author meant code.
            yield Block("paragraph", start, end, self.inline)
        else:
            yield from html_blocks(self.text[start:end], start)

    def _fence(self, token: Token, line: int, start: int, end: int, depth: int) -> Iterator[Block]:
        body_start = min(self.line_starts[line + 1], end)
        body_end = min(self.line_starts[line + 1 + token.content.count("\n")], end)
        if token.content and not token.content.endswith("\n"):
            body_end = end
        directive = _DIRECTIVE.match(token.info) if self.flavour == "markdown" else None
        if not directive or holds_code(directive[1]):
            language = _LANGUAGE.match((directive and directive[2]) or token.info)
            fences = partial(_fence_lines, body_start - start, body_end - start)
            yield Block("code", start, end, fences, language=language[1] if language else "")
            return
        yield Block("term", start, body_start, self.inline)
        if directive[1] == "eval-rst":
            from llm_residue.formats.rst import rst_blocks

            yield from rst_blocks(self.text, body_start, body_end)
        else:
            yield from self.blocks(token.content, line + 1, depth + 1)
        yield Block("marker", body_end, end)


def _fence_lines(body_start: int, body_end: int, text: str) -> list[Span]:
    return [
        Span(0, body_start, "fence"),
        Span(body_start, body_end, "code"),
        Span(body_end, len(text), "fence"),
    ]
