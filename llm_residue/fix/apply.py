"""Apply findings' edits to a source. Every character outside an edit stays as it was saved."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator

from llm_residue.finding import Edit, Finding
from llm_residue.fix.tidy import tidied
from llm_residue.read.notebook_layout import NotebookLayout
from llm_residue.read.source import Source

MAX_PASSES = 20


def fix_source(
    source: Source, check: Callable[[Source], list[Finding]]
) -> tuple[Source, list[Finding]]:
    """Fix until nothing changes, since one fix can uncover the next. Gives what remains too."""
    findings = check(source)
    for _ in range(MAX_PASSES):
        text = _apply(source, findings)
        if text == source.text:
            break
        source = Source(text, source.path, source.format)
        findings = check(source)
    return source, findings


def _apply(source: Source, findings: list[Finding]) -> str:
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
    return _spliced(source.text, file_edits)


def _json_edits(layout: NotebookLayout, cell: int, edits: list[Edit]) -> Iterator[Edit]:
    """A cell's source is a list of strings, and one edit can touch several of them."""
    strings = layout.strings(cell)
    inside: dict[int, list[Edit]] = defaultdict(list)
    for edit in edits:
        text = json.dumps(edit.text, ensure_ascii=False)[1:-1]
        for index in range(layout.string_index(cell, edit.start), len(strings)):
            string = strings[index]
            if string.first >= edit.end:
                break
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


def _spliced(text: str, edits: list[Edit]) -> str:
    pieces = []
    position = 0
    for edit in edits:
        pieces += [text[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, text[position:]])
