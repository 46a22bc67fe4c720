"""What a run over many files has found so far. It keeps nothing of a clean file."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from llm_residue.model.errors import FileError, Notice, reading
from llm_residue.model.finding import Finding
from llm_residue.model.settings import COMMAND, Settings

if TYPE_CHECKING:
    from llm_residue.run.baseline import Baseline


class Result(NamedTuple):
    findings: list[Finding]
    errors: list[FileError]
    files: int
    baselined: int = 0  # findings that the baseline accepts, and that are not listed
    fixed: int = 0
    notices: Sequence[Notice] = ()
    has_offsets: bool = True  # false if copies were checked, so that edits do not fit the files


class Tally:
    def __init__(self, writes_baseline: bool = False, is_partial: bool = False) -> None:
        self.is_partial = is_partial  # it lacks some findings, so it calls no entry stale
        self.writes_baseline = writes_baseline  # it accepts every finding, and lists none
        self.findings: list[Finding] = []
        self.errors: list[FileError] = []
        self.notices: list[Notice] = []
        self.files = self.baselined = self.fixed = 0
        self._baselines: dict[Path, Baseline] = {}
        self._checked: set[str] = set()  # only the files that a baseline lists
        self._accepted: dict[Path, list[Finding]] = defaultdict(list)  # by baseline
        self._exists = cache(os.path.lexists)

    @contextmanager
    def file(self, path: Path) -> Iterator[None]:
        """The work on one file. Its error does not stop the others."""
        self.files += 1
        try:
            with reading(path):
                yield
        except FileError as error:
            # A fresh error, since the traceback would keep the file's text alive.
            self.errors.append(FileError(error.message, error.path))

    def add(self, path: Path, findings: list[Finding], settings: Settings) -> None:
        baseline = self.baseline(settings, create=self.writes_baseline and bool(findings))
        new = findings
        if baseline and baseline.lists(path):
            self._checked.add(os.path.abspath(path))
            new = [] if self.writes_baseline else baseline.new_findings(findings, COMMAND)
        if self.writes_baseline:
            self._accepted[settings.baseline] += findings
        else:
            self.baselined += len(findings) - len(new)
            self.findings += (finding for finding in new if not finding.is_old)

    def result(self) -> Result:
        """Ends the run: each baseline is written, or else asked for its stale entries."""
        for file, baseline in self._baselines.items():
            if not self.writes_baseline:
                self.notices += [] if self.is_partial else baseline.stale(self._covers)
                continue
            try:
                baseline.write(self._accepted[file], COMMAND, self._covers)
                self.baselined += len(self._accepted[file])
            except FileError as error:
                self.errors.append(error)
        counts = self.files, self.baselined, self.fixed
        return Result(self.findings, self.errors, *counts, self.notices)

    def baseline(self, settings: Settings, create: bool = False) -> "Baseline | None":
        if settings.baseline not in self._baselines and (create or self._exists(settings.baseline)):
            from llm_residue.run.baseline import Baseline

            self._baselines[settings.baseline] = Baseline(settings.baseline)
        return self._baselines.get(settings.baseline)

    def _covers(self, path: Path) -> bool:
        """Whether this run knows all of a file's findings: it was checked, or it is deleted."""
        try:
            os.lstat(os.path.abspath(path))
        except OSError as error:  # a file in a folder that we may not enter is not deleted
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return os.path.abspath(path) in self._checked
