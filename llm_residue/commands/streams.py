"""The standard streams, any of which may be closed or full."""

import os
import sys
from pathlib import Path
from typing import TextIO

from llm_residue.errors import FileError
from llm_residue.finding import printable
from llm_residue.read.source import MAX_FILE_BYTES


def read_stdin(name: Path) -> bytes:
    if sys.stdin is None:
        raise FileError("standard input is closed.", name)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise FileError(f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.", name)
    return data


def write_error(error: object) -> None:
    try:
        print(f"error: {printable(str(error))}", file=sys.stderr)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Python would otherwise try the broken stream again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
