"""The edits that a report may give to other programs."""

from llm_residue.model.finding import Finding
from llm_residue.model.text import Edit
from llm_residue.rules.addresses import SIGNED_HOST


def shown_edits(finding: Finding) -> tuple[Edit, ...]:
    """No edits if they may write a signed query. Starred out, it would ruin the file."""
    written = "".join(edit.text for edit in finding.edits)
    nearby = (written, finding.link, finding.before, finding.text, finding.after)
    return () if written and any(SIGNED_HOST in text for text in nearby) else finding.edits
