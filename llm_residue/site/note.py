"""Which notes a labelled text gets, what they say, and the edits that take out its prompts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from llm_residue.formats.notes import blanked, notes_in
from llm_residue.formats.source import Passage
from llm_residue.model.finding import printable
from llm_residue.model.text import Edit, MappedText, Span
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.rules.labels.marks import find_marks
from llm_residue.rules.labels.outline import Outline


def disclosed(
    passages: list[Passage], notes: bool, included: bool = False
) -> tuple[dict[Passage, str], str]:
    """The new text of each passage that changes, and the page's note if none could hold it."""
    outline = Outline(passages)
    edits: dict[Passage, list[Edit]] = defaultdict(list)
    prompts = {(mark.passage, span) for mark in outline.marks for span in mark.prompts}
    for passage in passages:
        prompts.update((passage, span) for span in _in_docstrings(passage))
        if passage.cell and passage.format == "markdown":
            prompts.update((passage, span) for span in _in_converted_cell(passage))
    for passage, (start, end) in prompts:
        if start < end:
            edits[passage].append(blanked(passage, start, end))
    left_over = _add_notes(outline, passages, included, edits) if notes else ""
    texts = {
        passage: MappedText(passage.text, sorted(found, key=lambda edit: edit.start)).text
        for passage, found in edits.items()
    }
    return texts, left_over


def _in_docstrings(passage: Passage) -> Iterator[Span]:
    """A build that renders a docstring reads its labels, so no listing may show a prompt."""
    is_labelled_code = passage.is_program and has_label_cue(passage.text)
    for inner in passage.embedded if is_labelled_code else ():
        for format in ("markdown", "rst") if inner.format == "docstring" else ():
            for mark in find_marks(Passage(inner.text, format)):
                yield from (inner.lifted(*span)[1:] for span in mark.prompts)


def _in_converted_cell(cell: Passage) -> Iterator[Span]:
    """sphinx-gallery turns an example's reST into Markdown, and its comments into text."""
    for mark in find_marks(Passage(cell.text, "rst")):
        if cell.document.zone_at(mark.span[0]) != "code":
            yield from mark.prompts


def _add_notes(
    outline: Outline, passages: list[Passage], included: bool, edits: dict[Passage, list[Edit]]
) -> str:
    writer = cache(notes_in)
    unnoted = [outline.properties] if outline.tags and not outline.parts else []
    for mark, _, properties in outline.parts:
        if (notes := writer(mark.passage)) and notes.can_stand_at(mark.span[0]):
            note = _note("This section was", [properties])
            edits[mark.passage].append(notes.at_comment(*mark.comments, note))
        else:
            unnoted.append(properties)
    if not unnoted:
        return ""
    whole = "This section was" if included else "This page was"
    note = _note(whole if outline.whole_file_tag else "Parts of this page were", unnoted)
    if not (notes := next(filter(None, map(writer, passages)), None)):
        return note
    edits[notes.page] += notes.at_top(note, outline.tags[0].comments if outline.tags else None)
    return ""


def _note(scope: str, labels: Iterable[Mapping[str, object]]) -> str:
    """Only the model and the date are ever shown."""
    details = (
        ", ".join(str(label[key]) for key in ("model", "date") if label.get(key))
        for label in labels
    )
    shown = printable(" ".join("; ".join(dict.fromkeys(filter(None, details))).split()))
    return f"{scope} written by AI{f' ({shown})' if shown else ''}."
