"""The Python API for checking and fixing text."""

from pathlib import Path

from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.check import check_source


def check_text(
    text: str, path: Path | str = "text.md", settings: Settings | None = None
) -> list[Finding]:
    """Check text as if it were the file `path`, whose suffix picks the format."""
    return check_source(Source(text, Path(path)), settings or Settings())


def fix_text(text: str, path: Path | str = "text.md", settings: Settings | None = None) -> str:
    """The text with every safe fix applied."""
    from llm_residue.run.fix.apply import fix_source

    chosen = settings or Settings()
    return fix_source(Source(text, Path(path)), lambda source: check_source(source, chosen))[0].text
