"""The words that the reports share."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from llm_residue.model.errors import Notice
from llm_residue.model.finding import Finding, printable
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rule_counts(findings: list[Finding]) -> Iterator[str]:
    fixable = Counter(finding.rule for finding in findings if finding.fixable)
    for rule, count in Counter(finding.rule for finding in findings).most_common():
        yield f"{count:>7,}  {rule}" + (f" ({fixable[rule]:,} fixable)" if fixable[rule] else "")


def closing(result: Result, decision: Decision) -> str:
    findings = result.findings
    levels = Counter(finding.severity for finding in findings)
    found = ", ".join(counted(count, level) for level, count in sorted(levels.items()))
    fixable = sum(finding.fixable for finding in findings)
    sentences = (
        result.fixed and f"Fixed {counted(result.fixed, 'finding')}.",
        f"Found {found or 'nothing'} in {counted(result.files, 'file')}.",
        fixable and f"--fix would mend {fixable:,}.",
        result.baselined and f"The baseline accepts {counted(result.baselined, 'finding')}.",
        result.files
        and result.errors
        and f"Could not read or write {counted(len(result.errors), 'file')}.",
        decision.would_fail and not decision.failed and "Report mode: this run would have failed.",
    )
    return " ".join(sentence for sentence in sentences if isinstance(sentence, str))


def write_errors(result: Result) -> None:
    sys.stdout.flush()  # so that a log of both streams keeps their order
    for error in result.errors:
        print(f"error: {printable(str(error))}", file=sys.stderr)
    write_notices(result.notices)


def write_notices(notices: Iterable[Notice]) -> None:
    for notice in notices:
        print(f"note: {printable(str(notice))}", file=sys.stderr)


def physical_line(finding: Finding) -> int:
    """The line of the file, which in a notebook is not the line of the cell."""
    return finding.file_line or finding.line or 1


def cell_message(finding: Finding) -> str:
    """For a format that has no field for a notebook's cell."""
    place = f"cell_{finding.cell}:{finding.line}:{finding.column}: " if finding.cell else ""
    return place + finding.message
