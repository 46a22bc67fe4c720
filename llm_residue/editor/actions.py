"""What an editor can offer to do about findings."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from lsprotocol.types import CodeActionKind

from llm_residue.editor.buffer import Buffer
from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding, quote
from llm_residue.model.text import Edit
from llm_residue.run.fix.apply import fix_source
from llm_residue.run.fix.silence import suppression_edits

QUICK_FIX = CodeActionKind.QuickFix.value
FIX_ALL = f"{CodeActionKind.SourceFixAll.value}.llm-residue"
MOST_SUPPRESSIONS = 3  # each takes a few checks of the whole text, and a selection can hold many


class Action(NamedTuple):
    title: str
    kind: str
    edits: Sequence[Edit]
    finding: Finding | None = None
    is_preferred: bool = False


def quick_fixes(buffer: Buffer, source: Source, findings: list[Finding]) -> Iterator[Action]:
    for finding in findings:
        if finding.edits:
            title = f"Fix {quote(finding.text, 40)}"
            title += "" if finding.fixable else " (unsafe: read the result)"
            yield Action(title, QUICK_FIX, finding.edits, finding, finding.fixable)

    def check(edited: Source) -> list[Finding]:
        return buffer.findings if edited is source else buffer.check(edited)

    for finding in findings[:MOST_SUPPRESSIONS]:
        if edits := suppression_edits(source, finding, check):
            title = f"Suppress {finding.rule} for {quote(finding.text, 40)}"
            yield Action(title, QUICK_FIX, edits, finding)


def fix_all(buffer: Buffer, source: Source) -> Iterator[Action]:
    """What `check --fix` would do."""
    fixed = fix_source(source, buffer.check, buffer.findings)[0].text
    if fixed != source.text:
        yield Action("Apply all safe llm-residue fixes", FIX_ALL, _line_edits(source.text, fixed))


def _line_edits(text: str, fixed: str) -> list[Edit]:
    """Replacing the whole text would move the cursor and the editor's marks."""
    old, new = text.splitlines(keepends=True), fixed.splitlines(keepends=True)
    starts = [0, *accumulate(map(len, old))]
    return [
        Edit(starts[start], starts[end], "".join(new[first:last]))
        for change, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if change != "equal"
    ]
