"""`--write-baseline`: put each file's findings into the baseline that its settings name."""

import os
from collections import defaultdict
from pathlib import Path

from llm_residue.errors import FileError
from llm_residue.filter.baseline import COMMAND
from llm_residue.finding import Finding
from llm_residue.settings.load import SettingsFinder
from llm_residue.settings.schema import Settings
from llm_residue.tally import Tally


class Recorder:
    def __init__(self, tally: Tally, paths: list[str]) -> None:
        self._tally = tally
        self._findings: dict[Path, list[Finding]] = defaultdict(list)
        self._checked: set[str] = set()  # only files that had entries
        # A baseline is pruned even when none of its files is left to lead to it.
        finder = SettingsFinder()
        for path in paths:
            tally.baseline(finder.for_folder(path))

    def add(self, path: Path, findings: list[Finding], settings: Settings) -> None:
        if self._tally.baseline(settings).lists(path):
            self._checked.add(os.path.abspath(path))
        self._findings[settings.baseline] += findings

    def write(self) -> None:
        for file, baseline in self._tally.baselines.items():
            findings = self._findings[file]
            try:
                if findings or baseline.entries:
                    baseline.write(findings, COMMAND, self._covers)
                self._tally.baselined += len(findings)
            except FileError as error:
                self._tally.errors.append(error)

    def _covers(self, path: Path) -> bool:
        return os.path.abspath(path) in self._checked or _is_deleted(path)


def _is_deleted(path: Path) -> bool:
    """A file in a folder that we may not enter is not deleted."""
    try:
        os.lstat(os.path.abspath(path))
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
