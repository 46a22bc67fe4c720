"""The edits that suppress one finding, proved by checking the result."""

from collections.abc import Callable, Iterable

from llm_residue.formats.source import Source
from llm_residue.formats.suppression import placements
from llm_residue.model.finding import Finding
from llm_residue.model.text import Edit, MappedText

Place = tuple[int | None, int, str]  # cell, offset and rule


def suppression_edits(
    source: Source, finding: Finding, check: Callable[[Source], list[Finding]]
) -> tuple[Edit, ...]:
    """Edits to the file as it is saved, in order. Empty if no comment can hide the finding.

    They bring no new finding, and hide as few others as any comment would. `check` must give all
    of a source's findings, this one among them, with no baseline applied.
    """
    passage, span = source.place_of(finding)
    others = _places(source, check(source)) - {(finding.cell, span[0], finding.rule)}
    best: tuple[Edit, ...] = ()
    most_kept = -1
    for plan in placements(passage, span, finding.rule):
        edits = source.saved_edits(passage, plan)
        edited = source.edited(edits)
        back = MappedText(passage.text, plan).source_offset
        kept = {
            (cell, back(offset) if cell == finding.cell else offset, rule)
            for cell, offset, rule in _places(edited, check(edited))
        }
        if kept == others:
            return edits
        if kept < others and len(kept) > most_kept:
            best, most_kept = edits, len(kept)
    return best


def _places(source: Source, findings: Iterable[Finding]) -> set[Place]:
    return {(f.cell, source.place_of(f)[1][0], f.rule) for f in findings}
