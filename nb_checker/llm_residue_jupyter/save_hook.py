"""Warn in Jupyter Server's log. The hook runs after the save, so it cannot stop or change it."""

from pathlib import Path
from typing import Any

from llm_residue import ResidueError, check_paths, load_settings
from llm_residue.site.build import error_line
from llm_residue.site.notebooks import log_findings


def post_save(os_path: str, contents_manager: Any, **_: object) -> None:
    if Path(os_path).suffix.lower() != ".ipynb":
        return
    log = contents_manager.log
    try:
        result = check_paths(os_path)
        log_findings(result.findings, load_settings(Path(os_path).parent), log)
        if result.errors:
            raise result.errors[0]
    except ResidueError as error:
        log.warning("%s", error_line(error))
    except Exception:  # the server would tell the user that the save had failed
        log.exception("llm-residue could not check %r", os_path)


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_post_save_hook(post_save)
