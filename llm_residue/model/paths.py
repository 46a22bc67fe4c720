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
    above = folder = os.path.dirname(os.path.abspath(path))
    while not os.path.exists(os.path.join(above, ".git")):
        if os.path.dirname(above) == above:
            here = os.path.join(os.getcwd(), "")
            return Path(here if os.path.join(folder, "").startswith(here) else folder)
        above = os.path.dirname(above)
    return Path(above)
