"""What a reader would type from a code block: its lines without margins, prompts and output."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.samples import Code, code_blocks
from llm_residue.formats.source import Embedded, Passage
from llm_residue.model.regex import regex

PYTHON = regex(r"|\{?i?py(?:thon|con|odide)?3?\}?(?: .*)?|(?:doc)?test\w*|code(?:-cell|-block)?")
_SHELL = regex(
    r"(?:|(?:ba|z|fi)?sh|shell|(?:sh|shell|bash)-?session|console|terminal|te?xt|none"
    r"|powershell|pwsh|ps1|bat|cmd|doscon)(?: .*)?"
)
_QUOTE_MARKS = regex(r"(?:[ \t]*>(?!>) ?)*")
_PYTHON_PROMPT = regex(r"\s*(?:>>>|(?:&gt;){3}|In \[[\d ]*\]:)(?: |$)")
_PYTHON_CONTINUES = regex(r"\s*\.{3,}:?(?: |$)")
_SHELL_PROMPT = regex(r"\s*(?:\([\w.-]+\) ?)?(?:[\w.-]+@\S+?)?[$%❯] +")
_MAGIC = regex(r"\s*(?:%(?:time|timeit) +(?!-)|(?P<shell>! |[!%](?=[\w./])))")
# An install command is often commented out, so that it does not run each time.
_SHELL_ESCAPE = regex(r"\s*(?:# *)?[!%](?=[\w./])|\s*! ")
_CELL_MAGIC = regex(r"%%(\w+)")
_TIMED_OR_CAPTURED = ("time", "timeit", "capture")


class Line(NamedTuple):
    start: int  # in the passage
    text: str

    def after(self, length: int) -> "Line":
        return Line(self.start + length, self.text[length:])


def example_blocks(passage: Passage) -> Iterator[Code]:
    """The code blocks of a page, or the code between the text cells of a script."""
    if not passage.is_program or passage.cell or isinstance(passage, Embedded):
        yield from code_blocks(passage)
    elif _is_example_script(passage):
        cells = (inner.inset for inner in passage.embedded)
        cuts = [0, *(cell.start for cell in cells if cell.is_cell and not cell.is_string)]
        for start, end in zip(cuts, [*cuts[1:], None], strict=True):
            yield Code(start, passage.text[start:end], "python")


def _is_example_script(passage: Passage) -> bool:
    if passage.format != "code:python":
        return False
    from llm_residue.formats.scripts import is_example

    return bool(passage.text_cells) or is_example(passage.text, passage.path)


def python_lines(passage: Passage, code: Code) -> list[Line]:
    """Empty for a block in another language."""
    lines = _lines(passage, code) if PYTHON.fullmatch(code.language) else []
    if magic := _cell_magic(lines):
        lines = lines[1:] if magic in _TIMED_OR_CAPTURED else []
    if any(_PYTHON_PROMPT.match(line.text) for line in lines):
        lines = list(_prompted(lines))
    return [_without_magic(line) for line in lines]


def shell_lines(passage: Passage, code: Code) -> list[Line]:
    """Those of a shell block, and those that a Python block or cell hands to the shell."""
    lines = _lines(passage, code)
    if _cell_magic(lines) in ("bash", "sh"):
        return lines[1:]
    if _SHELL.fullmatch(code.language):
        has_output = any(_SHELL_PROMPT.match(line.text) for line in lines)
        return list(_commands(lines, _SHELL_PROMPT)) if has_output else lines
    return list(_commands(lines, _SHELL_ESCAPE)) if PYTHON.fullmatch(code.language) else []


def _lines(passage: Passage, code: Code) -> list[Line]:
    # In reST a block starts at its first word, so that line gets its margin back.
    start = passage.line_span(code.start)[0]
    margin = " " * (code.start - start)
    lines = []
    for text in (margin + code.text).split("\n"):
        marks = _QUOTE_MARKS.match(text)
        lines.append(Line(start, text).after(marks.end() if marks else 0))
        start += len(text) + 1
    indents = [len(text) - len(text.lstrip()) for _, text in lines if text.strip()]
    indent = min(indents, default=0)
    return [line.after(indent) for line in lines]


def _cell_magic(lines: list[Line]) -> str:
    magic = _CELL_MAGIC.match(lines[0].text) if lines else None
    return magic[1] if magic else ""


def _prompted(lines: list[Line]) -> Iterator[Line]:
    is_open = False  # in output, three dots stand for what was left out
    for line in lines:
        prompt = _PYTHON_PROMPT.match(line.text) or (is_open and _PYTHON_CONTINUES.match(line.text))
        is_open = bool(prompt)
        if prompt:
            yield line.after(prompt.end())


def _without_magic(line: Line) -> Line:
    if not (magic := _MAGIC.match(line.text)):
        return line
    indent = line.text[: len(line.text) - len(line.text.lstrip())]
    if magic["shell"]:
        return Line(line.start, f"{indent}pass")
    return Line(line.start + magic.end() - len(indent), indent + line.text[magic.end() :])


def _commands(lines: list[Line], prompt: re.Pattern[str]) -> Iterator[Line]:
    continues = False
    for line in lines:
        found = None if continues else prompt.match(line.text)
        if found or continues:
            yield line.after(found.end() if found else 0)
            continues = line.text.endswith("\\")
