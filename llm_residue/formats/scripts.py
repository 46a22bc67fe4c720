"""The text cells of notebooks that are scripts: jupytext, sphinx-gallery, Databricks and marimo."""

import re
from collections.abc import Iterator
from pathlib import Path

from llm_residue.formats.inset import Inset, tags_in
from llm_residue.formats.python_strings import string_at, string_inset
from llm_residue.formats.table import PUBLISHED_RAW, magic_format
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, MappedText

_PERCENT = regex(r"^# ?%%(?:%*[ \t].*)?$", re.MULTILINE)
_KIND = regex(r"\[(?:(?P<text>markdown|md)|raw)\]")
_MIME_TYPE = regex(r"""(?:raw_mimetype|format)=["']([\w/-]+)""")
_COMMENT_LINES = regex(r"#.*(?:\n+#.*)*")
_LEADER = regex(r"^#(?: MAGIC\b)? ?", re.MULTILINE)
_SPACE = regex(r"\s*")
# A second line of hashes makes it a banner, as in any module.
_GALLERY_BLOCK = regex(
    r"^(?:# ?%%.*|#{20,} *)\n((?>#(?! ?%%)(?: .*)?(?:\n|\Z))++)(?!#{20})", re.MULTILINE
)
_GALLERY_TITLE = regex(r"\S.*\n([=\-~^*#+])\1{3,}[ \t]*\n")
_DATABRICKS_CELL = regex(r"^# MAGIC (%\w+)[ \t]*(?:\n# MAGIC.*|.*)+", re.MULTILINE)
_MARIMO_CALL = regex(r'\.md(?<=\bmo\.md)\(\s*(?:text *= *)?(?=[rRfF]{0,2}")')
_ARGUMENT_END = regex(r"\s*[,).]")
_MAGIC = regex(r"\s*(%%?\w+)(?:[ \t]+-.*)?[ \t]*\n?")


def percent_cells(code: str, outline: str, format: str) -> Iterator[Inset]:
    """jupytext's. A cell of code matters only for its tags."""
    markers = [m for m in _PERCENT.finditer(code) if outline[m.start()] != "."]
    ends = [*(marker.start() for marker in markers[1:]), len(code)]
    for marker, end in zip(markers, ends, strict=False):
        tags = tags_in(marker[0])
        start = next(_SPACE.finditer(code, marker.end(), end)).end()
        inner = _text_format(marker[0])
        string = start < end and string_at(code, start)
        if tags:
            yield Inset(marker.start(), end, format, tags=tags)
        if inner and string:
            yield string_inset(code, string, inner, is_cell=True)
        elif inner and (lines := _COMMENT_LINES.match(code, start, end)):
            yield _commented(*lines.span(), inner)


def gallery_blocks(code: str, outline: str, docstring: Inset) -> Iterator[Inset]:
    """sphinx-gallery's, in a script that opens with a title and has no cell of jupytext's."""
    if not _GALLERY_TITLE.search(code, docstring.start, docstring.end):
        return
    if any(_KIND.search(marker) for marker in _PERCENT.findall(code)):
        return
    blocks = [block for block in _GALLERY_BLOCK.finditer(code) if outline[block.start()] != "."]
    if blocks:
        yield docstring._replace(format="rst", is_cell=True)
    for block in blocks:
        yield _commented(block.start(1), block.start(1) + len(block[1].rstrip("\n")), "rst")


def is_example(code: str, path: Path | None) -> bool:
    """Without any text cell: a script in cells, or one that sphinx-gallery runs by default."""
    is_plot = path and path.name.startswith("plot_") and _GALLERY_TITLE.search(code)
    return bool(is_plot or _PERCENT.search(code))


def databricks_cells(code: str) -> Iterator[Inset]:
    for cell in _DATABRICKS_CELL.finditer(code):
        start = next(_SPACE.finditer(code, cell.end(1), cell.end())).end()
        if (format := magic_format(cell[1])) and code.startswith("#", start, cell.end()):
            yield _commented(start, cell.end(), format)


def marimo_cells(code: str, outline: str) -> Iterator[Inset]:
    for call in _MARIMO_CALL.finditer(outline):
        string = string_at(code, call.end())
        if string and _ARGUMENT_END.match(outline, string[1]):
            yield string_inset(code, string, "markdown", is_cell=True, breaks=True)


def magic_cell(code: str) -> Inset | None:
    """A notebook's code cell whose first line says that the rest is in another language."""
    magic = _MAGIC.match(code)
    format = magic and magic_format(magic[1])
    # With one percent sign, IPython's magic takes only its own line.
    if not magic or not format or not (magic[1].startswith(("%%", "%md")) or "\n" in magic[0][-1]):
        return None
    return Inset(magic.end(), len(code), format, is_cell=True)


def _text_format(marker: str) -> str | None:
    kind, mime_type = _KIND.search(marker), _MIME_TYPE.search(marker)
    if kind and kind["text"]:
        return "markdown"
    return PUBLISHED_RAW.get(mime_type[1]) if kind and mime_type else None


def _commented(start: int, end: int, format: str) -> Inset:
    return Inset(start, end, format, _uncommented, _is_one_cell, is_cell=True)


def _is_one_cell(comments: str) -> bool:
    return bool(_COMMENT_LINES.fullmatch(comments)) and not _PERCENT.search(comments)


def _uncommented(code: str, start: int, end: int) -> MappedText:
    leaders = (Edit(*leader.span()) for leader in _LEADER.finditer(code, start, end))
    return MappedText(code, leaders, start, end)
