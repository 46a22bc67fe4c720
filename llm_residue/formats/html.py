"""Read HTML, as a page or as a block of a Markdown page."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape, unescape
from html.parser import HTMLParser

from llm_residue.formats.document import Document
from llm_residue.model.block import Block, Container, ContainerRole, Region, Role
from llm_residue.model.regex import regex
from llm_residue.model.text import Span, line_starts

CODE_TAGS = {"code", "kbd", "samp", "tt", "var"}
_INLINE_TAGS = CODE_TAGS | {
    *("a", "abbr", "b", "br", "cite", "del", "em", "font", "i", "img", "ins", "mark", "q", "s"),
    *("small", "span", "strong", "sub", "sup", "time", "u", "wbr", "autoref"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "title"), "heading"),
    **dict.fromkeys(("summary", "dt", "legend"), "term"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("button", "label", "option"), "control"),
    **dict.fromkeys(("pre", "script", "style", "textarea"), "code"),
    "hr": "rule",
}
_CONTAINERS: dict[str, ContainerRole] = {
    "ul": "list",
    "ol": "list",
    "li": "item",
    "blockquote": "quote",
    "table": "table",
    "tr": "row",
}
# The values that readers see or follow. Any other value is code.
_PUBLISHED = {"href", "src", "srcset", "poster", "alt", "title", "aria-label", "content", "to"}
_ATTRIBUTE = regex(r"""(?<=\s)([\w:.@-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_TAG = regex(r"<(/?)([\w:-]+)")


class TagRegions:
    """Collects the regions of one block from its tags and comments, in order."""

    def __init__(self) -> None:
        self.regions: list[Region] = []
        self._open_code: tuple[str, int] | None = None
        self._depth = 0  # of elements with the open one's name

    def add(self, region: Region) -> None:
        if not self._open_code:
            self.regions.append(region)

    def add_tag(self, start: int, markup: str) -> None:
        if markup.startswith("<!--"):
            self.add(Region(start, start + len(markup), "hidden"))
        elif tag := _TAG.match(markup):
            closing, name = tag[1], tag[2].lower()
            if self._open_code:
                if name == self._open_code[0] and not markup.endswith("/>"):
                    self._depth += -1 if closing else 1
                if not self._depth:
                    self.close(start + len(markup))
            elif name in CODE_TAGS and not closing and not markup.endswith("/>"):
                self._open_code, self._depth = (name, start), 1
            else:
                for value in _ATTRIBUTE.finditer(markup):
                    if value[1].lower() not in _PUBLISHED:
                        self.add(Region(start + value.start(2), start + value.end(2), "code"))

    def close(self, end: int) -> list[Region]:
        if self._open_code:
            self.regions.append(Region(self._open_code[1], end, "code"))
            self._open_code = None
        return self.regions


class _Markup(HTMLParser):
    """Lists each tag and comment with its span. Comments have the name `!--`."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
        self.line_starts = line_starts(text)
        self.found: list[tuple[str, int, int]] = []
        # Some Python versions crash on `<![`. We never call close(): it takes quadratic time
        # on unfinished markup, which stays prose without it.
        self.feed(text.replace("<![", "<!_"))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        start = self._offset()
        self.found.append((tag, start, start + len(self.get_starttag_text() or "")))

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        start = self._offset()
        self.found.append((f"/{tag}", start, self.text.find(">", start) + 1))

    def handle_comment(self, data: str) -> None:
        start = self._offset()
        self.found.append(("!--", start, self.text.find(">", start + len(data) + 2) + 1))

    def _offset(self) -> int:
        line, column = self.getpos()
        return self.line_starts[line - 1] + column


class Html(Document):
    has_own_controls = True
    reads_in_linear_time = True

    def _parse(self, start: int, end: int) -> Iterator[Block]:
        return html_blocks(self.text, 0, None)

    def _render(self, block: Block) -> str:
        return rendered_html(self.text_of(block))

    def surroundings(self, start: int, end: int, moves_lines: bool) -> Span:
        last = self.block_at(end)
        return self.block_at(max(start - 1, 0)).start, next(self.after(last), last).end

    def takes_comment_at(self, offset: int) -> bool:
        """A browser would show it as part of the title."""
        return not self.text_of(self.block_at(max(offset - 1, 0))).lower().startswith("<title")

    def link_markup(self, label: str, url: str) -> str:
        return f'<a href="{url}">{label}</a>'

    def escaped(self, url: str) -> str:
        return re.sub("&(?!amp;)", "&amp;", url)


def rendered_html(text: str) -> str:
    """Any angle bracket that is left belongs to a tag."""
    pieces, position = [], 0
    for _, start, end in _Markup(text).found:
        pieces += [escape(unescape(text[position:start]), quote=False), text[start:end]]
        position = end
    return "".join([*pieces, escape(unescape(text[position:]), quote=False)])


def html_blocks(text: str, offset: int, outer: Container | None) -> Iterator[Block]:
    """Split at block-level tags. A block holds its opening tag; `offset` is where `text` starts."""
    open_containers = [outer]
    headers: list[str] = []
    column = -1
    for name, start, content, end, markup in _runs(text):
        tag = name.removeprefix("/")
        if tag in _CONTAINERS:
            _enter_or_leave(open_containers, _CONTAINERS[tag], enters=tag == name)
        if tag == "table":
            headers = []
        if tag in ("tr", "table"):
            column = -1
        column += name in ("td", "th")
        if name == "th":
            headers.append(text[content:end].strip())
        has_text = bool(text[content:end].strip())
        role = _ROLES.get(name, "paragraph" if has_text else "marker")
        if has_text and "admonition-title" in text[start:content]:
            role = "term"
        yield Block(
            role,
            offset + start,
            offset + end,
            open_containers[-1],
            None if role == "code" else partial(_tag_regions, markup, start),
            level=int(name[1]) if role == "heading" and name != "title" else 0,
            header=headers[column] if name != "th" and 0 <= column < len(headers) else "",
        )


def _enter_or_leave(stack: list[Container | None], role: ContainerRole, enters: bool) -> None:
    """An item or a row needs no closing tag. The first of the stack is not ours to leave."""
    roles = [
        container and container.role for container in reversed(stack[max(len(stack) - 3, 1) :])
    ]
    is_next = enters and role in ("item", "row") and roles[:1] == [role]
    if is_next or (not enters and role in roles):
        del stack[-1 - roles.index(role) :]
    if enters:
        stack.append(Container(role, stack[-1]))


def _runs(text: str) -> Iterator[tuple[str, int, int, int, list[Span]]]:
    """Each block-level tag: its name, its span, where its text ends, and the markup in it."""
    name, start, content = "", 0, 0
    markup: list[Span] = []
    open_code = 0
    for tag, tag_start, tag_end in _Markup(text).found:
        bare = tag.removeprefix("/")
        if _ROLES.get(name) == "code" and tag != f"/{name}":
            continue
        if bare in CODE_TAGS and text[tag_end - 2] != "/":
            open_code = max(0, open_code + (1 if tag == bare else -1))
        # Unescaped angle brackets in a code element must not end the block.
        is_inline = bare in _INLINE_TAGS or tag == "!--" or (open_code and tag == bare)
        if not is_inline:
            yield name, start, content, tag_start, markup
            name, start, content, markup, open_code = tag, tag_start, tag_end, [], 0
        markup.append((tag_start, tag_end))
    yield name, start, content, len(text), markup


def _tag_regions(markup: list[Span], offset: int, text: str) -> list[Region]:
    regions = TagRegions()
    for start, end in markup:
        regions.add_tag(start - offset, text[start - offset : end - offset])
    return regions.close(len(text))
