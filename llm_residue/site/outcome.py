"""From a whole site's findings to the lines that a build logs, and whether it fails."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from llm_residue.model.errors import FileError, Notice
from llm_residue.model.finding import Finding, printable
from llm_residue.model.paths import display_path
from llm_residue.model.settings import Settings
from llm_residue.run.decide import decide, fails

if TYPE_CHECKING:
    from llm_residue.run.baseline import Baseline

WRITE_BASELINE = "LLM_RESIDUE_WRITE_BASELINE"
UNREADABLE = "unreadable"
NOTICE = "notice"


class Line(NamedTuple):
    finding: Finding
    is_warning: bool  # otherwise information, which no strict build counts


class Outcome(NamedTuple):
    lines: list[Line]
    failed: bool
    summary: str


def unreadable(error: FileError, page: Path) -> Finding:
    """A page that could not be checked must not pass as clean."""
    path = error.path or page
    return Finding(path, None, None, None, None, None, UNREADABLE, "error", "", error.message)


def noticed(notice: Notice) -> Finding:
    """Hosts keep and log findings, so a notice travels as one that nothing counts."""
    return Finding(notice.path, None, None, None, None, None, NOTICE, "note", "", notice.message)


def conclude(
    findings: Iterable[Finding],
    settings: Settings,
    builder: tuple[str, Path],
    pages: Path,
    strict: bool,
    covers: Callable[[Path], bool] = lambda path: True,
    unchecked: str | None = None,
) -> Outcome:
    """`builder` is the host's name and its config file, and `covers` tells the files it has read.

    `pages` is the folder of the site's sources.

    `unchecked` is a rule whose findings this build cannot confirm. They are not reported, and
    the baseline neither gains nor loses them.
    """
    merged = _merged(findings)
    notices = [finding for finding in merged if finding.rule == NOTICE]
    merged = [finding for finding in merged if finding.rule != NOTICE]
    found = [finding for finding in merged if finding.rule != unchecked]
    summary = ""
    # Several sites can share one baseline, and none may prune another's entries.
    writer = f"{builder[0]}:{display_path(builder[1], settings.baseline.parent)}"
    if os.environ.get(WRITE_BASELINE, "") not in ("", "0"):
        from llm_residue.run.baseline import Baseline

        baseline = Baseline(settings.baseline)
        doubtful = set(baseline.new_findings([f for f in merged if f.rule == unchecked]))
        accepted = [f for f in merged if f.rule != UNREADABLE and f not in doubtful]
        baseline.write(accepted, writer, covers)
        found = [finding for finding in found if finding.rule == UNREADABLE]
        summary = f"Recorded {_count(accepted)} in {printable(display_path(settings.baseline))}."
    elif os.path.exists(settings.baseline):
        from llm_residue.run.baseline import Baseline

        baseline = Baseline(settings.baseline)
        found = baseline.new_findings(found)
        stale = baseline.stale(covers, writer, f"Build with {WRITE_BASELINE}=1", unchecked)
        notices += map(noticed, stale + _stale_for_check(baseline, pages))
    decision = decide(found, settings.mode, strict)
    if decision.failed:
        summary = f"{_count(found)} failed the build."
    elif decision.would_fail:
        summary = f'{_count(found)} would have failed the build, but the mode is "report".'
    lines = [Line(f, fails(f.severity, settings.mode, strict=True)) for f in found + notices]
    return Outcome(lines, decision.failed, summary)


def _stale_for_check(baseline: "Baseline", pages: Path) -> list[Notice]:
    """A build can read a page otherwise than `check` does, so `check` judges its own entries."""
    from llm_residue.run.baseline import COMMAND
    from llm_residue.run.files import check_paths

    doubtful = {Path(os.path.abspath(path)) for path, _ in baseline.unused(COMMAND)}
    notices = check_paths(path for path in doubtful if path.is_relative_to(pages)).notices
    return [notice for notice in notices if notice.path == baseline.file]


def _merged(findings: Iterable[Finding]) -> list[Finding]:
    """Text that several pages publish is reported once, where it was written."""
    merged: dict[tuple[str, int, int, int, str, str], Finding] = {}
    for finding in findings:
        position = (finding.cell or 0, finding.line or 0, finding.column or 0)
        wording = "" if finding.line else finding.before + finding.text + finding.after
        key = (os.path.realpath(finding.path), *position, finding.rule, wording)
        merged.setdefault(key, finding)
    return [merged[key] for key in sorted(merged)]


def _count(findings: list[Finding]) -> str:
    return f"{len(findings)} finding{'' if len(findings) == 1 else 's'}"
