"""The text to publish: a note on each labelled page or section, and no prompts.

A section's note takes no line of its own, so that the host's messages keep their line numbers.
"""

import json
import re
from collections import defaultdict
from typing import Any

from llm_residue.formats.notebook import cell_passages
from llm_residue.formats.source import Passage
from llm_residue.model.text import BOM, Edit, MappedText
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.rules.labels.marks import Mark
from llm_residue.rules.labels.outline import Outline
from llm_residue.site.note import html_note, note_text, rst_note

# Sphinx reads fields such as `:orphan:` as metadata only if no note comes before them.
_RST_METADATA = re.compile(
    r"(?:[ \t]*\n|\.\.(?! [\w:-]+::)(?: .*)?\n(?:[ \t]*\n|[ \t].*\n)*+)*+"
    r"(?::[^:\n]+:(?: .*)?(?:\n|\Z)(?:[ \t]*\n|[ \t].*\n)*+)+"
)
_BLANK_LINE = re.compile(r"\n[ \t]*(?=\n)")


def disclose(text: str, format: str, included: bool = False) -> str:
    """`format` is "markdown", which covers MyST, "rst", or "notebook" for a notebook's JSON.

    An `included` file is only a section of the page that readers see.
    """
    return _published(text, format, notes=True, included=included)


def without_prompts(text: str, format: str) -> str:
    """For a copy of a source, in any format, that is published beside the pages."""
    return _published(text, format, notes=False)


def disclose_cells(notebook: dict[str, Any], notes: bool = True) -> bool:
    """Edit a notebook in place, and say whether it changed."""
    passages = cell_passages(notebook)
    outline = Outline(passages)
    sheets = notebook.get("worksheets", [notebook])
    cells = [cell for sheet in sheets for cell in sheet["cells"]]
    pages = [passage for passage in passages if passage.format == "markdown"]
    edited = _edited(outline, pages[0] if pages else None, notes)
    for passage, text in edited.items():
        cell = cells[(passage.cell or 0) - 1]
        cell["input" if "input" in cell else "source"] = text
    if notes and not pages and (note := _page_note(outline)):
        # The cells' own class, since nbformat's are read by attribute.
        new = type(cells[0])(cell_type="markdown", metadata={}, source=html_note(note))
        sheets[0]["cells"].insert(0, new)
        if "id" in cells[0]:
            new["id"] = "ai-note"
        return True
    return bool(edited)


def _published(text: str, format: str, notes: bool, included: bool = False) -> str:
    if not has_label_cue(text):
        return text
    if format == "notebook":
        notebook = json.loads(text.removeprefix(BOM))
        return json.dumps(notebook, indent=1) if disclose_cells(notebook, notes) else text
    page = Passage(text, format)
    return _edited(Outline([page]), page, notes, included).get(page, text)


def _edited(
    outline: Outline, page: Passage | None, notes: bool, included: bool = False
) -> dict[Passage, str]:
    edits: dict[Passage, list[Edit]] = defaultdict(list)
    for mark in outline.marks:
        for start, end in mark.prompts:
            # The filler keeps a comment's lines from going blank, and a reST table's width.
            width = end - start if mark.passage.format == "rst" else 1
            if start < end:
                edits[mark.passage].append(Edit(start, end, "…".ljust(width)))
    if notes:
        for part in outline.parts:
            if _can_hold_note(part.begin):
                note = note_text("This section was", [part.properties])
                edits[part.begin.passage].append(_at_marker(part.begin, note))
        if page and (note := _page_note(outline, included)):
            edits[page] += _at_top(page, note, outline.tags)
    return {
        passage: MappedText(passage.text, sorted(found, key=lambda edit: edit.start)).text
        for passage, found in edits.items()
    }


def _page_note(outline: Outline, included: bool = False) -> str:
    if outline.whole_file_tag:
        return note_text("This section was" if included else "This page was", [outline.properties])
    labels = [part.properties for part in outline.parts if not _can_hold_note(part.begin)]
    if outline.tags and not outline.parts:
        labels = [outline.properties]
    return note_text("Parts of this page were", labels) if labels else ""


def _can_hold_note(mark: Mark) -> bool:
    """Code, a page's metadata and a reST table's cell cannot."""
    if mark.passage.format.startswith("code:") or mark.span[0] < _metadata_end(mark.passage):
        return False
    block = mark.passage.document.block_at(mark.span[0])
    return block.role != "metadata" and not block.rigid


def _metadata_end(page: Passage) -> int:
    fields = _RST_METADATA.match(page.text) if page.format == "rst" else None
    return fields.end() if fields else 0


def _at_marker(mark: Mark, note: str) -> Edit:
    text = mark.passage.text
    start, end = mark.comments
    line_ends = "\n" * text.count("\n", start, end)
    if mark.passage.format == "rst":
        return Edit(start, end, rst_note(note) + line_ends)
    # Only a comment at the margin, alone on its lines, is outside a paragraph in every parser.
    line_start, line_end = mark.passage.line_span(start)[0], mark.passage.line_span(end)[1]
    is_block = start == line_start and not text[end:line_end].strip()
    html = html_note(note, "div" if is_block else "span")
    if text.endswith("-->", start, end):
        return Edit(end, end, html)
    return Edit(start, end, _after_comment(html) + line_ends)


def _at_top(page: Passage, note: str, tags: list[Mark]) -> list[Edit]:
    """Under the title, or else before the first text."""
    start, end = _title(page)
    if page.format != "rst":
        html = _after_comment(html_note(note))
        if start == end:
            return [
                Edit(
                    start,
                    start,
                    f"{html}\n" if page.text[start - 1 : start] in "\n" else f"\n{html}",
                )
            ]
        blank = _BLANK_LINE.match(page.text, end)
        return [Edit(end, blank.end() if blank else end, f"\n{html}")]
    if start == end:
        return [Edit(start, start, f"\n{rst_note(note)}\n\n")]
    edits = [
        Edit(end, end, f"\n\n{rst_note(note)}" + "\n" * (not _BLANK_LINE.match(page.text, end)))
    ]
    # A tag above the title gives up two lines to the note.
    if tags and tags[0].comments[1] < start:
        first, last = tags[0].comments
        if blank := _BLANK_LINE.match(page.text, last):
            edits.append(Edit(first, blank.end() + 1, "\n" * page.text.count("\n", first, last)))
    return edits


def _title(page: Passage) -> tuple[int, int]:
    """The span of the page's title. Without one, the empty span where its text starts."""
    document = page.document
    blocks = [block for block in document.blocks() if block.role != "metadata"]
    top = (block for block in blocks if not (block.quoted or block.listed))
    title = next((block for block in top if block.role == "heading"), None)
    first = page.line_span(blocks[0].start)[0] if blocks else len(page.text)
    if not title or not title.is_title or title.parent:
        first = max(first, _metadata_end(page))
        return first, first
    return title.start, page.line_span(title.end)[1]


def _after_comment(html: str) -> str:
    """CommonMark ends an HTML block with the line only if the block starts with a comment."""
    return f"<!-- -->{html}"
