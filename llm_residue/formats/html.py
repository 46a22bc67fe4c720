"""Read HTML, as a page or as a block of a Markdown page."""

import re
from collections.abc import Iterator
from functools import partial
from html.parser import HTMLParser

from llm_residue.formats.document import Block, Document, Kind, Span
from llm_residue.formats.source import line_starts

CODE_TAGS = {"code", "kbd", "samp", "tt", "var"}
_INLINE_TAGS = CODE_TAGS | {
    *("a", "abbr", "b", "br", "cite", "del", "em", "font", "i", "img", "ins", "mark", "q", "s"),
    *("small", "span", "strong", "sub", "sup", "time", "u", "wbr", "autoref"),
}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "title"), "heading"),
    **dict.fromkeys(("summary", "dt", "legend"), "term"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("button", "label", "option"), "control"),
    **dict.fromkeys(("pre", "script", "style", "textarea"), "code"),
    "hr": "rule",
}
# The values that readers see or follow. Any other value is code.
_PUBLISHED = {"href", "src", "srcset", "poster", "alt", "title", "aria-label", "content", "to"}
_ATTRIBUTE = re.compile(r"""(?<=\s)([\w:.@-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_TAG = re.compile(r"<(/?)([\w:-]+)")


class TagSpans:
    """Collects the spans of one block from its tags and comments, in order."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self._open_code: tuple[str, int] | None = None
        self._depth = 0  # of elements with the open one's name

    def add(self, span: Span) -> None:
        if not self._open_code:
            self.spans.append(span)

    def add_tag(self, start: int, markup: str) -> None:
        if markup.startswith("<!--"):
            self.add(Span(start, start + len(markup), "hidden"))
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
                        self.add(Span(start + value.start(2), start + value.end(2), "code"))

    def close(self, end: int) -> list[Span]:
        if self._open_code:
            self.spans.append(Span(self._open_code[1], end, "code"))
            self._open_code = None
        return self.spans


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


def read_html(text: str) -> Document:
    return Document(text, lambda start, end: html_blocks(text, 0))


def html_blocks(text: str, offset: int) -> Iterator[Block]:
    """Split at block-level tags. A block holds its opening tag; `offset` is where `text` starts."""
    open_tags = {"blockquote": 0, "li": 0}
    headers: list[str] = []
    tables: tuple[str, ...] = ()
    column = -1
    for name, start, content, end, markup in _runs(text):
        tag = name.removeprefix("/")
        if tag in open_tags:
            open_tags[tag] = max(0, open_tags[tag] + (1 if tag == name else -1))
        if name in ("table", "/table"):
            headers = []
            tables = (*tables, str(offset + start)) if name == tag else tables[:-1]
        if tag in ("tr", "table"):
            column = -1
        column += name in ("td", "th")
        if name == "th":
            headers.append(text[content:end].strip())
        has_text = bool(text[content:end].strip())
        kind = _KINDS.get(name, "paragraph" if has_text else "marker")
        if has_text and "admonition-title" in text[start:content]:
            kind = "term"
        yield Block(
            kind,
            offset + start,
            offset + end,
            None if kind == "code" else partial(_tag_spans, markup, start),
            quoted=open_tags["blockquote"] > 0,
            listed=open_tags["li"] > 0,
            header=headers[column] if name != "th" and 0 <= column < len(headers) else "",
            containers=tables,
        )


def _runs(text: str) -> Iterator[tuple[str, int, int, int, list[tuple[int, int]]]]:
    """Each block-level tag: its name, its span, where its text ends, and the markup in it."""
    name, start, content = "", 0, 0
    markup: list[tuple[int, int]] = []
    open_code = 0
    for tag, tag_start, tag_end in _Markup(text).found:
        bare = tag.removeprefix("/")
        if _KINDS.get(name) == "code" and tag != f"/{name}":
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


def _tag_spans(markup: list[tuple[int, int]], offset: int, text: str) -> list[Span]:
    spans = TagSpans()
    for start, end in markup:
        spans.add_tag(start - offset, text[start - offset : end - offset])
    return spans.close(len(text))
