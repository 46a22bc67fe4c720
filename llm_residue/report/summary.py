"""The words that the reports share."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from llm_residue.model.errors import Notice
from llm_residue.model.finding import Finding, Severity, printable
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def closing(result: Result, decision: Decision) -> str:
    findings = result.findings
    levels = Counter(finding.severity for finding in findings)
    found = ", ".join(counted(count, level) for level, count in sorted(levels.items()))
    fixable = sum(finding.fixable for finding in findings)
    unsafe = sum(bool(finding.edits) for finding in findings) - fixable
    sentences = (
        result.fixed and f"Fixed {counted(result.fixed, 'finding')}.",
        f"Found {found or 'nothing'} in {counted(result.files, 'file')}.",
        fixable and f"--fix would mend {fixable:,}.",
        unsafe and f"--fix --unsafe-fixes would mend {unsafe:,}{' more' * bool(fixable)}.",
        result.baselined and f"The baseline accepts {counted(result.baselined, 'finding')}.",
        result.files
        and result.errors
        and f"Could not read or write {counted(len(result.errors), 'file')}.",
        decision.would_fail and not decision.failed and "Report mode: this run would have failed.",
    )
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str))


def remarks(result: Result) -> Iterator[tuple[Severity, Notice]]:
    """What a run has to say of whole files: its errors, then its notices."""
    yield from (("error", Notice(error.path or Path(), error.message)) for error in result.errors)
    yield from (("note", notice) for notice in result.notices)


def write_remarks(result: Result) -> None:
    sys.stdout.flush()  # so that a log of both streams keeps their order
    for severity, remark in remarks(result):
        write_stderr(remark, severity)


def write_stderr(message: object, severity: Severity = "error") -> None:
    try:
        print(f"{severity}: {printable(str(message))}", file=sys.stderr)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Python would otherwise try the broken stream again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def physical_line(finding: Finding) -> int:
    """The line of the file, which in a notebook is not the line of the cell."""
    return finding.file_line or finding.line or 1


def cell_message(finding: Finding) -> str:
    """For a format that has no field for a notebook's cell."""
    place = f"cell_{finding.cell}:{finding.line}:{finding.column}: " if finding.cell else ""
    return place + finding.message
