"""Workflow commands, which GitHub Actions shows as annotations."""

from llm_residue.model.finding import printable
from llm_residue.model.paths import display_path
from llm_residue.report.summary import closing, physical_line
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def write(result: Result, decision: Decision) -> None:
    for finding in result.findings:
        place: dict[str, object] = {
            "file": display_path(finding.path),
            "line": physical_line(finding),
        }
        if not finding.cell and finding.line:
            place["endLine"] = finding.end_line
            if finding.end_line == finding.line:  # GitHub takes columns only within one line
                place |= {"col": finding.column, "endColumn": finding.end_column}
        # The log shows only the message, so that names the place too.
        message = f"{finding.location}: {finding.message}"
        _command(_LEVELS[finding.severity], message, title=finding.rule, **place)
    for error in result.errors:
        file = error.path and display_path(error.path)
        _command("error", str(error), title="llm-residue", file=file)
    for notice in result.notices:
        _command("notice", str(notice), title="llm-residue", file=display_path(notice.path))
    print(closing(result, decision))


def _command(name: str, message: str, **properties: object) -> None:
    pairs = (f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items())
    print(f"::{name} {printable(','.join(pairs))}::{printable(message).translate(_DATA)}")
