"""Which paragraphs stand at a page's edges, and what is round them, judged from raw lines.

This is a screen. It cannot tell what lies inside a fence or a comment, so whatever it picks out is
confirmed by the parser before it is reported.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from llm_residue.formats.comments import LEADER
from llm_residue.model.regex import regex

_REACH = 1500  # characters that are read back to find where a piece starts
_PARAGRAPHS = ("text", "quote")

_BREAK = r"(?:(?>[-*_][ \t]*+){3,}+|[⸻—─━]++[ \t]*+|<hr[ ]?/?>)$"
_BULLET = r"(?:[-+*•]|\d{1,3}[.)])[ \t]"
_FRONT_MATTER = r"---[ \t]*\n(?=[a-z_][\w-]*:)(?:(?:[\w-]+:|[ \t\#-]|$).*\n){1,80}?---[ \t]*$"
_INTERRUPTS = rf"$|\#+[ ]|```|~~~|\||{_BULLET}|{_BREAK}|===|:::|!!!|</?(?:div|p)\b|<!--"
_LINES = rf".++(?>\n(?![ \t>]*+(?:{_INTERRUPTS})).*+)*+"
_INLINE_HTML = r"(?>[^<]++|</?(?:a|b|i|em|strong|code|span|br|mark|u)\b[^<>]*+>)"
_COMMENT_LINE = rf"(?-x:{LEADER})[ \t]*+[^\s\#/*-].*+"

# For each family of formats, the pieces that its text falls into. Nobody sees `markup`.
_PIECES = {
    "markdown": rf"""
        (?P<metadata>{_FRONT_MATTER}) | (?P<rule>{_BREAK}) | (?P<title>\#[ ].*|.++\n==+$)
        | (?P<heading>\#++[ ].*) | (?P<code>(?:```|~~~|\$\$).*) | (?P<table>\|.*)
        | (?P<picture>(?:\[?!\[|<img).*)
        | (?P<markup>(?:</?(?![bi]>|strong|em|p>.)|[{{}}]|:::|!!!
            |\[[^\]\n]*\]:|\#\S|\[\[|import[ ]).*|>[ ]*$)
        | (?P<text>{_LINES})""",
    "rst": rf"""
        (?P<heading>(?:[-=~^*\#"+]{{3,}}+\n)?.++\n[-=~^*\#"+'`]{{3,}}+$|\#++[ ].*)
        | (?P<rule>{_BREAK})
        | (?P<code>(?:\.\.[ ]+[\w:-]+::|>>>|```|\$[ ]).*+(?>\n.++)*+) | (?P<table>[|+=].*)
        | (?P<markup>(?:\.\.|:[\w -]+:(?!`)).*) | (?P<text>{_LINES})""",
    "html": rf"""
        (?P<rule><hr\b[^<>]*+>) | (?P<title><h1\b[^<>]*+>{_INLINE_HTML}*+)
        | (?P<heading><h[2-6]\b[^<>]*+>{_INLINE_HTML}*+) | (?P<code><pre\b[^<>]*+>)
        | (?P<table><t[dh]\b[^<>]*+>) | (?P<item><li\b[^<>]*+>{_INLINE_HTML}*+)
        | (?P<text>{_INLINE_HTML}++) | (?P<markup><[^<>]*+>?)""",
    "code": rf"(?P<comment>{_COMMENT_LINE}(?>\n[ \t]*+{_COMMENT_LINE})*+|.++)",
}
_BREAKS = rf"(?m)(\n[ ]?+(?=[-*_⸻—─━<]){_BREAK})"
# Without a blank line on each side, it belongs to a title.
_RST_BREAKS = rf"(?m)\n(\n[ ]?+(?=[-*_⸻—─━<]){_BREAK})(?=\n\n)"
_FENCE_OR_TAG = regex(r"\n(?: *(```)|</?(?!br|hr|font|mark|span|[biu]>)[a-zA-Z][\w.]*[\s/>])")
# A colon that leads into a literal block of reST, or into a directive, an include or a component.
_OPENS_SAMPLE = regex(r"(?<=:):|[:：]\s++(?:<(?![/!]|hr|h\d)|\{|:::|!!!|\[\[|--8<)")
_MARKER = regex(rf"(?P<item>{_BULLET})|(?P<quote>>)")


class Piece(NamedTuple):
    start: int
    end: int
    kind: str


class Place(NamedTuple):
    """Each side names the neighbour, and then the edge or the break if one comes straight after."""

    kind: str
    above: str
    below: str

    @property
    def is_edge(self) -> bool:
        return self.above.endswith(("start", "rule")) or self.below.endswith(
            ("end", "rule", "title")
        )


MID_PAGE = Place("text", "text", "text")


@cache
def _pieces(family: str) -> re.Pattern[str]:
    return re.compile(rf"\s*+(?:{_PIECES[family]})", re.MULTILINE | re.VERBOSE)


class Outline:
    """`opens` and `closes` say whether the text starts and ends its page, as a cell may not."""

    def __init__(self, text: str, format: str, opens: bool = True, closes: bool = True) -> None:
        family = format.partition(":")[0]
        self._family = family if family in _PIECES else "markdown"
        self._pattern = _pieces(self._family)
        self.text = text
        self._top = "start" if opens else "text"
        self._bottom = "end" if closes else "text"
        first = self._pattern.match(text) if text.startswith("---") else None
        self._body = first.end() if first and first.lastgroup == "metadata" else 0

    def edges(self) -> set[Piece]:
        """The first and last paragraphs, and those beside a thematic break."""
        found: set[Piece] = set()
        if self._family == "code":
            return found
        if self._top == "start":
            found.update(_nearest(self._after(0), depth=4))
        if self._bottom == "end":
            found.update(_nearest(self._before(len(self.text)), depth=2))
        for start, end in self._breaks:
            found.update(_nearest(self._after(end)), _nearest(self._before(start)))
        return found

    def at(self, offset: int) -> Piece | None:
        """The paragraph, item or comment that holds an offset."""
        piece = next((p for p in self._after(self._restart(offset)) if p.end > offset), None)
        is_prose = piece and piece.kind in (*_PARAGRAPHS, "item", "comment")
        return piece if is_prose else None

    def place(self, piece: Piece) -> Place:
        if piece.kind == "comment":
            return MID_PAGE
        above = _side(self._before(piece.start), self._top, ("metadata", "title", "heading"))
        if _OPENS_SAMPLE.match(self.text, piece.end - 1):
            return Place(piece.kind, above, "code")
        return Place(piece.kind, above, _side(self._after(piece.end), self._bottom, ("rule",)))

    def preamble(self) -> list[Piece]:
        """The paragraphs that stand above the front matter, and so keep it from being read."""
        if self._top != "start" or self._family != "markdown" or not self._breaks:
            return []
        above: list[Piece] = []
        for piece in islice(self._after(0), 4):
            if piece.kind == "metadata":
                return above
            if piece.kind != "text":
                break
            above.append(piece)
        return []

    @property
    def break_count(self) -> int:
        """How many thematic breaks follow a blank line."""
        return sum(self.text[start - 1] == "\n" for start, _ in self._breaks)

    @cached_property
    def has_tags(self) -> bool:
        """A Markdown page has HTML or components on lines of their own, as no chat reply does."""
        is_fenced = False
        for found in _FENCE_OR_TAG.finditer(self.text) if self._family == "markdown" else ():
            if found[1]:
                is_fenced = not is_fenced
            elif not is_fenced:
                return True
        return False

    @cached_property
    def _breaks(self) -> list[tuple[int, int]]:
        if self._family == "code":
            return []
        breaks = _RST_BREAKS if self._family == "rst" else _BREAKS
        return [found.span(1) for found in re.compile(breaks).finditer(self.text, self._body)]

    def _after(self, offset: int) -> Iterator[Piece]:
        while found := self._pattern.match(self.text, offset):
            offset = found.end()
            if found.lastgroup != "markup":
                yield self._piece(found)

    def _before(self, offset: int) -> Iterator[Piece]:
        """Nearest first."""
        floor = max(offset - 4 * _REACH, 0)
        while offset > floor:
            start = self._restart(offset - 2)
            pieces = []
            position = start
            while found := self._pattern.match(self.text, position, offset):
                position = found.end()
                if found.lastgroup != "markup":
                    pieces.append(found)
            yield from map(self._piece, reversed(pieces))
            offset = start

    def _piece(self, found: re.Match[str]) -> Piece:
        kind = found.lastgroup or ""
        start, end = found.span(kind)
        marker = kind == "text" and _MARKER.match(self.text, start)
        return Piece(start, end, marker.lastgroup or "" if marker else kind)

    def _restart(self, offset: int) -> int:
        """The last blank line before an offset, or failing that a line's start within reach."""
        floor = max(offset - _REACH, 0)
        start = self.text.rfind("\n\n", floor, max(offset, 0))
        if start < 0:
            start = floor and max(self.text.find("\n", floor, offset), floor)
        return start if start >= self._body else 0


def _nearest(pieces: Iterator[Piece], depth: int = 1) -> list[Piece]:
    """The first paragraph, if that near. A list takes no place, as an offer may end in one."""
    for piece in islice(pieces, 12):
        if piece.kind in _PARAGRAPHS:
            return [piece]
        depth -= piece.kind != "item"
        if not depth or piece.kind in ("code", "table"):
            break
    return []


def _side(pieces: Iterator[Piece], edge: str, frame: tuple[str, ...]) -> str:
    """`frame` has the kinds of piece that may stand between the neighbour and the edge."""
    first = next(pieces, None)
    if first is None:
        return edge
    kind = "text" if first.kind == "quote" else first.kind
    if kind in ("code", "table", "picture"):
        return kind
    for piece in islice(pieces, 10):
        if piece.kind == "rule" and kind in ("text", "item"):
            return f"{kind} rule"
        if piece.kind not in frame and not piece.kind == kind == "item":
            return "rule title" if (kind, piece.kind) == ("rule", "title") else kind
    return kind if edge == "text" or next(pieces, None) else f"{kind} {edge}"
