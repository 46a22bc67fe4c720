"""Workflow commands, which GitHub Actions shows as annotations."""

from pathlib import Path

from llm_residue.model.finding import printable
from llm_residue.model.paths import display_path
from llm_residue.report.summary import closing, physical_line, remarks
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def write(result: Result, decision: Decision) -> None:
    for finding in result.findings:
        place: dict[str, int | None] = {"line": physical_line(finding)}
        if not finding.cell and finding.line:
            place["endLine"] = finding.end_line
            if finding.end_line == finding.line:  # GitHub takes columns only within one line
                place |= {"col": finding.column, "endColumn": finding.end_column}
        # The log shows only the message, so that names the place too.
        message = f"{finding.location}: {finding.message}"
        _command(finding.severity, message, finding.rule, finding.path, **place)
    for severity, remark in remarks(result):
        _command(severity, str(remark), "llm-residue", remark.path)
    print(closing(result, decision))


def _command(severity: str, message: str, title: str, path: Path, **place: object) -> None:
    name = "notice" if severity == "note" else severity
    properties = {"title": title, "file": display_path(path), **place}
    pairs = (f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items())
    print(f"::{name} {printable(','.join(pairs))}::{printable(message).translate(_DATA)}")
