"""GitLab's Code Quality report."""

import json
from collections.abc import Sequence

from llm_residue.model.errors import FileError, Notice
from llm_residue.model.finding import printable
from llm_residue.model.paths import display_path
from llm_residue.report.fingerprints import fingerprint, fingerprinted
from llm_residue.report.summary import cell_message, physical_line, write_errors
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def write(result: Result, decision: Decision) -> None:
    issues = [
        {
            "check_name": finding.rule,
            "description": cell_message(finding),
            "severity": _SEVERITIES[finding.severity],
            "fingerprint": name,
            "location": _location(display_path(finding.path), physical_line(finding)),
        }
        for finding, name in fingerprinted(result.findings)
    ]
    kinds: list[tuple[str, str, Sequence[FileError | Notice]]] = [
        ("file-error", "blocker", result.errors),
        ("notice", "info", result.notices),
    ]
    issues += [
        {
            "check_name": name,
            "description": printable(str(error)),
            "severity": severity,
            "fingerprint": fingerprint(str(error)),
            "location": _location(display_path(error.path) if error.path else "", 1),
        }
        for name, severity, errors in kinds
        for error in errors
    ]
    print(json.dumps(issues))
    write_errors(result)


def _location(path: str, line: int) -> dict[str, object]:
    return {"path": path, "lines": {"begin": line}}
