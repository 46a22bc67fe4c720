"""Read the comments of source code. Strings and heredocs are code."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from llm_residue.formats import python
from llm_residue.formats.comments import LINE_MARGIN, OPENS_CODE_COMMENT, Comment
from llm_residue.formats.document import Document, Rereading
from llm_residue.formats.restarts import yaml_restarts
from llm_residue.model.block import Block, Region, Role
from llm_residue.model.text import Span

_FENCES = ("```", "~~~")
_LONGEST_CODE = 500_000  # characters between two comments that are read again whole
_REACH = 2_000  # characters round an edit that are read in place of more


class Program(Document):
    reads_in_linear_time = True
    _comment_opener = OPENS_CODE_COMMENT

    def _part_starts(self) -> Sequence[int]:
        return yaml_restarts(self.text) if self.language == "yaml" else (0,)

    def _parse(self, start: int, end: int) -> Iterator[Block]:
        for first, last in self._comments_round(start):
            if self.text[start:first].strip():
                yield Block("code", start, first)
            yield from _paragraphs(self.text, first, last)
            start = last
        if self.text[start:end].strip():
            yield Block("code", start, end)

    def comments_near(self, offsets: Iterable[int]) -> Iterator[Comment]:
        parts = sorted({self._part_at(offset) for offset in offsets})
        return (
            Comment(*span) for part in parts for span in self._comments_round(self._bounds[part])
        )

    def comment_at(self, offset: int) -> Span | None:
        comments = self._comments_round(offset)
        return next((span for span in comments if span[0] <= offset < span[1]), None)

    def holds_reference(self, start: int, end: int) -> bool:
        """Of a file in parts, which is a long one of data, only the span's part is searched."""
        if len(self._bounds) == 2:
            return super().holds_reference(start, end)
        first, last = self._bounds[self._part_at(start)], self._bounds[self._part_at(end) + 1]
        part = Document(self.text[first:last], self.format)
        return part.holds_reference(start - first, end - first)

    def surroundings(self, start: int, end: int, moves_lines: bool) -> Span:
        """Lexing is slow, so only the span's comments, or those on each side of it, are read."""
        comments = self._comments_round(start)
        first, last = (bisect_right(comments, (edge, end + 1)) - 1 for edge in (start, end))
        top = self._bounds[self._part_at(start)] if first < 0 else self._lead_in(comments[first][0])
        if first >= 0 and start < comments[first][1]:
            return top, max(end, comments[last][1]) + 1
        bottom = self._bounds[self._part_at(end) + 1]
        if self.language == "yaml":  # what a line is depends on the indents above it
            top = self._bounds[self._part_at(start)]
        elif last + 1 < len(comments):
            bottom = comments[last + 1][1] + 1
        if bottom - top <= _LONGEST_CODE:
            return top, bottom
        # Start after a quote, so that the span is read as code even if it is in a string. That is
        # the stricter test, since only in code can an edit make `//` or the like.
        near = max(start - _REACH, 0)
        quote = max(self.text.rfind(quote, near, start) for quote in "\"'`")
        return max(near, quote + 1), end + _REACH

    def _lead_in(self, comment: int) -> int:
        """Where the spaces before a comment start. Any code further back may be in a string."""
        near = max(comment - _REACH, 0)
        return near + len(self.text[near:comment].rstrip(" \t"))

    def reread(self, text: str) -> Rereading:
        """All the code, and all the comments. A line of code follows, which no comment may take."""
        text = f"{'<?php' * (self.language == 'php')}\n{text.rstrip()}\nx"
        code: list[str] = []
        comments: list[str] = []
        position = 0
        for start, end in comment_spans(text, self.language):
            code.append(text[position:start])
            comments += (LINE_MARGIN.sub(r"<\g<0>>", n, 1) for n in text[start:end].split("\n"))
            position = end
        texts = "\n".join([*code, text[position:]]), "\n".join(comments)
        return Rereading([(Block("comment", 0, 0), text) for text in texts])

    @property
    def language(self) -> str:
        return self.format.removeprefix("code:")

    def _comments_round(self, offset: int) -> list[Span]:
        """Those of the part that holds an offset."""
        part = self._part_at(offset)
        if part not in self._comments:
            start, end = self._bounds[part : part + 2]
            spans = comment_spans(self.text[start:end], self.language)
            self._comments[part] = [(start + first, start + last) for first, last in spans]
        return self._comments[part]

    @cached_property
    def _comments(self) -> dict[int, list[Span]]:
        return {}


def comment_spans(text: str, language: str) -> Iterator[Span]:
    """Each comment, with its markers. Comments on adjacent lines of their own join as one."""
    start = end = 0
    alone = False
    for first, last in _comment_tokens(text, language):
        gap = text[end:first]
        if not end or gap.strip() or gap.count("\n") > alone:
            if end:
                yield start, end
            start, alone = first, not gap.rpartition("\n")[2].strip()
        end = last
    if end:
        yield start, end


def comment_form(language: str) -> str:
    """The first usual way to write a comment that the language's lexer takes for one."""
    opening = "<?php\n" * (language == "php")
    for form in ("// …", "# …", "-- …", "% …", "; …"):
        line = opening + form.replace("…", "a b")
        if list(comment_spans(line, language)) == [(len(opening), len(line))]:
            return form
    return "/* … */"


def _comment_tokens(text: str, language: str) -> Iterator[Span]:
    if language in ("python", "python3", "py"):  # we find its strings anyway, and far faster
        return python.comments(text)
    from llm_residue.formats.lexing import lexed_comments

    return lexed_comments(text, language)


def _paragraphs(text: str, start: int, end: int) -> Iterator[Block]:
    """Split a comment at its empty lines, and set its examples apart as code."""
    current: Block | None = None
    fenced = example = is_suppression = False
    for line in text[start:end].split("\n"):
        leader = LINE_MARGIN.match(line)
        content = line[leader.end() if leader else 0 :].removesuffix("*/").strip()
        if content.startswith("@"):
            example = content.startswith("@example")
        is_fence = content.startswith(_FENCES)
        role: Role = "code" if fenced or is_fence or example else "comment"
        fenced ^= is_fence
        # A suppression is no part of the paragraph that it stands beside.
        follows_suppression, is_suppression = is_suppression, content.startswith("llm-residue:")
        if current and (
            not content or role != current.role or is_suppression or follows_suppression
        ):
            yield current
            current = None
        if content:
            first = current.start if current else start
            inline = _regions if role == "comment" else None
            current = Block(role, first, start + len(line), inline=inline)
        start += len(line) + 1
    if current:
        yield current


def _regions(text: str) -> list[Region]:
    if "`" not in text and "<code" not in text:
        return []
    from llm_residue.formats.markdown_inline import markdown_regions

    return markdown_regions(text)
