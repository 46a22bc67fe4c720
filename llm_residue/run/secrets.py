"""Keep credentials that stand beside a finding out of the reports."""

from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding, quote
from llm_residue.model.text import legible
from llm_residue.rules.addresses import starred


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
