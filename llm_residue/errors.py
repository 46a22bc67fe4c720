"""The errors that users are meant to read. Anything else is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from llm_residue.paths import display_path


class ResidueError(Exception):
    """A cause, and the file that it concerns."""

    def __init__(self, message: str, path: Path | None = None) -> None:
        super().__init__(message, path)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return f"{display_path(self.path)}: {self.message}" if self.path else self.message


class FileError(ResidueError):
    """One file could not be checked or saved; the others still can."""


class SettingsError(ResidueError):
    """The settings or the baseline are wrong, so nothing can be checked."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Readers do not know the path, so name it in their errors."""
    try:
        yield
    except FileError as error:
        raise FileError(error.message, path) from error
