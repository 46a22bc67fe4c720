"""A finding's source line, made safe to show."""

import re

from llm_residue.model.finding import Finding, printable

MATCH_LIMIT = 200


def excerpt(finding: Finding) -> tuple[str, str, str]:
    """What stands before the match, the match, and what follows. Of many lines, the first."""
    before, after = finding.before.lstrip(), finding.after.rstrip()
    if finding.column and finding.column - 1 > len(finding.before):
        before = f"…{before}"
    match = finding.text.partition("\n")[0][:MATCH_LIMIT]
    if match != finding.text:
        after = "…"
    return _shown(before), _shown(match), _shown(after)


def _shown(text: str) -> str:
    return printable(re.sub(r"\*{12,}", "****", text.replace("\t", " ")))
