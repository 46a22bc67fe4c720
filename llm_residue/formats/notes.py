"""Write a note for readers into a page, and keep the page's line numbers where that can be."""

from typing import Literal

from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Span

# The colour is the theme's own, so the contrast holds in light and dark themes.
_STYLE = "display:block;margin:1em 0;padding:.2em .7em;border-left:3px solid #888;font-size:.85em"
# Markdown, maths and templates are still to run over the note, so HTML's own escapes are too few.
_ACTIVE_IN_HTML = regex(r"[^\w ,.()-]|_|(?<=[.-])[.-]")
_ACTIVE_IN_RST = regex(r"[\\*`_|:@\[]")
# Sphinx reads fields such as `:orphan:` as metadata only if no note comes before them.
_RST_METADATA = regex(
    r"(?>[ \t]*\n|\.\.(?! [\w:-]+::)(?: .*)?\n(?>[ \t]*\n|[ \t].*\n)*+)*+"
    r"(?::[^:\n]+:(?: .*)?(?:\n|\Z)(?>[ \t]*\n|[ \t].*\n)*+)+"
)
_BLANK_LINE = regex(r"\n[ \t]*(?=\n)")
_ALONE = "<!-- -->"  # CommonMark ends an HTML block with its line only if a comment starts it


class Notes:
    """In Markdown, a note is HTML."""

    def __init__(self, page: Passage) -> None:
        self.page = page
        self.text = page.text
        self.body_start = 0

    def can_stand_at(self, offset: int) -> bool:
        """Not in a page's metadata, nor in a reST table's cell."""
        block = self.page.document.block_at(offset)
        return offset >= self.body_start and block.role != "metadata" and not block.rigid

    def at_comment(self, start: int, end: int, note: str) -> Edit:
        # Only a comment at the margin, alone on its lines, is outside a paragraph in every parser.
        line_start, line_end = self.page.line_span(start)[0], self.page.line_span(end)[1]
        is_block = start == line_start and not self.text[end:line_end].strip()
        html = html_note(note, "div" if is_block else "span")
        if self.text.endswith("-->", start, end):
            return Edit(end, end, html)
        return Edit(start, end, _ALONE + html + self._line_ends(start, end))

    def at_top(self, note: str, spare_comment: Span | None) -> list[Edit]:
        """Under the title, or else before the first text. The comment may give up its lines."""
        start, end = self._title()
        html = _ALONE + html_note(note)
        if start == end:
            starts_line = self.text[start - 1 : start] in "\n"
            return [Edit(start, start, f"{html}\n" if starts_line else f"\n{html}")]
        blank = _BLANK_LINE.match(self.text, end)
        return [Edit(end, blank.end() if blank else end, f"\n{html}")]

    def _title(self) -> Span:
        """Without a title, the empty span where the page's text starts."""
        blocks = [block for block in self.page.document.blocks() if block.role != "metadata"]
        headings = (b for b in blocks if b.role == "heading" and not (b.quoted or b.listed))
        if (title := next(headings, None)) and title.is_title and not title.parent:
            return title.start, self.page.line_span(title.end)[1]
        first = self.page.line_span(blocks[0].start)[0] if blocks else len(self.text)
        return max(first, self.body_start), max(first, self.body_start)

    def _line_ends(self, start: int, end: int) -> str:
        return "\n" * self.text.count("\n", start, end)


class _RstNotes(Notes):
    def __init__(self, page: Passage) -> None:
        super().__init__(page)
        if fields := _RST_METADATA.match(page.text):
            self.body_start = fields.end()

    def at_comment(self, start: int, end: int, note: str) -> Edit:
        return Edit(start, end, _rst_note(note) + self._line_ends(start, end))

    def at_top(self, note: str, spare_comment: Span | None) -> list[Edit]:
        start, end = self._title()
        if start == end:
            return [Edit(start, start, f"\n{_rst_note(note)}\n\n")]
        gap = "" if _BLANK_LINE.match(self.text, end) else "\n"
        edits = [Edit(end, end, f"\n\n{_rst_note(note)}{gap}")]
        first, last = spare_comment or (start, start)
        if last < start and (blank := _BLANK_LINE.match(self.text, last)):
            edits.append(Edit(first, blank.end() + 1, self._line_ends(first, last)))
        return edits


def notes_in(passage: Passage) -> Notes | None:
    """None for a format that cannot show a note."""
    writer = {"markdown": Notes, "rst": _RstNotes}.get(passage.format)
    return writer(passage) if writer else None


def blanked(passage: Passage, start: int, end: int) -> Edit:
    """The filler keeps a comment's lines from going blank, and a reST table's width."""
    return Edit(start, end, "…".ljust(end - start if passage.format == "rst" else 1))


def html_note(text: str, element: Literal["div", "span"] = "div") -> str:
    escaped = _ACTIVE_IN_HTML.sub(lambda char: f"&#{ord(char[0])};", text)
    attributes = f'class="ai-note" role="note" aria-label="AI disclosure" style="{_STYLE}"'
    return f"<{element} {attributes}>{escaped}</{element}>"


def _rst_note(text: str) -> str:
    """Raw HTML would take three lines, and only the HTML builders would show it."""
    return ".. note:: " + _ACTIVE_IN_RST.sub(r"\\\g<0>", text)
