"""Plain lines, for people and for editors."""

import sys

from llm_residue.api import Result
from llm_residue.decide import Decision
from llm_residue.finding import printable


def write(result: Result, decision: Decision) -> None:
    for finding in result.findings:
        print(finding)
    for error in result.errors:
        print(f"error: {printable(str(error))}", file=sys.stderr)
    print(f"{len(result.findings)} findings in {result.files} files.")
