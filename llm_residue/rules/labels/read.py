"""The Python API for labels."""

from collections import Counter
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from llm_residue.formats.source import Source
from llm_residue.rules.labels.cue import may_have_labels

if TYPE_CHECKING:
    from llm_residue.rules.labels.marks import Mark


class Section(NamedTuple):
    """The lines are the markers'. The end is None if the section is never closed."""

    cell: int | None
    start_line: int
    end_cell: int | None
    end_line: int | None
    properties: dict[str, object]  # the file's, overridden by its own


class Labels(NamedTuple):
    path: Path
    whole_file: bool
    properties: dict[str, object]
    sections: list[Section]
    lines: int
    lines_by_model: Counter[str]  # labelled lines, markers included; "" for no model


def read_labels(text: str, path: Path | str = "text.md") -> Labels | None:
    """The labels of a text, read as if it were the file `path`. None if it has none."""
    return labels_of(Source(text, Path(path)))


def labels_of(source: Source) -> Labels | None:
    if not may_have_labels(source):
        return None
    from llm_residue.rules.labels.outline import outline_of

    outline = outline_of(source)
    if not outline.tags and not outline.parts:
        return None
    counts = [
        len(passage.line_starts) - 1 - (passage.text[-1:] in ("", "\n"))
        for passage in source.passages
    ]
    lines_before = dict(zip(source.passages, accumulate(counts, initial=0), strict=False))

    def line_in_file(mark: "Mark") -> int:
        return lines_before[mark.passage] + mark.line

    total = sum(counts)
    by_model: Counter[str] = Counter()
    if outline.whole_file_tag:
        by_model[str(outline.properties.get("model", ""))] = total
    sections = []
    starts = [*(line_in_file(part.begin) for part in outline.parts), total + 1]
    for index, (begin, end, properties) in enumerate(outline.parts):
        stop = min(starts[index + 1], line_in_file(end) + 1 if end else total + 1)
        by_model[str(properties.get("model", ""))] += stop - starts[index]
        end_cell, end_line = (end.passage.cell, end.line) if end else (None, None)
        sections.append(Section(begin.passage.cell, begin.line, end_cell, end_line, properties))
    whole_file = bool(outline.whole_file_tag)
    return Labels(source.path, whole_file, outline.properties, sections, total, by_model)
