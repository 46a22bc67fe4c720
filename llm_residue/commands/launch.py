"""Open the user's editor at a finding."""

import os
import shlex
import signal
import subprocess
from pathlib import Path

from llm_residue.model.errors import FileError
from llm_residue.model.finding import Finding
from llm_residue.report.summary import physical_line

# How an editor is told the place. All others take vi's `+LINE`.
_PLACES = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), ("--goto", "{path}:{line}")),
    **dict.fromkeys(("subl", "zed", "hx", "helix"), ("{path}:{line}",)),
    **dict.fromkeys(("idea", "pycharm", "kate", "mate"), ("--line", "{line}", "{path}")),
    **dict.fromkeys(("notepad", "open"), ("{path}",)),
}


def open_editor(finding: Finding) -> None:
    """Returns when the editor has ended."""
    setting = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not setting:
        raise FileError("Set VISUAL or EDITOR to the command of your editor.")
    # Ctrl-C is the editor's. If it reached us, we would end the editor with its unsaved work.
    handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        command = shlex.split(setting)
        place = _PLACES.get(Path(command[0]).stem, ("+{line}", "{path}"))
        path = os.path.abspath(finding.path)  # so that no name passes for an option
        command += (part.format(path=path, line=physical_line(finding)) for part in place)
        subprocess.run(command, check=False)
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise FileError(f'The editor "{setting}" cannot be run: {cause}.') from error
    finally:
        signal.signal(signal.SIGINT, handler)
