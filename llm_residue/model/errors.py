"""The errors that users are meant to read. Anything else is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from llm_residue.model.paths import display_path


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


class Notice(NamedTuple):
    """What a run did not see, or what its user should tidy. It never fails the run."""

    path: Path
    message: str

    def __str__(self) -> str:
        return f"{display_path(self.path)}: {self.message}"


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Readers do not know the path, so name it in their errors. Too little memory is one."""
    try:
        yield
    except FileError as error:
        raise FileError(error.message, path) from error
    except MemoryError as error:
        error.__traceback__ = None  # frees what the work had taken
        raise FileError("needs more memory than there is. Split or exclude it.", path) from None
