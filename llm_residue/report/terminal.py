"""Findings on a terminal: in colour, each with its source line. rich honours `NO_COLOR`."""

from textwrap import fill

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from llm_residue.model.finding import Finding, printable
from llm_residue.report.excerpt import excerpt

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def write_findings(findings: list[Finding]) -> None:
    console = Console(soft_wrap=True)
    width = console.width
    for number, finding in enumerate(findings):
        message = fill(finding.message, width, initial_indent="  ", subsequent_indent="  ")
        gap = "\n" if number else ""
        console.print(Text.assemble(gap, heading(finding), message, _source(finding, width)))


def heading(finding: Finding) -> Text:
    colour = _COLOURS[finding.severity]
    return Text.assemble(
        (f"{printable(finding.location)}: ", "bold"),
        (finding.rule, f"bold {colour}"),
        ("" if finding.severity == "error" else f" [{finding.severity}]", colour),
        (" [fixable]" if finding.fixable else "", "green"),
        "\n",
    )


def _source(finding: Finding, width: int) -> Text:
    """Cut to one row, so that the marks stay under the match."""
    colour = _COLOURS[finding.severity]
    before, match, after = excerpt(finding)
    gutter = f"{finding.line or '':>5} | "
    room = max(width - len(gutter), 20)
    while cell_len(before) > max(room - cell_len(match + after), (room - cell_len(match)) // 2, 8):
        before = f"…{before[2:]}"
    line = Text.assemble(before, (match, f"bold {colour}"), after)
    line.truncate(room, overflow="ellipsis")
    marks = " " * cell_len(before) + "^" * max(1, min(cell_len(match), room - cell_len(before)))
    return Text.assemble(
        (f"\n{gutter}", "dim"), line, ("\n" + "| ".rjust(len(gutter)), "dim"), (marks, colour)
    )
