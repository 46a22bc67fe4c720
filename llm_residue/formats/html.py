"""Read HTML, as a page or as a block of a Markdown page."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from html import escape, unescape
from html.parser import HTMLParser
from typing import NamedTuple

from llm_residue.formats.document import Document
from llm_residue.model.block import Block, Container, ContainerRole, Region, Role
from llm_residue.model.regex import any_number, regex
from llm_residue.model.text import Span, line_starts

PART = 200_000  # characters. A longer page is parsed only round what may be a finding

_REACH = 20_000  # characters that are read round an edit in a huge block, or at a table's top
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

_CODE_BLOCKS = [name for name, role in _ROLES.items() if role == "code"]
_TAG_END = any_number(r"""[^>=]++|=\s*(?:"[^"]*"|'[^']*')?""") + ">"
_TEXT_OR_NOTE = r"[^<]++|<(?![a-z/!?])|<!--.*?-->|<(?!!--)[!?][^>]*>"
_NESTING_TAG = rf"</?(?:{'|'.join([*_CONTAINERS, *_CODE_BLOCKS])})[\s/>]"
_INLINE_TAG = rf"</(?:{'|'.join(_INLINE_TAGS)})\s*>"
# The next tag of a list, quote, table or code block. After 100 other tags and texts, one that
# closes any block will do.
_NEXT_TAG = regex(
    rf"(?>(?>{_TEXT_OR_NOTE}|(?!{_NESTING_TAG})</?[a-z]{_TAG_END}){{0,100}})"
    + any_number(rf"{_TEXT_OR_NOTE}|{_INLINE_TAG}|(?!{_NESTING_TAG})<[a-z]{_TAG_END}")
    + rf"(?P<tag><(?P<closes>/?)(?P<name>[a-z][^\s/>]*+){_TAG_END})",
    re.IGNORECASE | re.DOTALL,
)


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

    def _part_starts(self) -> Sequence[int]:
        return [0, *self._html.restarts]

    def _parse(self, start: int, end: int) -> Iterator[Block]:
        return self._html.blocks(start, end)

    @cached_property
    def _html(self) -> "HtmlParts":
        return HtmlParts(self.text, 0, len(self.text))

    def _render(self, block: Block) -> str:
        return rendered_html(self.text_of(block))

    def surroundings(self, start: int, end: int, moves_lines: bool) -> Span:
        last = self.block_at(end)
        top, bottom = self.block_at(max(start - 1, 0)).start, next(self.after(last), last).end
        if bottom - top <= PART or self.zone_at(start) != "prose":
            return top, bottom
        # Of a huge block, the tags nearby are enough.
        near = max(start - _REACH, top)
        tag = self.text.find("<", near, start)
        return near if tag < 0 else tag, min(end + _REACH, bottom)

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


class _Nesting:
    """What is open at a place in a page, and the headers of the table there."""

    def __init__(self, containers: list[Container | None], known: dict[int, Container]) -> None:
        self.containers = containers  # the first is outside this HTML, so no tag closes it
        self.headers: list[str] = []
        self._known = known  # by offset, so that all parts of a page agree on them

    def enter_or_leave(self, tag: str, enters: bool, offset: int) -> None:
        """An item or a row needs no closing tag."""
        role, stack = _CONTAINERS[tag], self.containers
        roles = [one and one.role for one in reversed(stack[max(len(stack) - 3, 1) :])]
        is_next = enters and role in ("item", "row") and roles[:1] == [role]
        if is_next or (not enters and role in roles):
            del stack[-1 - roles.index(role) :]
        if enters:
            stack.append(self._known.setdefault(offset, Container(role, stack[-1])))


def html_blocks(text: str, offset: int, outer: Container | None) -> Iterator[Block]:
    """Split at block-level tags. A block holds its opening tag; `offset` is where `text` starts."""
    return _blocks(text, offset, _Nesting([outer], {}))


def _blocks(text: str, offset: int, nesting: _Nesting) -> Iterator[Block]:
    headers = nesting.headers
    column = -1
    for name, start, content, end, markup in _runs(text):
        tag = name.removeprefix("/")
        if tag in _CONTAINERS:
            nesting.enter_or_leave(tag, tag == name, offset + start)
        if tag == "table":
            headers.clear()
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
            nesting.containers[-1],
            None if role == "code" else partial(_tag_regions, markup, start),
            level=int(name[1]) if role == "heading" and name != "title" else 0,
            header=headers[column] if name != "th" and 0 <= column < len(headers) else "",
        )


class _Restart(NamedTuple):
    containers: list[Container | None]
    table: int  # where the open table starts, or the restart itself if none is open


class HtmlParts:
    """A stretch of HTML. If it is long, the parser can start afresh at its `restarts`."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._span = text, (start, end)
        self._containers: dict[int, Container] = {}

    def blocks(self, start: int, end: int) -> Iterator[Block]:
        """From the stretch's start, or from a restart."""
        containers, table = self.restarts[start] if start > self._span[0] else ([None], start)
        nesting = _Nesting([*containers], self._containers)
        if table < start:  # the top of the table has its headers
            head = _Nesting([None], {})
            list(_blocks(self._text[table : min(table + _REACH, start)], table, head))
            nesting.headers = head.headers
        return _blocks(self._text[start:end], start, nesting)

    @cached_property
    def restarts(self) -> dict[int, _Restart]:
        """At tags that close a block, or a table's row, outside comments and blocks of code."""
        restarts = {}
        nesting = _Nesting([None], self._containers)
        position, end = self._span
        last, table = position, None
        while end - last > PART and (found := _NEXT_TAG.match(self._text, position, end)):
            (start, position), name = found.span("tag"), found["name"].lower()
            closes_block = found["closes"] and name not in _INLINE_TAGS
            if closes_block and start - last >= PART and (table is None or name == "tr"):
                restarts[start] = _Restart([*nesting.containers], start if table is None else table)
                last = start
            if name in _CONTAINERS:
                nesting.enter_or_leave(name, not found["closes"], start)
            if name == "table":
                table = None if found["closes"] and len(nesting.containers) == 1 else start
            elif name in _CODE_BLOCKS and not found["closes"]:
                closer = re.compile(rf"</{name}\s*>", re.I).search(self._text, position, end)
                position = closer.end() if closer else end
        return restarts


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
