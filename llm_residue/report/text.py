"""Plain lines, for people and for editors. A terminal gets the source lines too."""

import sys

from llm_residue.report.summary import closing, rule_counts, write_errors
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result


def write(result: Result, decision: Decision) -> None:
    if result.findings and sys.stdout.isatty():
        from llm_residue.report.terminal import write_findings

        write_findings(result.findings)
    else:
        for finding in result.findings:
            print(finding if finding.severity == "error" else f"{finding} [{finding.severity}]")
    write_closing(result, decision)


def write_closing(result: Result, decision: Decision) -> None:
    write_errors(result)
    if result.findings:
        print("", *rule_counts(result.findings), sep="\n")
    print(closing(result, decision))
