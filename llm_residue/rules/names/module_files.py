"""The files of a package's modules, and their text."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from llm_residue.formats.source import read_source
from llm_residue.model.errors import FileError
from llm_residue.model.text import BOM


def module_files(top: str, folders: Sequence[Path]) -> dict[str, Path]:
    """By dotted name. The first folder that has a module counts."""
    return {
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path
        for folder in reversed(folders)
        for path in (*folder.glob(f"{top}/**/*.py"), *folder.glob(f"{top}.py"))
    }


def code_of(path: Path) -> str:
    return read_source(path, "code:python").text.removeprefix(BOM).replace("\r\n", "\n")


def text_of(path: Path) -> str:
    """Empty for a file that cannot be read."""
    with suppress(FileError):
        return code_of(path)
    return ""
