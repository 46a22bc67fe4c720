"""Check a notebook as nbconvert exports it."""

from pathlib import Path
from typing import Any

from nbconvert.nbconvertapp import NbConvertApp
from nbconvert.preprocessors import Preprocessor
from traitlets import Bool, Enum

from llm_residue import ResidueError, load_settings
from llm_residue.site.build import error_line
from llm_residue.site.notebooks import MODES, check_export


class ResiduePreprocessor(Preprocessor):
    """An option that is left unset comes from the settings nearest to the notebook."""

    mode = Enum(MODES, None, allow_none=True, help="What fails.").tag(config=True)
    strict = Bool(False, help="Fail on warnings too.").tag(config=True)
    strip_tracking = Bool(None, allow_none=True, help="Clean the links.").tag(config=True)

    def preprocess(self, nb: Any, resources: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        metadata = resources.get("metadata") or {}
        path = Path(metadata.get("path") or "", f"{metadata.get('name') or 'Notebook'}.ipynb")
        options: dict[str, Any] = {"mode": self.mode, "strip_tracking": self.strip_tracking}
        given = {name: value for name, value in options.items() if value is not None}
        try:
            settings = load_settings(path.parent)._replace(**given)
            if not settings.excludes(path):
                check_export(nb, path, settings, self.strict, self.log)
        except ResidueError as error:
            if not NbConvertApp.initialized():
                raise
            # The command would bury the findings under a traceback.
            self.log.error("%s", error_line(error))
            raise SystemExit(1) from error
        return nb, resources
