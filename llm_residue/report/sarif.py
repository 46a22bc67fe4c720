"""SARIF 2.1.0, for code scanning services."""

import json
import os
import re
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from llm_residue.model.errors import Notice
from llm_residue.model.finding import Finding, printable
from llm_residue.model.paths import display_path
from llm_residue.report.edits import shown_edits
from llm_residue.report.fingerprints import fingerprinted
from llm_residue.report.summary import cell_message, physical_line, remarks, write_remarks
from llm_residue.rules.table import RULES
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result

SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def write(result: Result, decision: Decision) -> None:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": f"{rule.summary} {rule.advice}".rstrip()},
            "help": {"text": f"{rule.summary} For more, run: llm-residue rules {rule.name}"},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in RULES.values()
    ]
    invocation = {
        # Each file that failed is a notification. False would disown the other files' results.
        "executionSuccessful": True,
        "toolExecutionNotifications": [_notification(*pair) for pair in remarks(result)],
    }
    run = {
        "tool": {
            "driver": {"name": "llm-residue", "version": version("llm-residue"), "rules": rules}
        },
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(*pair) for pair in fingerprinted(result.findings)],
    }
    print(json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}))
    write_remarks(result)


def _result(finding: Finding, fingerprint: str) -> dict[str, object]:
    line = physical_line(finding)
    region: dict[str, object] = {
        "startLine": line,
        "startColumn": 1,
        "endLine": line,
        "endColumn": 1,
    }
    if not finding.cell and finding.line:
        region |= {
            "startColumn": finding.column,
            "endLine": finding.end_line,
            "endColumn": finding.end_column,
        }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(cell_message(finding)),
        "locations": [_location(finding.path, region=region)],
        # GitHub reads only the second name.
        "partialFingerprints": {
            "llmResidue/v1": fingerprint,
            "primaryLocationLineHash": fingerprint,
        },
        "properties": {"form": finding.form},
        "fixes": [_fix(finding)] if shown_edits(finding) else [],
    }


def _fix(finding: Finding) -> dict[str, object]:
    replacements = [
        {
            # SARIF's offsets start after a BOM.
            "deletedRegion": {"charOffset": start - finding.after_bom, "charLength": end - start},
            "insertedContent": {"text": text},
        }
        for start, end, text, _ in finding.edits
    ]
    change = {"artifactLocation": _artifact(finding.path), "replacements": replacements}
    return {
        "description": {"text": "Safe fix" if finding.fixable else "Unsafe fix: read the result"},
        "artifactChanges": [change],
        "properties": {"safe": finding.fixable},
    }


def _notification(severity: str, remark: Notice) -> dict[str, object]:
    message = _message(printable(str(remark)))
    return {"level": severity, "message": message, "locations": [_location(remark.path)]}


def _location(path: Path, **more: object) -> dict[str, object]:
    return {"physicalLocation": {"artifactLocation": _artifact(path), **more}}


def _artifact(path: Path) -> dict[str, str]:
    """GitHub cannot show a result in a symbolic link."""
    if (real := Path(os.path.realpath(path))).is_relative_to(Path.cwd()):
        path = real
    return {"uri": quote(os.fsencode(display_path(path)))}


def _message(text: str) -> dict[str, str]:
    """Even in SARIF's plain text, `[a](b)` is a link and `{0}` is a placeholder."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
