"""Cut the docstrings out of Python files, so that each reads as a small page."""

import ast
import re
import warnings
from collections.abc import Iterator

from llm_residue.formats.source import Passage
from llm_residue.model.text import Edit, MappedText

_OPENER = re.compile(r"""[rRuU]?("{3}|'{3}|"|')""")
_INDENT = re.compile(r"(?<=\n)[^\S\n]*(?=\S)")


def docstrings(code: Passage, module: str) -> Iterator[tuple[str, MappedText]]:
    """Each owner's name, and its docstring without quotes or indent. Broken code has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code.text.encode(errors="replace").decode())
    except (SyntaxError, RecursionError):
        return
    for owner, node in _strings(tree, "", module):
        yield owner, _cut(code, node)


def _strings(node: ast.AST, prefix: str, owner: str) -> Iterator[tuple[str, ast.expr]]:
    for child in ast.iter_child_nodes(node):
        match child:
            case ast.Expr(ast.Constant(str())):
                yield owner, child.value
            case ast.ClassDef(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                yield from _strings(child, f"{prefix}{name}.", prefix + name)
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                owner = prefix + name
            case ast.stmt():
                yield from _strings(child, prefix, owner)


def _cut(passage: Passage, node: ast.expr) -> MappedText:
    def offset(line: int, byte_column: int) -> int:
        start = passage.line_starts[line - 1]
        head = passage.text[start : start + byte_column].encode(errors="replace")[:byte_column]
        return start + len(head.decode())

    start = offset(node.lineno, node.col_offset)
    end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
    if opener := _OPENER.match(passage.text, start):
        start, end = opener.end(), end - len(opener[1])
    indent = min(map(len, _INDENT.findall(passage.text, start, end)), default=0)
    margins = re.compile(rf"(?<=\n).{{0,{indent}}}").finditer(passage.text, start, end)
    return MappedText(passage.text, (Edit(*margin.span()) for margin in margins), start, end)
