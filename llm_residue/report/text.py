"""Plain lines, for people and for editors. A terminal gets the source lines too."""

import sys
from collections import Counter

from llm_residue.report.summary import closing, write_remarks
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
    write_remarks(result)
    if result.findings:
        print()
    fixable = Counter(finding.rule for finding in result.findings if finding.fixable)
    for rule, count in Counter(finding.rule for finding in result.findings).most_common():
        print(f"{count:>7,}  {rule}" + (f" ({fixable[rule]:,} fixable)" if fixable[rule] else ""))
    print(closing(result, decision))
