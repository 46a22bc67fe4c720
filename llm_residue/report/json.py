"""One JSON object, for programs."""

import json

from llm_residue.model.errors import FileError, Notice
from llm_residue.model.finding import Finding
from llm_residue.model.paths import display_path
from llm_residue.report.edits import shown_edits
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result

_FIELDS = (
    "cell",
    "line",
    "column",
    "end_line",
    "end_column",
    "rule",
    "form",
    "severity",
    "text",
    "message",
)


def write(result: Result, decision: Decision) -> None:
    report = {
        "findings": [_with_edits(finding, result) for finding in result.findings],
        "errors": list(map(error_json, result.errors)),
        "notices": list(map(error_json, result.notices)),
        "summary": {"files": result.files, **decision._asdict()},
    }
    print(json.dumps(report))


def finding_json(finding: Finding) -> dict[str, object]:
    fields = {name: getattr(finding, name) for name in _FIELDS}
    return {"path": display_path(finding.path), **fields, "fixable": finding.fixable}


def _with_edits(finding: Finding, result: Result) -> dict[str, object]:
    edits = shown_edits(finding) if result.has_offsets else ()
    return finding_json(finding) | {"edits": [edit._asdict() for edit in edits]}


def error_json(error: FileError | Notice) -> dict[str, object]:
    return {"path": error.path and display_path(error.path), "message": error.message}
