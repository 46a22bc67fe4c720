"""Apply findings' edits to a source. Every character outside an edit stays as it was saved."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator

from llm_residue.formats.notebook_layout import NotebookLayout
from llm_residue.formats.source import Source
from llm_residue.model.errors import FileError
from llm_residue.model.finding import Edit, Finding
from llm_residue.run.fix.tidy import spliced, tidied

MAX_PASSES = 20


def fix_source(
    source: Source, check: Callable[[Source], list[Finding]], findings: list[Finding] | None = None
) -> tuple[Source, list[Finding]]:
    """Fix until nothing changes, since one fix can uncover the next. Gives what remains too.

    Pass the source's `findings` if they are already known.
    """
    findings = check(source) if findings is None else findings
    for _ in range(MAX_PASSES + 1):
        text = apply_edits(source, findings)
        if text == source.text:
            return source, findings
        source = Source(text, source.path, source.format)
        findings = check(source)
    message = f"nests residue more than {MAX_PASSES} deep, so it was left as it is."
    raise FileError(message, source.path)


def apply_edits(source: Source, findings: list[Finding]) -> str:
    by_cell: dict[int | None, list[Edit]] = defaultdict(list)
    for finding in findings:
        edits = by_cell[finding.cell]
        # A finding that reaches into an earlier one waits for the next pass.
        if finding.edits and (not edits or edits[-1].end <= finding.edits[0].start):
            edits += finding.edits
    file_edits: list[Edit] = []
    for passage in source.passages:
        saved = [
            Edit(passage.saved_offset(edit.start), passage.saved_offset(edit.end), edit.text)
            for edit in tidied(passage, by_cell[passage.cell])
        ]
        if saved and passage.cell:
            file_edits += _json_edits(source.layout, passage.cell, saved)
        else:
            file_edits += saved
    return spliced(source.text, file_edits)


def _json_edits(layout: NotebookLayout, cell: int, edits: list[Edit]) -> Iterator[Edit]:
    """A cell's source is a list of strings, and one edit can touch several of them."""
    strings = layout.strings(cell)
    inside: dict[int, list[Edit]] = defaultdict(list)
    for edit in edits:
        escaped = layout.text.isascii() or not edit.text.isprintable()
        text = json.dumps(edit.text, ensure_ascii=escaped)[1:-1]
        first = layout.string_index(cell, edit.start)
        for index in range(first, max(first, layout.string_index(cell, edit.end - 1)) + 1):
            string = strings[index]
            start = layout.file_offset(string, max(edit.start, string.first))
            end = layout.file_offset(string, min(edit.end, string.last))
            inside[index].append(Edit(start, end, text))
            text = ""
    emptied = {
        index
        for index, cuts in inside.items()
        if sum(cut.end - cut.start for cut in cuts) == strings[index].end - strings[index].start
        and not any(cut.text for cut in cuts)
    }
    first_kept = next((i for i in range(len(strings)) if i not in emptied), len(strings) - 1)
    for index, cuts in inside.items():
        # An emptied string goes with its quotes and one comma.
        if index not in emptied or index == first_kept:
            yield from cuts
        elif index < first_kept:
            yield Edit(strings[index].start, strings[index + 1].start)
        else:
            yield Edit(strings[index - 1].end + 1, strings[index].end + 1)
