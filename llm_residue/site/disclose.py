"""The text to publish: a note on each labelled page or section, and no prompts."""

import json
from collections.abc import Callable, Iterable
from textwrap import dedent, indent
from typing import Any

from llm_residue.formats.listings import edit_listings, shown_text
from llm_residue.formats.notebook import cells_of, prepend_cell, replace_cells
from llm_residue.formats.notes import html_note
from llm_residue.formats.source import Passage, Source
from llm_residue.formats.table import has_cells
from llm_residue.model.regex import regex
from llm_residue.model.text import BOM
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.rules.labels.marks import find_marks
from llm_residue.site.note import disclosed

_PART = regex(r"llmresiduepart(\d+)x")


def disclose(text: str, format: str, included: bool = False, notes: bool = True) -> str:
    """An `included` file is only a section of the page that readers see."""
    if not has_label_cue(text):
        return text
    if has_cells(format):
        notebook = json.loads(text.removeprefix(BOM))
        return json.dumps(notebook, indent=1) if disclose_cells(notebook, notes) else text
    page = Passage(text, format)
    return disclosed([page], notes, included)[0].get(page, text)


def without_prompts(text: str, format: str) -> str:
    """For a copy of a source that is published beside the pages."""
    return disclose(text, format, notes=False)


def disclose_cells(notebook: dict[str, Any], notes: bool = True) -> bool:
    """Edit a notebook in place, and say whether it changed."""
    texts, note = disclosed([Passage(*cell) for cell in cells_of(notebook)], notes)
    replace_cells(notebook, {passage.cell or 0: text for passage, text in texts.items()})
    if note:
        prepend_cell(notebook, html_note(note), "ai-note")
    return bool(texts or note)


def disclose_assembled(
    page: Passage, saved: str, included: Iterable[Source], line_key: Callable[[str], str]
) -> str:
    """A page with its includes in place. An included file's tag speaks only for that file's lines.

    `saved` is the page's own file. `line_key` gives what including a line leaves unchanged.
    """
    labelled = [file for file in included if has_label_cue(file.text)]
    pages = [file.passages[0] for file in labelled if file.format == page.format]
    text, parts = _set_aside(page, saved, pages, line_key) if pages else (page.text, [])
    for file in labelled:
        text = scrub_excerpts(text, file)
    return _PART.sub(lambda part: parts[int(part[1])], disclose(text, page.format))


def _set_aside(
    page: Passage, saved: str, files: list[Passage], line_key: Callable[[str], str]
) -> tuple[str, list[str]]:
    """The page with a stand-in for each run of lines from these files, and those runs disclosed."""
    lines = page.text.split("\n")
    keys = {text: list(map(line_key, text.text.split("\n"))) for text in (page, *files)}
    marks = [(keys[file], mark.line - 1) for file in files for mark in find_marks(file)]
    parts: list[str] = []
    pieces: list[str] = []
    position = 0
    for mark in find_marks(page):
        line = mark.line - 1
        runs = (_shared_run(keys[page], line, *theirs) for theirs in marks if line >= position)
        run = max(runs, key=len, default=range(0))
        start = max(run.start, position)
        text = "\n".join(lines[start : run.stop])
        if run and text.strip() not in saved:
            margin = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
            parts.append(indent(disclose(dedent(text), page.format, included=True), margin))
            pieces += [*lines[position:start], f"llmresiduepart{len(parts) - 1}x"]
            position = run.stop
    return "\n".join([*pieces, *lines[position:]]), parts


def _shared_run(ours: list[str], line: int, theirs: list[str], their_line: int) -> range:
    """The lines round one of ours that match those round one of theirs."""

    def same(step: int) -> bool:
        mine, other = line + step, their_line + step
        return 0 <= mine < len(ours) and 0 <= other < len(theirs) and ours[mine] == theirs[other]

    back = ahead = 0
    while same(ahead):
        ahead += 1
    while ahead and same(-back - 1):
        back += 1
    return range(line - back, line + ahead)


def scrub_excerpts(page: str, file: Source) -> str:
    """The page shows lines of a source file, perhaps indented or only some of them."""
    if file.has_cells or not has_label_cue(file.text):
        return page
    text = file.passages[0].text
    return replace_lines(page, text, without_prompts(text, file.format))


def replace_lines(page: str, written: str, edited: str) -> str:
    """Make a file's edits wherever the page shows its lines. They must keep the number of lines."""
    if written == edited:
        return page
    pairs = zip(written.split("\n"), edited.split("\n"), strict=True)
    changed = {old.strip(): new.strip() for old, new in pairs if old != new}
    return "\n".join(
        line.replace(line.strip(), changed[line.strip()]) if line.strip() in changed else line
        for line in page.split("\n")
    )


def scrub_listings(html: str, format: str) -> str:
    """Highlighted code keeps its markup, and a line with a prompt gets new text."""
    return edit_listings(html, lambda code: without_prompts(code, format))


def shows_prompt(html: str, file: Source) -> bool:
    shown = shown_text(html)
    return scrub_excerpts(shown, file) != shown
