"""The one pass-or-fail decision."""

from collections.abc import Iterable
from typing import NamedTuple

from llm_residue.model.finding import Finding, Severity
from llm_residue.model.settings import Mode


class Decision(NamedTuple):
    failed: bool
    would_fail: bool  # in report mode: what enforce would have decided


def fails(severity: Severity, mode: Mode, strict: bool) -> bool:
    """Whether one finding fails the run. `strict` is `--strict`, or Sphinx's `-W`."""
    if mode == "report" or severity == "note":
        return False
    return strict or (mode == "enforce" and severity == "error")


def decide(findings: Iterable[Finding], mode: Mode, strict: bool) -> Decision:
    severities = {finding.severity for finding in findings}
    counted: Mode = "enforce" if mode == "report" else mode
    return Decision(
        failed=any(fails(severity, mode, strict) for severity in severities),
        would_fail=any(fails(severity, counted, strict) for severity in severities),
    )
