"""The Python API for checking and fixing."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from llm_residue.engine import check_source
from llm_residue.errors import FileError
from llm_residue.finding import Finding
from llm_residue.read.source import Source, read_source
from llm_residue.settings.load import SettingsFinder
from llm_residue.settings.schema import Settings


class Result(NamedTuple):
    findings: list[Finding]
    errors: list[FileError]
    files: int


def check_text(
    text: str, path: Path | str = "text.md", settings: Settings | None = None
) -> list[Finding]:
    """Check text as if it were the file `path`, whose suffix picks the format."""
    return check_source(Source(text, Path(path)), settings or Settings())


def fix_text(text: str, path: Path | str = "text.md", settings: Settings | None = None) -> str:
    """The text with every safe fix applied."""
    from llm_residue.fix.apply import fix_source

    chosen = settings or Settings()
    return fix_source(Source(text, Path(path)), lambda source: check_source(source, chosen))[0].text


def check_paths(paths: Iterable[Path | str], settings: Settings | None = None) -> Result:
    """Check files and folders. By default, each file gets the settings nearest to it."""
    findings, errors, files = [], [], 0
    for path, nearest in files_to_check(paths, settings):
        files += 1
        try:
            findings += check_source(read_source(path), nearest)
        except FileError as error:
            errors.append(error)
    return Result(findings, errors, files)


def files_to_check(
    paths: Iterable[Path | str], settings: Settings | None = None, suffix: str = ""
) -> Iterator[tuple[Path, Settings]]:
    """Each file once, with its settings. From folders, only names that end in `suffix`."""
    finder = SettingsFinder()
    seen = set()
    for given in map(Path, paths):
        found = [given]
        if os.path.isdir(given):
            from llm_residue.read.walk import walk

            found = [path for path in walk(given) if path.name.lower().endswith(suffix)]
        for path in found:
            absolute = os.path.abspath(path)
            chosen = settings or finder.for_folder(os.path.dirname(absolute))
            if absolute not in seen and not chosen.excludes(path):
                seen.add(absolute)
                yield path, chosen
