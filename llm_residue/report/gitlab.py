"""GitLab's Code Quality report."""

import json
from pathlib import Path

from llm_residue.model.finding import printable
from llm_residue.model.paths import display_path
from llm_residue.report.fingerprints import fingerprint, fingerprinted
from llm_residue.report.summary import cell_message, physical_line, remarks, write_remarks
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}
_REMARKS = {"error": ("file-error", "blocker"), "note": ("notice", "info")}


def write(result: Result, decision: Decision) -> None:
    issues = [
        _issue(f.rule, _SEVERITIES[f.severity], cell_message(f), name, f.path, physical_line(f))
        for f, name in fingerprinted(result.findings)
    ]
    for severity, remark in remarks(result):
        text = str(remark)
        issues.append(_issue(*_REMARKS[severity], printable(text), fingerprint(text), remark.path))
    print(json.dumps(issues))
    write_remarks(result)


def _issue(check: str, severity: str, text: str, name: str, path: Path, line: int = 1) -> object:
    return {
        "check_name": check,
        "description": text,
        "severity": severity,
        "fingerprint": name,
        "location": {"path": display_path(path), "lines": {"begin": line}},
    }
