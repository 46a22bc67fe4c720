"""Check a notebook as nbconvert exports it."""

import json
import operator
from pathlib import Path
from typing import Any, get_args

from nbconvert.nbconvertapp import NbConvertApp
from nbconvert.preprocessors import Preprocessor
from traitlets import Bool, Enum

from llm_residue.formats.source import Source, read_source
from llm_residue.model.errors import ResidueError
from llm_residue.model.finding import Finding, printable
from llm_residue.model.settings import Mode, Settings
from llm_residue.run.decide import decide, fails
from llm_residue.run.settings.load import load_settings
from llm_residue.site.strip import strip_tracking
from llm_residue_jupyter.cells import new_findings, origins


class ResiduePreprocessor(Preprocessor):
    """An option that is left unset comes from the settings nearest to the notebook."""

    mode = Enum(get_args(Mode), None, allow_none=True, help="What fails.").tag(config=True)
    strict = Bool(False, help="Fail on warnings too.").tag(config=True)
    strip_tracking = Bool(None, allow_none=True, help="Clean the links.").tag(config=True)

    def preprocess(self, nb: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        metadata = resources.get("metadata") or {}
        path = Path(metadata.get("path") or "", f"{metadata.get('name') or 'Notebook'}.ipynb")
        try:
            settings = load_settings(path.parent)
            if not settings.excludes(path):
                self._report(self._findings(nb, path, settings), self.mode or settings.mode, path)
        except ResidueError as error:
            if not NbConvertApp.initialized():
                raise
            # The command would bury the findings under a traceback.
            self.log.error("%s", printable(str(error)))
            raise SystemExit(1) from error
        return nb, resources

    def _findings(self, notebook: Any, path: Path, settings: Settings) -> list[Finding]:
        source = _source(notebook, path)
        findings = new_findings(source, settings)
        if settings.strip_tracking if self.strip_tracking is None else self.strip_tracking:
            for cell in notebook.cells:
                if cell.cell_type == "markdown":
                    cell.source = strip_tracking(cell.source, "markdown", settings)
            # Stripping moves columns, so the positions come from before it.
            left = {(f.cell, f.text) for f in new_findings(_source(notebook, path), settings)}
            findings = [
                f for f in findings if f.rule != "tracking-param" or (f.cell, f.text) in left
            ]
        return _as_saved(findings, source) if findings and path.is_file() else findings

    def _report(self, findings: list[Finding], mode: Mode, path: Path) -> None:
        for finding in findings:
            counts = fails(finding.severity, mode, strict=True)
            (self.log.warning if counts else self.log.info)("%s", finding)
        decision = decide(findings, mode, self.strict)
        if decision.failed:
            raise ResidueError("holds residue, so it was not exported.", path)
        if decision.would_fail:
            self.log.info("llm-residue: this export would fail in enforce mode.")


def _source(notebook: Any, path: Path) -> Source:
    cells = [{**cell, "outputs": [], "attachments": {}} for cell in notebook.cells]
    return Source(json.dumps({"cells": cells, "metadata": notebook.metadata}, default=str), path)


def _as_saved(findings: list[Finding], exported: Source) -> list[Finding]:
    """Number the cells as the file does: an earlier preprocessor may have removed some."""
    copies = exported.passages
    found = origins(
        (copy.saved for copy in copies), read_source(exported.path).passages, operator.eq
    )
    numbers = {copy.cell: (origin or copy).cell for copy, origin in zip(copies, found, strict=True)}
    return [finding._replace(cell=numbers[finding.cell]) for finding in findings]
