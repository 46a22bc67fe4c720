"""Find the comments that speak to llm-residue, and the text that each one reaches."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.document import Block
from llm_residue.formats.source import Passage, Source
from llm_residue.rules.table import RULES

GENERATED_WITHIN = 300

_DIRECTIVE = re.compile(
    r"llm[-_]residue ?:[ \t]*(?P<verb>[a-z]+(?:-[a-z]+)*)(?: ?\[(?P<rules>[^\[\]\n]*)\])?",
    re.IGNORECASE,
)
# Rules that are listed in any other way must not pass for a remark after a bare "off".
_MISWRITTEN_RULES = re.compile(
    rf"[\[(=]| \[|[ \t:=(]+(?:{'|'.join(RULES)})[ \t]*(?:[,)]|-->|\*/|$)", re.MULTILINE
)
# A directive starts its comment, or a line of it. Anywhere else it is a mention.
_PAGE_OPENER = re.compile(r"""(?:^|<!--+|\{/\*+|\.\.\s|#|\]:\s*(?:#|<>)\s*[("'])[\s>]*\Z""")
_CODE_OPENER = re.compile(r"(?:^|#[!':=]?|//!?|\*|(?<!<!)--(?:\[\[)?|[%;])\s*\Z")
_MYST_OPENER = re.compile(r"\s*%\s*")
# The mark opens a line or a clause, or ends "this file is". Anywhere else it is a mention.
_GENERATED = re.compile(
    r"(?:^[^\w\n`\"]*|[#.,;:!*/(-] *|DO NOT EDIT )"
    r"(?:(?:this|the) (?:\w+ ){0,3}?(?:is|was|has been) )?(?:auto\w*[ -])?(@generated)(?![\w-])",
    re.IGNORECASE | re.MULTILINE,
)
_YAML_COMMENT = re.compile(r"""(?:(?<=\w)'|"[^"]*"|'[^']*'|[^"'#]|(?<=\S)#)*+#""")
_WORD = re.compile(r"\w")
_CONTAINER = re.compile(
    r"\s*\n(?P<indent>[ \t]*+)(?:"
    r"(?:!!!|\?\?\?|===|\.\. [\w:.-]+::).*(?:\s*\n(?P=indent)[ \t]+\S.*)*+"  # an indented body
    r"|(?P<fence>:{3,}+|/{3,}+|`{3,}+(?=\{)).+(?:\n(?![ \t]*(?P=fence)).*)*+(?=\n)"  # a fenced one
    r")"
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


class Directive(NamedTuple):
    passage: Passage
    start: int
    end: int
    verb: str
    rules: tuple[str, ...]
    miswritten: bool


def is_generated(source: Source) -> bool:
    return any(
        _in_comment(passage, mark.start(1))
        for passage in source.passages[:1]
        for mark in _GENERATED.finditer(passage.text, 0, GENERATED_WITHIN)
    )


def directives(passage: Passage) -> Iterator[Directive]:
    for match in _DIRECTIVE.finditer(passage.text):
        if _opens_comment(passage, match.start()):
            rules = tuple((match["rules"] or "").replace(",", " ").split())
            miswritten = not rules and bool(_MISWRITTEN_RULES.match(passage.text, match.end()))
            # "Off" may open a remark, but an "On" that did nothing would leave the file off.
            verb = "on" if match["verb"].lower() == "on" else match["verb"]
            yield Directive(passage, *match.span(), verb, rules, miswritten)


def _opens_comment(passage: Passage, offset: int) -> bool:
    before = passage.text[max(passage.line_span(offset)[0], offset - 200) : offset]
    if passage.format == "markdown" and _MYST_OPENER.fullmatch(before):
        return passage.document.zone_at(offset) != "code"
    opener = _CODE_OPENER if passage.format.startswith("code:") else _PAGE_OPENER
    return bool(opener.search(before)) and _in_comment(passage, offset)


def _in_comment(passage: Passage, offset: int) -> bool:
    zone = passage.document.zone_at(offset)
    if zone == "metadata":
        return bool(_YAML_COMMENT.match(passage.text, passage.line_span(offset)[0], offset))
    return zone in ("hidden", "comment")


class Reach:
    """What each `ignore` of a passage covers. Ask in order of position."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self._next_block = (0, 0)  # kept, since many comments can stand above one block

    def of(self, offset: int) -> tuple[int, int]:
        """The comment's line or, if it stands alone there, the next block."""
        passage = self.passage
        line_start, line_end = passage.line_span(offset)
        if not self._stands_alone(offset, line_start, line_end):
            return line_start, line_end
        if offset >= self._next_block[0]:
            start, end = self._find_next_block(passage.document.block_at(offset), line_end)
            self._next_block = start, max(end, self._container_end(offset))
        return line_start, passage.line_span(max(self._next_block[1] - 1, offset))[1]

    def _container_end(self, offset: int) -> int:
        """An admonition, tab or directive is one block, however many its body holds."""
        passage = self.passage
        comment = passage.document.region_at(offset)
        container = _CONTAINER.match(passage.text, passage.line_span(comment.end - 1)[1])
        return container.end() if container and comment.zone == "hidden" else 0

    def _stands_alone(self, offset: int, line_start: int, line_end: int) -> bool:
        text = self.passage.text
        comment = self.passage.document.region_at(offset)
        if comment.zone != "hidden":
            return not _WORD.search(text, line_start, offset)
        return not _WORD.search(text, line_start, comment.start) and not _WORD.search(
            text, comment.end, line_end
        )

    def _find_next_block(self, own: Block, line_end: int) -> tuple[int, int]:
        document = self.passage.document
        if (word := self._first_word(line_end, own.end)) is not None:
            return word, own.end
        following = (
            block
            for block in document.after(own)
            if block.role != "marker" and self._first_word(block.start, block.end) is not None
        )
        if not (first := next(following, None)):
            return len(document.text), own.end
        if first.role == "code" and self.passage.format.startswith("code:"):
            word = self._first_word(first.start, first.end) or first.start
            gap = _BLANK_LINE.search(document.text, word, first.end)
            return first.start, gap.start() if gap else first.end
        end = first.end
        for block in document.after(first):
            if block.role == "marker":
                continue
            if not _one_block(own, first, block):
                break
            end = block.end
        return first.start, end

    def _first_word(self, start: int, end: int) -> int | None:
        """The first that a page's comment does not hide."""
        while word := _WORD.search(self.passage.text, start, end):
            span = self.passage.document.region_at(word.start())
            if span.zone != "hidden":
                return word.start()
            start = span.end
        return None


def _one_block(comment: Block, first: Block, later: Block) -> bool:
    """A list, a table or a quote is one block to an author who writes the comment above it."""
    depth = len(comment.containers)
    if len({*first.containers[depth : depth + 1], *later.containers[depth : depth + 1]}) > 1:
        return False
    return (
        (first.role == later.role == "cell" and comment.role != "cell")
        or (first.listed and later.listed and not comment.listed)
        or (first.quoted and later.quoted and not comment.quoted)
    )
