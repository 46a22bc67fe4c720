"""Read a notebook's cells. Outputs and raw cells are exempt, so they are left out."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from llm_residue.formats.table import is_program
from llm_residue.model.errors import FileError
from llm_residue.model.text import BOM


class Cell(NamedTuple):
    text: str
    format: str
    number: int
    tags: tuple[str, ...]


def read_cells(text: str, path: Path) -> list[Cell]:
    try:
        return cells_of(json.loads(text.removeprefix(BOM)))
    except json.JSONDecodeError as error:
        raise FileError(_why_not_json(error), path) from error
    except RecursionError as error:
        raise FileError("is nested too deeply to be a notebook.", path) from error
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise FileError("is JSON, but not a notebook of format 3 or 4.", path) from error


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
    language = _language(notebook.get("metadata") or {})
    found = []
    for number, cell in enumerate(cells, 1):
        text = "".join(cell.get("source", cell.get("input", "")))
        tags = tuple((cell.get("metadata") or {}).get("tags") or ())
        if cell["cell_type"] in ("markdown", "heading"):
            found.append(Cell(text, "markdown", number, tags))
        elif cell["cell_type"] == "code":
            format = f"code:{cell.get('language', language).lower()}"
            found.append(Cell(text, format, number, tags))
    return found


def as_json(given: Sequence[Cell]) -> str:
    """A notebook with these cells, by number. The gaps are filled, so that the numbers hold."""
    cells: list[object] = [{"cell_type": "raw"}] * max((c.number for c in given), default=0)
    for text, format, number, tags in given:
        kind = "code" if is_program(format) else "markdown"
        cells[number - 1] = {"cell_type": kind, "source": text, "metadata": {"tags": tags}}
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


def _language(metadata: dict[str, Any]) -> str:
    info = metadata.get("language_info") or {}
    kernel = metadata.get("kernelspec") or {}
    return str(info.get("name") or kernel.get("language") or "python")
