"""What a build remembers, so that an incremental or parallel one reports like a fresh one."""

from importlib.metadata import version
from pathlib import Path
from zlib import crc32

from sphinx.environment import BuildEnvironment

from llm_residue.finding import Finding
from llm_residue.match.forms import catalog
from llm_residue.settings.schema import Settings


class Record:
    """Lives on the environment, which Sphinx saves between runs."""

    def __init__(self) -> None:
        self.fingerprint = 0
        self.findings: dict[str, list[Finding]] = {}
        self.known_documents: set[str] = set()  # deleted ones too, whose output stays behind


def record_of(env: BuildEnvironment) -> Record:
    record: Record = vars(env).setdefault("llm_residue", Record())
    return record


def fingerprint(settings: Settings, site_url: str) -> int:
    """Changes whenever an unchanged document could give other findings."""
    unweighed = settings._replace(mode="warn", baseline=Path())
    return crc32(ascii((unweighed, site_url, version("llm-residue"), catalog())).encode())
