"""What a run over many files has found so far. It keeps nothing of a clean file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from llm_residue.errors import FileError
from llm_residue.finding import Finding
from llm_residue.settings.schema import Settings

if TYPE_CHECKING:
    from llm_residue.filter.baseline import Baseline


class Tally:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.errors: list[FileError] = []
        self.files = self.baselined = self.fixed = 0
        self.baselines: dict[Path, Baseline] = {}

    @contextmanager
    def file(self) -> Iterator[None]:
        """The work on one file. Its error does not stop the others."""
        self.files += 1
        try:
            yield
        except FileError as error:
            # A fresh error, since the traceback would keep the file's text alive.
            self.errors.append(FileError(error.message, error.path))

    def add(self, findings: list[Finding], settings: Settings) -> None:
        if findings:
            from llm_residue.filter.baseline import COMMAND

            new = self.baseline(settings).new_findings(findings, COMMAND)
            self.baselined += len(findings) - len(new)
            self.findings += new

    def baseline(self, settings: Settings) -> "Baseline":
        from llm_residue.filter.baseline import Baseline

        if settings.baseline not in self.baselines:
            self.baselines[settings.baseline] = Baseline(settings.baseline)
        return self.baselines[settings.baseline]
