"""The Python API for checking and fixing."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from llm_residue.engine import check_source
from llm_residue.errors import FileError, ResidueError
from llm_residue.finding import Finding
from llm_residue.read.source import Source, read_source
from llm_residue.settings.load import SettingsFinder
from llm_residue.settings.schema import Settings
from llm_residue.tally import Tally


class Result(NamedTuple):
    findings: list[Finding]
    errors: list[FileError]
    files: int
    baselined: int = 0  # findings that the baseline accepts, and that are not listed
    fixed: int = 0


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


def check_paths(
    paths: Iterable[Path | str] | Path | str, settings: Settings | None = None
) -> Result:
    """Check files and folders. By default, each file gets the settings nearest to it.

    Findings that the baseline accepts are left out.
    """
    tally = Tally()
    for path, nearest in files_to_check(
        [paths] if isinstance(paths, Path | str) else paths, settings
    ):
        with tally.file():
            tally.add(check_source(read_source(path), nearest), nearest)
    return result_of(tally)


def result_of(tally: Tally) -> Result:
    return Result(tally.findings, tally.errors, tally.files, tally.baselined, tally.fixed)


def files_to_check(
    paths: Iterable[Path | str], settings: Settings | None = None, suffix: str = ""
) -> Iterator[tuple[Path, Settings]]:
    """Each file once, with its settings. From folders, only names that end in `suffix`."""
    finder = SettingsFinder()
    paths = list(paths)
    if "" in paths:  # an unset shell variable must not mean the whole folder
        raise ResidueError("a path is empty.")
    given = {Path(os.path.abspath(path)): Path(path) for path in paths}
    overlap = len(given) > 1 and any(not given.keys().isdisjoint(path.parents) for path in given)
    seen = set()
    here = Path.cwd()
    for place, start in given.items():
        # What the project excludes stays out, even where it brings settings of its own.
        project = settings or finder.for_folder(str(here if place.is_relative_to(here) else place))
        for path in _files_at(start, suffix):
            absolute = os.path.abspath(path)
            if absolute in seen or project.excludes(path):
                continue
            chosen = settings or finder.for_folder(os.path.dirname(absolute))
            if chosen is project or not chosen.excludes(path):
                if overlap:
                    seen.add(absolute)
                yield path, chosen


def _files_at(start: Path, suffix: str) -> Iterable[Path]:
    if not os.path.isdir(start) or not os.access(start, os.R_OK | os.X_OK):
        return [start]
    from llm_residue.read.walk import walk

    # The walk also gives the folders that it could not list, and each must get its error.
    return (p for p in walk(start) if p.name.lower().endswith(suffix) or os.path.isdir(p))
