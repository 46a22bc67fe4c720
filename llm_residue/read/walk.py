"""Find the files to check under a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

import rignore

from llm_residue.read.formats import format_of
from llm_residue.read.source import legible

SKIPPED_FOLDERS = {".git", ".ipynb_checkpoints", "node_modules"}
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


def walk(folder: Path) -> Iterator[Path]:
    """Readable formats that `.gitignore` leaves in, in a fixed order.

    A folder that cannot be listed is returned too, so that it gets its error.
    """
    found = list(_not_in_utf8(folder))

    def skip(path: Path) -> bool:
        # The walker passes over errors in silence, so look at every entry as it is met.
        if not os.path.isdir(path):
            if format_of(path.name):
                found.append(str(path))
            return True
        if path.name in SKIPPED_FOLDERS or _is_environment(path):
            return True
        if not os.access(path, os.R_OK | os.X_OK):
            found.append(str(path))
            return True
        found.extend(_not_in_utf8(path))
        return False

    walker = rignore.walk(
        folder,
        ignore_hidden=False,
        read_ignore_files=False,
        read_global_git_ignore=False,  # the result must not depend on whose machine this is
        require_git=False,
        should_exclude_entry=skip,
    )
    for _ in walker:
        pass
    return map(Path, sorted(found))


def _not_in_utf8(folder: Path) -> Iterator[str]:
    """The walker drops a name that is not UTF-8, with all that is below it."""
    for name in os.listdir(folder):
        if not name.isascii() and legible(name) != name:
            path = os.path.join(folder, name)
            below = (os.path.join(top, file) for top, _, files in os.walk(path) for file in files)
            yield from (file for file in (path, *below) if format_of(os.path.basename(file)))


def _is_environment(folder: Path) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for name in ENVIRONMENT_MARKERS)
