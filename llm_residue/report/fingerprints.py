"""Names by which a CI service knows a finding again in the next run."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256

from llm_residue.model.finding import Finding
from llm_residue.model.paths import display_path


def fingerprinted(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """A fingerprint holds no position, and differs between copies of the same text."""
    copies: Counter[tuple[str, ...]] = Counter()
    for finding in findings:
        key = display_path(finding.path), finding.rule, finding.text
        copies[key] += 1
        yield finding, fingerprint(*key, str(copies[key]))


def fingerprint(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:32]
