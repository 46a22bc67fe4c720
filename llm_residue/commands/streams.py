"""The standard streams, any of which may be closed or full."""

import os
import sys
from pathlib import Path
from typing import TextIO

from llm_residue.formats.source import check_size
from llm_residue.model.errors import FileError, reading
from llm_residue.model.finding import printable


def read_stdin(name: Path) -> bytes:
    if sys.stdin is None:
        raise FileError("standard input is closed.", name)
    data = bytearray()
    with reading(name):
        # One read up to the limit would reserve that much memory, however short the text.
        while piece := sys.stdin.buffer.read(1 << 20):
            data += piece
            check_size(len(data), name)
        return bytes(data)


def write_error(error: object) -> None:
    try:
        print(f"error: {printable(str(error))}", file=sys.stderr)
    except OSError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Python would otherwise try the broken stream again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
