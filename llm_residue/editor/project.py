"""The settings and the baseline that govern an open file, as they are on disk."""

import os
from pathlib import Path

from llm_residue.model.errors import SettingsError
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.baseline import Baseline
from llm_residue.run.files import files_to_check
from llm_residue.run.settings.load import deciding_files


class Project:
    """Many clients watch no files for a server, so it compares their sizes and times itself."""

    def __init__(self, path: Path) -> None:
        self.settings: Settings | None = None  # None: the file is excluded, or there is an error
        self.error: SettingsError | None = None
        self._stamps = {file: _stamp(file) for file in deciding_files(path.parent)}
        try:
            for _, settings in files_to_check([path]):
                self._stamps[settings.baseline] = _stamp(settings.baseline)
                self._baseline = Baseline(settings.baseline)
                self.settings = settings
        except SettingsError as error:
            self.error = error

    def has_changed(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in self._stamps.items())

    def new_findings(self, findings: list[Finding]) -> list[Finding]:
        return self._baseline.new_findings(findings) if findings else []


def _stamp(file: Path) -> tuple[int, ...]:
    try:
        status = os.stat(file)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size
