"""How a path is written in reports and baselines."""

import os
from pathlib import Path


def display_path(path: Path, start: Path | None = None) -> str:
    """The path relative to `start`, or to the working folder, with forward slashes."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:  # on another Windows drive
        return path.as_posix()
