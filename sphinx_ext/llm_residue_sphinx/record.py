"""What a build remembers, so that an incremental or parallel one reports like a fresh one."""

from sphinx.environment import BuildEnvironment

from llm_residue import Finding


class Record:
    """Lives on the environment, which Sphinx saves between runs."""

    def __init__(self) -> None:
        self.fingerprint = 0
        self.findings: dict[str, list[Finding]] = {}
        self.known_documents: set[str] = set()  # deleted ones too, whose output stays behind


def record_of(env: BuildEnvironment) -> Record:
    record: Record = vars(env).setdefault("llm_residue", Record())
    return record
