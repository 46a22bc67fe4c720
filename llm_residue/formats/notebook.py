"""Read a notebook's cells. Outputs and raw cells that no page shows are left out."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from llm_residue.formats.table import PUBLISHED_RAW, code_format, is_program
from llm_residue.model.errors import FileError
from llm_residue.model.text import BOM


class Cell(NamedTuple):
    text: str
    format: str
    number: int
    tags: tuple[str, ...]
    is_raw: bool = False


def read_cells(text: str, path: Path) -> list[Cell]:
    try:
        return cells_of(json.loads(text.removeprefix(BOM), object_hook=_without_outputs))
    except json.JSONDecodeError as error:
        raise FileError(_why_not_json(error), path) from error
    except RecursionError as error:
        raise FileError("is nested too deeply to be a notebook.", path) from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise FileError("is JSON, but not a notebook of format 3 or 4.", path) from error


def _without_outputs(node: dict[str, Any]) -> dict[str, Any]:
    """They can be nearly all of a notebook, so they are let go as each cell is read."""
    node.pop("outputs", None)
    return node


def _why_not_json(error: json.JSONDecodeError) -> str:
    if not error.doc.strip():
        return "is empty, so it is not a notebook."
    if error.doc.startswith("version https://git-lfs"):
        return 'is a Git LFS pointer, not the notebook. Run "git lfs pull".'
    if conflict := re.search("^<{7}", error.doc, re.MULTILINE):
        line = error.doc.count("\n", 0, conflict.start()) + 1
        return f"holds a merge conflict at line {line}. Resolve it."
    return invalid_json(error)


def invalid_json(error: json.JSONDecodeError) -> str:
    return f"is not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})."


def cells_of(notebook: dict[str, Any]) -> list[Cell]:
    if "cells" in notebook:
        cells = notebook["cells"]
    else:
        cells = [cell for sheet in notebook["worksheets"] for cell in sheet["cells"]]
    if not isinstance(cells, list):
        raise TypeError("cells must be a list")
    kernel = _kernel_format(notebook.get("metadata") or {})
    found = []
    for number, cell in enumerate(cells, 1):
        lines = cell.get("source", cell.get("input", ""))
        text = ("\n" if "cells" not in notebook and lacks_line_ends(lines) else "").join(lines)
        metadata = cell.get("metadata") or {}
        tags = tuple(metadata.get("tags") or ())
        if cell["cell_type"] in ("markdown", "heading"):
            found.append(Cell(text, "markdown", number, tags))
        elif cell["cell_type"] == "code":
            format = code_format(cell["language"]) if "language" in cell else kernel
            found.append(Cell(text, format, number, tags))
        elif shown := PUBLISHED_RAW.get(str(metadata.get("raw_mimetype", metadata.get("format")))):
            found.append(Cell(text, shown, number, tags, is_raw=True))
    return found


def lacks_line_ends(lines: object) -> bool:
    """Early writers of format 3 left them out, and nbformat tells so by the first line."""
    return isinstance(lines, list) and len(lines) > 1 and not lines[0].endswith(("\n", "\r"))


def as_json(given: Sequence[Cell]) -> str:
    """A notebook with these cells, by number. The gaps are filled, so that the numbers hold."""
    mime_types = {format: mime_type for mime_type, format in PUBLISHED_RAW.items()}
    cells: list[object] = [{"cell_type": "raw"}] * max((c.number for c in given), default=0)
    for text, format, number, tags, is_raw in given:
        kind = "raw" if is_raw else "code" if is_program(format) else "markdown"
        metadata = {"tags": tags, "format": mime_types.get(format)}
        cells[number - 1] = {"cell_type": kind, "source": text, "metadata": metadata}
    return json.dumps({"cells": cells})


def replace_cells(notebook: dict[str, Any], texts: Mapping[int, str]) -> None:
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    for number, text in texts.items():
        cell = cells[number - 1]
        cell["input" if "input" in cell else "source"] = text


def prepend_cell(notebook: dict[str, Any], markdown: str, cell_id: str) -> None:
    cells = notebook.get("worksheets", [notebook])[0]["cells"]
    # The cells' own class, since nbformat's are read by attribute.
    new = type(cells[0])(cell_type="markdown", metadata={}, source=markdown)
    if "id" in cells[0]:
        new["id"] = cell_id
    cells.insert(0, new)


def _kernel_format(metadata: dict[str, Any]) -> str:
    info = metadata.get("language_info") or {}
    kernel = metadata.get("kernelspec") or {}
    lexer = str(info.get("pygments_lexer") or "")
    return code_format(str(info.get("name") or kernel.get("language") or lexer or "python"), lexer)
