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
    chosen = settings or Settings()
    return check_source(Source(text, Path(path), chosen.format_for(Path(path))), chosen)


def fix_text(text: str, path: Path | str = "text.md", settings: Settings | None = None) -> str:
    """The text with every safe fix applied."""
    from llm_residue.run.fix.apply import fix_source

    chosen = settings or Settings()
    source = Source(text, Path(path), chosen.format_for(Path(path)))
    return fix_source(source, lambda edited: check_source(edited, chosen))[0].text
