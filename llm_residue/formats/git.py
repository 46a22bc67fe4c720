"""Ask git about a repository, without running any program that the repository names."""

import os
import subprocess
from pathlib import Path

_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Only for commands that do not read the working tree: those would run its filters."""
    # A hook's variables would point git at another repository.
    environment = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    # A repository's settings can name programs: a file monitor, and those that fetch objects.
    environment["GIT_ALLOW_PROTOCOL"] = ""
    command = ["git", "-C", str(folder), "-c", "core.fsmonitor=", *arguments]
    return subprocess.run(
        command, env=environment, input=stdin, capture_output=True, check=True
    ).stdout
