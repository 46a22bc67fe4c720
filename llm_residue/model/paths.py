"""How a path is written in reports and baselines."""

import os
from pathlib import Path


def display_path(path: Path, start: Path | None = None) -> str:
    """The path relative to `start`, or to the working folder, with forward slashes."""
    try:
        return os.path.relpath(path, start).replace(os.sep, "/")
    except ValueError:  # on another Windows drive
        return path.as_posix()


def project_root(path: Path) -> Path:
    """The file's git repository, or else the working folder that holds it, or its own."""
    file = Path(os.path.abspath(path))
    for folder in file.parents:
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
    return Path.cwd() if file.is_relative_to(Path.cwd()) else file.parent
