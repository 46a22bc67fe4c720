"""Which files a run covers, and a run over them."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from llm_residue.formats.source import read_source
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError, Notice, ResidueError
from llm_residue.model.settings import Settings
from llm_residue.run.check import check_source
from llm_residue.run.settings.load import SettingsFinder
from llm_residue.run.tally import Result, Tally


def check_paths(
    paths: Iterable[Path | str] | Path | str, settings: Settings | None = None
) -> Result:
    """Check files and folders. By default, each file gets the settings nearest to it.

    Findings that the baseline accepts are left out.
    """
    tally = Tally()
    named = [paths] if isinstance(paths, Path | str) else paths
    for path, nearest in files_to_check(named, settings, tally=tally):
        with tally.file(path):
            source = read_source(path, nearest.format_for(path))
            tally.add(path, check_source(source, nearest), nearest)
            tally.notices += source.notices
    return tally.result()


def files_to_check(
    paths: Iterable[Path | str],
    settings: Settings | None = None,
    suffix: str = "",
    tally: Tally | None = None,
    skip_unsupported: bool = False,
) -> Iterator[tuple[Path, Settings]]:
    """Each file once, with its settings. From folders, only names that end in `suffix`.

    The tally learns what was left out, and gets errors if the paths hold nothing to read.
    """
    finder = SettingsFinder()
    paths = list(paths)
    if "" in paths:  # an unset shell variable must not mean the whole folder
        raise ResidueError("a path is empty.")
    given = {Path(os.path.abspath(path)): Path(path) for path in paths}
    overlap = len(given) > 1 and any(not given.keys().isdisjoint(path.parents) for path in given)
    seen = set()
    here = Path.cwd()
    holds_nothing = not skip_unsupported
    for place, start in given.items():
        # What the project excludes stays out, even where it brings settings of its own.
        project = settings or finder.for_folder(str(here if place.is_relative_to(here) else place))
        is_declared = _declared_test(project, None if settings else finder)
        is_read = os.path.isdir(start) or format_of(start.name) or is_declared(str(start))
        if skip_unsupported and not is_read:
            continue
        files, notices = _files_at(start, suffix, is_declared)
        holds_nothing = holds_nothing and not files
        if tally and project.excludes(start) and os.path.isdir(start):
            tally.notices.append(Notice(start, "is excluded, so it was not checked."))
        elif tally and not project.excludes(start):
            # A baseline can be stale even when none of its files is left to lead to it.
            tally.baseline(settings or finder.for_folder(str(place)))
            followed = given.keys() - {place} if notices else ()
            tally.notices += (
                notice
                for notice in notices
                if Path(os.path.abspath(notice.path)) not in followed
                and not project.excludes(notice.path)
            )
        for path in files:
            absolute = os.path.abspath(path)
            if absolute in seen or project.excludes(path):
                continue
            chosen = settings or finder.for_folder(os.path.dirname(absolute))
            if chosen is project or not chosen.excludes(path):
                if overlap:
                    seen.add(absolute)
                yield path, chosen
    if tally and holds_nothing:
        kind = f"{suffix} file" if suffix else "file of a kind that llm-residue reads"
        tally.errors += (FileError(f"holds no {kind}.", start) for start in given.values())


def _declared_test(project: Settings, finder: SettingsFinder | None) -> Callable[[str], object]:
    """Whether a file's nearest settings give it a format. Those of an excluded folder go unread."""

    @cache
    def nearest(folder: str) -> Settings:
        if not finder or project.excludes(Path(folder)):
            return project
        return finder.for_folder(os.path.abspath(folder))

    def test(path: str) -> object:
        chosen = nearest(os.path.dirname(path))
        return chosen.formats and chosen.format_for(Path(path))

    return test


def _files_at(
    start: Path, suffix: str, is_declared: Callable[[str], object]
) -> tuple[list[Path], list[Notice]]:
    if not os.path.isdir(start) or not os.access(start, os.R_OK | os.X_OK):
        return [start], []
    from llm_residue.formats.walk import Walk

    walk = Walk(start, is_declared)
    # The walk also gives the folders that it could not list, and each must get its error.
    files = [p for p in walk.files if p.name.lower().endswith(suffix) or os.path.isdir(p)]
    return files, walk.notices
