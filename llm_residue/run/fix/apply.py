"""Apply findings' edits to a source. Every character outside an edit stays as it was saved."""

from bisect import bisect_left, insort
from collections.abc import Callable

from llm_residue.formats.source import Source
from llm_residue.model.errors import FileError
from llm_residue.model.finding import Finding
from llm_residue.model.text import Edit

MAX_PASSES = 20


def fix_source(
    source: Source,
    check: Callable[[Source], list[Finding]],
    findings: list[Finding] | None = None,
    unsafe: bool = False,
) -> tuple[Source, list[Finding]]:
    """Fix until nothing changes, since one fix can uncover the next. Gives what remains too.

    Pass the source's `findings` if they are already known.
    """
    findings = check(source) if findings is None else findings
    for _ in range(MAX_PASSES + 1):
        edits = compatible_edits(findings, unsafe)
        if not edits or _texts(edited := source.edited(edits)) == _texts(source):
            return source, findings
        source = edited
        findings = check(source)
    message = f"nests residue more than {MAX_PASSES} deep, so it was left as it is."
    raise FileError(message, source.path)


def _texts(source: Source) -> list[str]:
    return [passage.saved for passage in source.passages]


def compatible_edits(findings: list[Finding], unsafe: bool) -> list[Edit]:
    """Findings may share edits. One that reaches into another's waits for the next pass."""
    edits: list[Edit] = []
    for own in sorted({finding.edits for finding in findings if finding.can_mend(unsafe)}):
        if all(_overlapped(edits, edit) in (None, edit) for edit in own):
            for edit in own:
                if not _overlapped(edits, edit):
                    insort(edits, edit)
    return edits


def _overlapped(edits: list[Edit], edit: Edit) -> Edit | None:
    index = bisect_left(edits, (max(edit.end, edit.start + 1),))
    last = edits[index - 1] if index else None
    return last if last and (last.end > edit.start or last.start == edit.start) else None
