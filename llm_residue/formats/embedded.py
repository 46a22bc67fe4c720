"""Which texts each format holds inside it, and cheap ways to tell that they need no reading."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import repeat
from typing import TYPE_CHECKING

from llm_residue.formats.inset import Inset
from llm_residue.formats.table import CATALOG, MARKDOWN_FORMATS
from llm_residue.model.regex import regex

if TYPE_CHECKING:
    from llm_residue.formats.document import Document

_PYTHON = "code:python"
_SCRIPTS = (_PYTHON, "code:r", "code:julia", "code:bash", "code:powershell")
_SCRIPT_CUES = ("# %%", "#%%", "# MAGIC %", "mo.md(")
_CHUNK_CUES = {"markdown": ("{code-cell}",), "quarto": ("```{", "``` {")}
_JUPYTEXT_HEADER = regex(r"---[ \t]*\n(?:(?!---).*\n)*?jupyter:[ \t]*\n")
_LEADER = regex(r"\n#(?: MAGIC)?")
_CELL_OPENING = regex(r"%md\b|\.md\(\s*(?:text *= *)?\w*")
_TITLE_WITHIN = 3000
_UNDERLINE = regex(r"\n([=\-~^*+])\1{3}")


def insets(
    text: str, format: str, is_cell: bool, document: Callable[[], "Document"]
) -> Iterator[Inset]:
    """Of two with the same span, the later counts."""
    if format == CATALOG:
        from llm_residue.formats.gettext import translations

        yield from translations(text)
    elif format in MARKDOWN_FORMATS and not is_cell:
        yield from _page_values(text)
        if kind := _chunk_kind(text, format):
            from llm_residue.formats.chunks import chunks

            yield from chunks(document(), kind)
    elif is_cell and (magic := _magic(text, format)):
        yield magic
    elif format in _SCRIPTS:
        yield from _in_script(text, format, is_cell)


@lru_cache(maxsize=1)
def may_hold_cells(text: str, format: str, is_cell: bool) -> bool:
    """Whether a program may have text in a known page format."""
    if is_cell:
        return bool(_magic(text, format))
    if format not in _SCRIPTS:
        return False
    has_banner = "#" * 20 in text and _UNDERLINE.search(text, 0, _TITLE_WITHIN)
    return bool(has_banner) or any(cue in text for cue in _SCRIPT_CUES)


def may_break_lines(text: str, format: str, is_cell: bool) -> bool:
    """Whether a `#` or a quote may stand between an embedded text's lines, and split a phrase."""
    if format in MARKDOWN_FORMATS and not is_cell:
        return bool(_chunk_kind(text, format))
    return format == CATALOG or may_hold_cells(text, format, is_cell)


def glance(text: str, format: str, is_cell: bool) -> str:
    """Holds each line of each embedded text as a line of its own, and is quick to make."""
    if format == CATALOG:
        from llm_residue.formats.gettext import all_translations

        return all_translations(text)
    if format in MARKDOWN_FORMATS and not is_cell:
        found = list(_page_values(text))
        if has_chunks := bool(_chunk_kind(text, format)):
            from llm_residue.formats.values import captions

            found += captions(text, 0, len(text))
        values = (inset.unwrap(text, inset.start, inset.end).text for inset in found)
        return "\n\n".join([*values, *([text, _unquoted_lines(text)] if has_chunks else [])])
    if may_hold_cells(text, format, is_cell):
        bare = _CELL_OPENING.sub("\n", _LEADER.sub("\n", text))
        if "mo.md(" in text and "\\n" in text:  # only a raw string keeps these
            bare += bare.replace("\\n", "\n")
    elif format == _PYTHON:
        bare = text
    else:
        return ""
    lines = _unquoted_lines(bare)
    # The comments of a cell in another language need their leaders.
    return f"{lines}\n{text}" if is_cell else lines


def _unquoted_lines(code: str) -> str:
    bare = code.replace('"""', "\n").replace("'''", "\n")
    return "\n".join(map(str.strip, bare.split("\n"), repeat(" \t\"'")))


def _page_values(text: str) -> Iterator[Inset]:
    if text.startswith(("---", "+++")):
        from llm_residue.formats.values import page_values

        yield from page_values(text)


def _chunk_kind(text: str, format: str) -> str | None:
    """Which way of writing cells that run the page uses."""
    if any(cue in text for cue in _CHUNK_CUES.get(format, ())):
        return format
    return "jupytext" if format == "markdown" and _JUPYTEXT_HEADER.match(text) else None


def _magic(text: str, format: str) -> Inset | None:
    if not format.startswith("code:") or not text.lstrip().startswith("%"):
        return None
    from llm_residue.formats.scripts import magic_cell

    return magic_cell(text)


def _in_script(code: str, format: str, is_cell: bool) -> Iterator[Inset]:
    from llm_residue.formats.python import docstrings, outline_of

    is_python = format == _PYTHON
    outline = outline_of(code) if is_python else " " * len(code)
    found = list(docstrings(code, outline, is_cell))
    yield from found
    if may_hold_cells(code, format, is_cell):
        from llm_residue.formats import scripts

        if found and not outline[: found[0].start].strip():
            yield from scripts.gallery_blocks(code, outline, found[0])
        yield from scripts.percent_cells(code, outline, format)
        yield from scripts.databricks_cells(code)
        yield from scripts.marimo_cells(code, outline)
