"""Warn in Jupyter Server's log. The hook runs after the save, so it cannot stop or change it."""

from pathlib import Path
from typing import Any

from llm_residue.formats.source import read_source
from llm_residue.model.errors import ResidueError
from llm_residue.model.finding import printable
from llm_residue.run.decide import fails
from llm_residue.run.files import files_to_check
from llm_residue_jupyter.cells import new_findings


def post_save(os_path: str, contents_manager: Any, **_: object) -> None:
    if Path(os_path).suffix.lower() != ".ipynb":
        return
    log = contents_manager.log
    try:
        for path, settings in files_to_check([os_path]):
            for finding in new_findings(read_source(path), settings):
                counts = fails(finding.severity, settings.mode, strict=True)
                (log.warning if counts else log.info)("%s", finding)
    except ResidueError as error:
        log.warning("llm-residue: %s", printable(str(error)))
    except Exception:  # the server would tell the user that the save had failed
        log.exception("llm-residue could not check %s", printable(os_path))


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_post_save_hook(post_save)
