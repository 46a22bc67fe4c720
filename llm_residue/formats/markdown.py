"""Read Markdown, MyST, MDX and Quarto: turn markdown-it's tokens into located blocks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from html import escape
from itertools import pairwise

from markdown_it.common.html_blocks import block_names
from markdown_it.token import Token

from llm_residue.formats import fences
from llm_residue.formats.comments import Comment
from llm_residue.formats.directives import holds_code, is_opaque
from llm_residue.formats.document import Document
from llm_residue.formats.html import PART, HtmlParts, html_blocks, rendered_html
from llm_residue.formats.markdown_inline import markdown_regions, mdx_regions, rendered
from llm_residue.formats.markdown_parser import MARKER, MAX_NESTING, block_tokens, too_deep
from llm_residue.formats.prose import margin_of
from llm_residue.formats.restarts import LONG_OPENER, markdown_restarts
from llm_residue.formats.signs import has_unpaired_fence
from llm_residue.formats.values import FRONT_MATTER
from llm_residue.model.block import Block, Container, ContainerRole, Region, Role
from llm_residue.model.regex import regex
from llm_residue.model.text import Span, line_starts

MOST_BROKEN_FENCES = 50  # each can cost a reading of the rest of the page

_RAW_HTML = regex(r"\s*(?:\{=html\}|\{raw\} +html)\s*")
_DIRECTIVE = regex(r"\s*\{([\w:-]+)\}\s*(\S*)")
_LANGUAGE = regex(r"[\s{.]*([\w+#-]*)")
_MARKDOWN_INSIDE = regex(r"[ \t]*<[^<>\n]*\smarkdown\b")
_CLOSES_BLOCK = regex(rf"(?i)</(?:{'|'.join(block_names)})[\s>]")
_COMMENT_DEFINITION = regex(r"[\s>]*\[[^\]]*\]:\s*(?:#|<>)\s")
_MDX_STATEMENT = regex(r"(?:import|export)\s")
_INLINE_ROLES: dict[str, Role] = {
    "heading_open": "heading",
    "dt_open": "term",
    "admonition_open": "term",
    "th_open": "cell",
    "td_open": "cell",
}
_LEAF_ROLES: dict[str, Role] = {
    "code_block": "code",
    "code_tag": "code",
    "comment": "hidden",
    "hr": "rule",
}
_CONTAINERS: dict[str, ContainerRole] = {
    "blockquote": "quote",
    "bullet_list": "list",
    "ordered_list": "list",
    "list_item": "item",
    "table": "table",
    "tr": "row",
    **dict.fromkeys(("admonition", "dd", "footnote_reference"), "box"),
}


class Markdown(Document):
    blank = regex(r"[ \t\n>]*")
    has_directives = True  # MyST's, as in ```{note}

    def _parse(self, start: int, end: int) -> Iterator[Block]:
        if start < self._body:
            yield Block("metadata", 0, self._body)
            start = self._body
        yield from _Reader(self, start, end).blocks(self.text[start:end], 0, None, depth=0)

    def _render(self, block: Block) -> str:
        text = self.text_of(block)
        if block.role == "code" or not block.inline:
            return escape(text, quote=False)
        if block.inline not in (markdown_regions, mdx_regions):  # Markdown does not work there
            return f"<html>{rendered_html(text)}"
        return rendered(text if block.role == "cell" else margin_of(block).sub("", text).strip())

    def _part_starts(self) -> Sequence[int]:
        cuts = (fence.resumes for fence in self.broken_fences if 0 < fence.resumes < len(self.text))
        stretches = pairwise([0, *cuts, len(self.text)])
        starts = [start for stretch in stretches for start in self._restarts(*stretch)]
        for start, end in pairwise([*starts, len(self.text)]):
            if end - start > PART and (html := self._html_at(start, end)):
                # Only at these tags does a line open a block of HTML again.
                inner = (at for at in html.restarts if _CLOSES_BLOCK.match(self.text, at))
                self.long_html |= dict.fromkeys([start, *inner], html)
        return sorted({*starts, *self.long_html})

    @cached_property
    def long_html(self) -> dict[int, HtmlParts]:
        """By the start of each part that lies in it. `_part_starts` fills this."""
        return {}

    def _html_at(self, start: int, end: int) -> HtmlParts | None:
        """The block that opens a part, if it is HTML with no Markdown inside."""
        if not self.text.startswith("<", start):
            return None
        first = block_tokens(self.text[start:end], isinstance(self, Mdx))[0]
        html = first.content
        has_own_rules = (
            "`" in html or _MARKDOWN_INSIDE.match(html) or LONG_OPENER.match(f"\n{html}")
        )
        is_plain = first.type == "html_block" and not has_own_rules
        return HtmlParts(self.text, start, start + len(html)) if is_plain else None

    def _restarts(self, start: int, end: int) -> Sequence[int]:
        found = markdown_restarts(self.text[start:end], max(self._body - start, 0))
        return [start + offset for offset in found] if start else found

    def _inline(self, text: str) -> Iterable[Region]:
        return markdown_regions(text)

    def closer_of(self, marker: Block) -> Block | None:
        return self._closers.get(marker.start)

    def is_own_markup(self, block: Block) -> bool:
        is_html = block.inline not in (markdown_regions, mdx_regions)
        is_text = block.role in ("paragraph", "heading", "cell", "term") and not block.is_opaque
        return is_text and not is_html and not self.text.startswith("<", block.start)

    def opens_comment(self, offset: int) -> bool:
        # MyST's comment may directly follow a paragraph's line, where our parser sees none.
        if self.has_directives and self.text[self.line_span(offset)[0] : offset].strip() == "%":
            return self.zone_at(offset) != "code"
        return super().opens_comment(offset)

    def takes_comment_above(self, offset: int) -> bool:
        """Tabs make one set only while nothing stands between them."""
        block = self.block_at(offset)
        earlier = next(self.before(block), block)
        follows_a_box = set(earlier.containers()) - set(block.containers())
        return not (follows_a_box and block.role == "term" and self.text.startswith("===", offset))

    def _comments_in(self, block: Block) -> Iterable[Comment]:
        if block.role != "metadata":
            return super()._comments_in(block)
        from llm_residue.formats.code import comment_spans

        return [Comment(*span) for span in comment_spans(self.text[: block.end], "yaml")]

    def as_meant(self, tokens: Iterable[Span]) -> Document:
        if (text := fences.freed(self, tokens)) == self.text:
            return self
        meant = type(self)(text, self.format, self.is_cell)
        meant.written = self.written
        return meant

    @cached_property
    def broken_fences(self) -> list[fences.BrokenFence]:
        """One broken fence turns the rest inside out, so the parser starts afresh after each."""
        found: list[fences.BrokenFence] = []
        position = self._body
        while len(found) < MOST_BROKEN_FENCES and has_unpaired_fence(self.text[position:]):
            for fence in self._broken_from(position):
                found.append(fence)
                if fence.resumes:
                    position = fence.resumes
                    break
            else:
                break
        return found

    def _broken_from(self, start: int) -> Iterator[fences.BrokenFence]:
        for first, last in pairwise([*self._restarts(start, len(self.text)), len(self.text)]):
            code = (block for block in self._parse(first, last) if block.role == "code")
            yield from filter(None, (fences.fault_in(self.text, block) for block in code))

    def fence_lines(self, block: Block) -> tuple[Span, ...]:
        return fences.meant_lines(self.text, block.start)

    @cached_property
    def _body(self) -> int:
        front_matter = None if self.is_cell else FRONT_MATTER.match(self.text)
        return front_matter.end() if front_matter else 0

    @cached_property
    def _closers(self) -> dict[int, Block]:
        """Many `:::` lines are never closed, so the parser leaves it to us to pair them."""
        closers = {}
        unclosed: dict[str, list[int]] = defaultdict(list)
        for block in self.blocks():
            line = self.text_of(block).strip() if block.role == "marker" else ""
            if marker := MARKER.match(line):
                if line != marker[1]:
                    unclosed[marker[1]].append(block.start)
                elif unclosed[line]:
                    closers[unclosed[line].pop()] = block
        return closers


class Quarto(Markdown):
    has_directives = False  # there, ```{python} is code to run


class Mdx(Markdown):
    comment_form = "{/* … */}"
    has_components = True
    has_directives = False

    def _restarts(self, start: int, end: int) -> Sequence[int]:
        return (start,)  # its fences may stand at any indent

    def _inline(self, text: str) -> Iterable[Region]:
        return mdx_regions(text)


class _Reader:
    """Reads one part of a page."""

    def __init__(self, page: Markdown, start: int, end: int) -> None:
        self.text = page.text
        self.long_html = page.long_html
        self.is_mdx = isinstance(page, Mdx)
        self.has_directives = page.has_directives
        self.inline = mdx_regions if self.is_mdx else markdown_regions
        self.line_starts = [start + offset for offset in line_starts(page.text[start:end])]

    def blocks(
        self, text: str, first_line: int, parent: Container | None, depth: int
    ) -> Iterator[Block]:
        """`text` may have lost its indent, but its lines are the part's from `first_line` on."""
        if depth >= MAX_NESTING:
            raise too_deep()
        opener = Token("", "", 0)
        headers: list[str] = []
        column = cursor = 0
        for token in block_tokens(text, self.is_mdx):
            if token.nesting:
                opener = token
                if role := _CONTAINERS.get(token.type.rpartition("_")[0]):
                    parent = (
                        Container(role, parent) if token.nesting > 0 else parent and parent.parent
                    )
                if token.type == "table_open":
                    headers = []
                column = (
                    -1
                    if token.type == "tr_open"
                    else column + (token.type in ("th_open", "td_open"))
                )
                continue
            if not token.map:
                continue
            first = first_line + token.map[0]
            # A definition term's range is empty.
            last = max(first + 1, first_line + token.map[1])
            start, end = self.line_starts[first], self.line_starts[last] - 1
            if token.type != "inline":
                yield from self._leaf(token, first, Block("marker", start, end, parent), depth)
                continue
            block = Block(
                _INLINE_ROLES.get(opener.type, "paragraph"), start, end, parent, self.inline
            )
            if block.role == "cell":
                start, cursor = self._cell_span(token.content, max(start, cursor), end)
                header = headers[column] if opener.type == "td_open" else ""
                headers += [token.content] * (opener.type == "th_open")
                block = block._replace(start=start, end=cursor, header=header)
            elif self.is_mdx and _MDX_STATEMENT.match(self.text, start):
                block = block._replace(role="code")
            elif block.role == "heading" and opener.map:  # with its underline, if it has one
                end = self.line_starts[first_line + opener.map[1]] - 1
                block = block._replace(end=end, level=int(opener.tag[1]))
            yield block

    def _cell_span(self, content: str, start: int, row_end: int) -> Span:
        written = content.replace("|", "\\|")
        found = self.text.find(written, start, row_end)
        return (found, found + len(written)) if found >= 0 else (start, start)

    def _leaf(self, token: Token, line: int, block: Block, depth: int) -> Iterator[Block]:
        """`block` has the token's place, and is a marker until we know better."""
        start, end, parent = block.start, block.end, block.parent
        if token.type == "fence":
            yield from self._fence(token, line, block, depth)
        elif token.type in _LEAF_ROLES:
            yield block._replace(role=_LEAF_ROLES[token.type])
        elif token.type == "definition":
            is_comment = _COMMENT_DEFINITION.match(self.text, start, end)
            yield block._replace(role="hidden" if is_comment else "target")
        elif token.type == "marker":
            yield block._replace(inline=self.inline)
        elif start in self.long_html:
            yield from self.long_html[start].blocks(start, end)
        elif _MARKDOWN_INSIDE.match(token.content):
            yield block._replace(end=self.line_starts[line + 1] - 1, inline=self.inline)
            yield from self.blocks(token.content.partition("\n")[2], line + 1, parent, depth + 1)
        elif "`" in token.content and not LONG_OPENER.match(f"\n{token.content.lstrip()}"):
            # Whether backticks work inside HTML depends on the site. The author meant code.
            yield block._replace(role="paragraph", inline=self.inline)
        else:
            yield from html_blocks(self.text[start:end], start, parent)

    def _fence(self, token: Token, line: int, block: Block, depth: int) -> Iterator[Block]:
        start, end = block.start, block.end
        body_start = min(self.line_starts[line + 1], end)
        body_end = min(self.line_starts[line + 1 + token.content.count("\n")], end)
        if token.content and not token.content.endswith("\n"):
            body_end = end
        if _RAW_HTML.fullmatch(token.info):
            yield block._replace(end=body_start)
            yield from html_blocks(self.text[body_start:body_end], body_start, block.parent)
            yield block._replace(start=body_end)
            return
        directive = _DIRECTIVE.match(token.info) if self.has_directives else None
        if not directive or holds_code(directive[1]):
            language = _LANGUAGE.match((directive and directive[2]) or token.info)
            yield block._replace(
                role="code",
                inline=partial(_fence_lines, body_start - start, body_end - start),
                language=language[1] if language else "",
                info=token.info,
            )
            return
        box = Container("box", block.parent, is_opaque(directive[1]))
        yield Block("term", start, body_start, box, self.inline)
        if directive[1] == "eval-rst":
            from llm_residue.formats.rst import Rst

            yield from Rst(self.text, "rst").blocks_in(body_start, body_end, box)
        else:
            yield from self.blocks(token.content, line + 1, box, depth + 1)
        yield Block("marker", body_end, end, box)


def _fence_lines(body_start: int, body_end: int, text: str) -> list[Region]:
    return [
        Region(0, body_start, "fence"),
        Region(body_start, body_end, "code"),
        Region(body_end, len(text), "fence"),
    ]
