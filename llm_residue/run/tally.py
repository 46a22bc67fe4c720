"""What a run over many files has found so far. It keeps nothing of a clean file."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from llm_residue.model.errors import FileError, Notice, reading
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings

if TYPE_CHECKING:
    from llm_residue.run.baseline import Baseline


class Result(NamedTuple):
    findings: list[Finding]
    errors: list[FileError]
    files: int
    baselined: int = 0  # findings that the baseline accepts, and that are not listed
    fixed: int = 0
    notices: Sequence[Notice] = ()


class Tally:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.errors: list[FileError] = []
        self.notices: list[Notice] = []
        self.files = self.baselined = self.fixed = 0
        self.baselines: dict[Path, Baseline] = {}
        self.checked: set[str] = set()  # only the files that a baseline lists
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
        new = findings
        if (baseline := self.baseline(settings)) and baseline.lists(path):
            from llm_residue.run.baseline import COMMAND

            self.checked.add(os.path.abspath(path))
            new = baseline.new_findings(findings, COMMAND)
        self.baselined += len(findings) - len(new)
        self.findings += new

    def result(self) -> Result:
        self.finish()
        counts = self.files, self.baselined, self.fixed
        return Result(self.findings, self.errors, *counts, self.notices)

    def finish(self) -> None:
        for baseline in self.baselines.values():
            self.notices += baseline.stale(self.covers)

    def baseline(self, settings: Settings) -> "Baseline | None":
        if settings.baseline not in self.baselines and self._exists(settings.baseline):
            from llm_residue.run.baseline import Baseline

            self.baselines[settings.baseline] = Baseline(settings.baseline)
        return self.baselines.get(settings.baseline)

    def covers(self, path: Path) -> bool:
        """Whether this run knows all of a file's findings: it was checked, or it is deleted."""
        try:
            os.lstat(os.path.abspath(path))
        except OSError as error:  # a file in a folder that we may not enter is not deleted
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return os.path.abspath(path) in self.checked
