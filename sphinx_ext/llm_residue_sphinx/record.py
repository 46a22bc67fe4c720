"""What a build remembers, so that an incremental or parallel one reports like a fresh one."""

from importlib.metadata import version
from pathlib import Path
from zlib import crc32

from sphinx.environment import BuildEnvironment

from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.rules.forms.catalog import catalog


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
    inputs = (unweighed, site_url, version("llm-residue"), catalog(), _package_files(settings))
    return crc32(ascii(inputs).encode())


def _package_files(settings: Settings) -> list[tuple[Path, float]]:
    """A renamed function makes an unchanged document wrong."""
    if not settings.packages:
        return []
    from llm_residue.rules.names.packages import locate

    files = (
        file
        for package in settings.packages
        for folder in locate(package)
        for shape in ("{}.py", "{}/**/*.py", "{}/**/*.pyi")
        for file in folder.glob(shape.format(package.name.partition(".")[0]))
    )
    return sorted((file, file.stat().st_mtime) for file in files)
