"""Standard input, which may be closed or endless."""

import sys
from pathlib import Path

from llm_residue.formats.source import check_size
from llm_residue.model.errors import FileError, reading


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
