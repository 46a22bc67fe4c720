"""Keep credentials that stand beside a finding out of the reports."""

import re

from llm_residue.formats.source import Source, legible
from llm_residue.model.finding import Finding, quote

# Perplexity signs the addresses of uploads. One may also stand, encoded, inside another address.
_SIGNED_QUERY = re.compile(r"""ppl-ai-[\w-]{1,40}\.s3[^\s?]{0,2000}?(?:\?|%3[Ff])([^\s<>"')\]]+)""")


def without_secrets(source: Source, findings: list[Finding]) -> list[Finding]:
    """The findings, with a star for each character of a signed query."""
    hidden = {
        passage.cell: (passage, starred(legible(passage.text)))
        for passage in source.passages
        if "ppl-ai-" in passage.text
    }
    result = []
    for finding in findings:
        if finding.cell in hidden and finding.line and finding.column:
            passage, text = hidden[finding.cell]
            start = passage.line_starts[finding.line - 1] + finding.column - 1
            end = start + len(finding.text)
            finding = finding._replace(
                before=text[start - len(finding.before) : start],
                text=text[start:end],
                after=text[end : end + len(finding.after)],
                message=finding.message.replace(quote(finding.text), quote(text[start:end])),
            )
        result.append(finding)
    return result


def starred(text: str) -> str:
    return _SIGNED_QUERY.sub(_stars, text)


def _stars(match: re.Match[str]) -> str:
    return match[0].removesuffix(match[1]) + "*" * len(match[1])
