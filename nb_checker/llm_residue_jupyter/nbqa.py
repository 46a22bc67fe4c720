"""`nbqa llm_residue_jupyter`. Fixes go to nbQA's extract, and nbQA writes the notebook."""

import argparse
import re
from functools import partial
from pathlib import Path

from llm_residue import FileError
from llm_residue.commands.notebooks import check_extracts
from llm_residue.formats.source import read_source
from llm_residue.site.notebooks import MODES, Extract

_NAME = re.compile(r"(?P<stem>.*)\w{8}_nbqa_ipynb\.(?:md|py)")
_SEPARATOR = re.compile(r"^# %%NBQA-(?:MD|CELL)-SEP[0-9a-f]+\r?\n", re.MULTILINE)
_STAND_IN_FOR_MAGIC = re.compile(r"0x[0-9A-F]+")


def is_extract(path: str) -> bool:
    return bool(_NAME.fullmatch(Path(path).name))


def main() -> int:
    parser = argparse.ArgumentParser(prog="nbqa llm_residue_jupyter")
    parser.add_argument("extracts", nargs="+", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("--strict", action="store_true")
    parser.add_argument("--mode", choices=MODES, default="enforce")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    arguments, others = parser.parse_known_args()
    if others:
        parser.error(f"{others[0]} does not work under nbQA. Run nbresidue for the other flags.")
    extracts = {_notebook_of(file): file for file in arguments.extracts}
    return check_extracts(
        {nb: partial(_read, file, nb) for nb, file in extracts.items()}, arguments
    )


def _notebook_of(extract: Path) -> Path:
    stem = _NAME.sub(r"\g<stem>", extract.name)
    notebook, jupytext = (extract.with_name(stem + suffix) for suffix in (".ipynb", ".md"))
    return notebook if notebook.exists() else jupytext


def _read(path: Path, notebook: Path) -> Extract:
    file = read_source(path)
    starts = [separator.end() for separator in _SEPARATOR.finditer(file.text)]
    if file.text.strip() and not starts:
        raise FileError("has cells that this nbQA separates in a new way. Run nbresidue.", notebook)
    copies = zip(starts, _SEPARATOR.split(file.text)[1:], strict=True)
    spans = [(start, start + len(copy.rstrip("\r\n"))) for start, copy in copies]
    saved = read_source(notebook).passages if notebook.suffix == ".ipynb" else []
    return Extract(file, spans, notebook, saved, _is_copy)


def _is_copy(copy: str, saved: str) -> bool:
    """Equal but for what nbQA changes: blank lines, a final semicolon and magics."""
    copied, original = (text.replace(";", "").split() for text in (copy, saved))
    if copied == original or not _STAND_IN_FOR_MAGIC.search(copy):
        return copied == original
    lines = copy.replace(";", "").splitlines()
    kept = (line for line in lines if not _STAND_IN_FOR_MAGIC.search(line))
    return {word for line in kept for word in line.split()} <= set(original)
