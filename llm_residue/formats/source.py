"""A file as the engine sees it: one passage of text, or one for each notebook cell."""

import os
import re
import stat
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError, Notice, reading

if TYPE_CHECKING:
    from llm_residue.formats.document import Document
    from llm_residue.formats.notebook_layout import NotebookLayout

MAX_FILE_BYTES = 160_000_000  # parsing takes up to 40 times a file's size, and this fits in 8 GB
BOM = "\ufeff"


class Passage:
    """Text in one format. `text` has LF line ends and no BOM, however `saved` was saved."""

    def __init__(
        self, saved: str, format: str, cell: int | None = None, tags: tuple[str, ...] = ()
    ) -> None:
        self.saved = saved
        self.format = format
        self.cell = cell
        self.tags = tags
        self.path: Path | None = None  # of the file that holds it
        text = saved.removeprefix(BOM)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def document(self) -> "Document":
        from llm_residue.formats.readers import read_document

        return read_document(self.text, self.format, bool(self.cell))

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.text)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset in `text`, from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_span(self, offset: int) -> tuple[int, int]:
        """The line that holds an offset, without its line end."""
        line = bisect_right(self.line_starts, offset)
        return self.line_starts[line - 1], self.line_starts[line] - 1

    def saved_offset(self, offset: int) -> int:
        """Where an offset in `text` stands in `saved`."""
        if len(self.saved) == len(self.text):
            return offset
        line, column = self.position(offset)
        return self._saved_line_starts[line - 1] + column - 1

    @cached_property
    def _saved_line_starts(self) -> list[int]:
        # A CRLF becomes two characters that end in LF, so every line keeps its saved length.
        starts = line_starts(self.saved.replace("\r\n", " \n").replace("\r", "\n"))
        return [int(self.saved.startswith(BOM)), *starts[1:]]


class Source:
    """A file's text. The format follows from the name unless it is given."""

    def __init__(self, text: str, path: Path, format: str | None = None) -> None:
        self.text = text
        self.path = path
        self.format = format or _known_format(path)
        if "\0" in text:
            raise FileError(_nul_cause(text), path)
        if self.format == "notebook":
            from llm_residue.formats.notebook import read_cells

            self.passages = read_cells(text, path)
        else:
            self.passages = [Passage(text, self.format)]
        for passage in self.passages:
            passage.path = path

    @property
    def notices(self) -> list[Notice]:
        message = "is not UTF-8, so only its ASCII text was checked. Save it as UTF-8."
        return [] if _is_utf8(self.text) else [Notice(self.path, message)]

    @cached_property
    def layout(self) -> "NotebookLayout":
        from llm_residue.formats.notebook_layout import NotebookLayout

        return NotebookLayout(self.text)


def read_source(path: Path, format: str | None = None) -> Source:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            os.listdir(path)  # the walk gives only folders that it could not list, so say why
        if not stat.S_ISREG(status.st_mode):
            raise FileError("is not a regular file.", path)
        check_size(status.st_size, path)
        format = format or _known_format(path)
        with open(path, "rb", buffering=0) as file, reading(path):
            return Source(decode(file.readall()), path, format)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}.", path) from error


def check_size(size: int, path: Path) -> None:
    if size > MAX_FILE_BYTES:
        raise FileError(f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.", path)


def decode(data: bytes) -> str:
    """Stray bytes pass through, so that `encode` gives a Windows-1252 file back unchanged."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def legible(text: str) -> str:
    """Valid Unicode of the same length. A stray byte is most often a Windows-1252 character."""
    return re.sub("[\ud800-\udfff]", _windows_1252, text)


def _windows_1252(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace")


def line_starts(text: str) -> list[int]:
    """Where each line starts, and where one more would."""
    return [0, *accumulate(len(line) + 1 for line in text.split("\n"))]


def _is_utf8(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def _nul_cause(text: str) -> str:
    first = text.index("\0")
    if first < 2 or not _is_utf8(text[:first]):
        return "holds NUL bytes, so it is UTF-16 or binary. Save it as UTF-8."
    before = Passage(text[:first], "")
    line, column = before.position(len(before.text))
    return f"holds stray NUL bytes, the first at line {line}, column {column}. Remove them."


def _known_format(path: Path) -> str:
    if format := format_of(path.name):
        return format
    raise FileError("is not a kind of file that llm-residue reads.", path)
