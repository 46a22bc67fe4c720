"""`--write-baseline`: put each file's findings into the baseline that its settings name."""

import os
from collections import defaultdict
from pathlib import Path

from llm_residue.model.errors import FileError
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.baseline import COMMAND, Baseline
from llm_residue.run.tally import Tally


class Recorder(Tally):
    """Accepts every finding."""

    def __init__(self) -> None:
        super().__init__()
        self._accepted: dict[Path, list[Finding]] = defaultdict(list)

    def add(self, path: Path, findings: list[Finding], settings: Settings) -> None:
        if (baseline := self.baseline(settings)) and baseline.lists(path):
            self.checked.add(os.path.abspath(path))
        if findings:
            self._accepted[settings.baseline] += findings

    def finish(self) -> None:
        for file in sorted({*self.baselines, *self._accepted}):
            baseline = self.baselines.get(file) or Baseline(file)
            try:
                baseline.write(self._accepted[file], COMMAND, self.covers)
                self.baselined += len(self._accepted[file])
            except FileError as error:
                self.errors.append(error)
