"""Cut the docstrings out of Python files, so that each reads as a small page."""

import ast
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from llm_residue.formats.source import Source
from llm_residue.site.origin import Origin, file_origins

_OPENER = re.compile(r"""[rRuU]?("{3}|'{3}|"|')""")


def docstring_origins(
    paths: Iterable[Path], format: str, published: Collection[str]
) -> list[Origin]:
    """Docstrings whose owner has a `published` name come first, and the whole files last."""
    files = file_origins(paths, "code:python")
    named = [
        (name, _cut(origin.file, node, format))
        for origin in files
        for name, node in _docstrings(origin.file)
    ]
    tails = {".".join(name.split(".")[-count:]) for name in published for count in (1, 2, 3)}
    named.sort(key=lambda pair: pair[0] not in tails)
    return [origin for _, origin in named] + files


def _docstrings(file: Source) -> Iterator[tuple[str, ast.expr]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.passages[0].text.encode(errors="replace").decode())
    except (SyntaxError, RecursionError):  # the whole file is still searched
        return
    yield from _strings(tree, "", file.path.stem)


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


def _cut(file: Source, node: ast.expr, format: str) -> Origin:
    passage = file.passages[0]

    def offset(line: int, byte_column: int) -> int:
        start = passage.line_starts[line - 1]
        head = passage.text[start : start + byte_column].encode(errors="replace")[:byte_column]
        return start + len(head.decode())

    start = offset(node.lineno, node.col_offset)
    end = offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
    if opener := _OPENER.match(passage.text, start):
        start, end = opener.end(), end - len(opener[1])
    first, *rest = passage.text[start:end].split("\n")
    indent = min((len(line) - len(line.lstrip()) for line in rest if line.strip()), default=0)
    text = "\n".join([first, *(line[indent:] for line in rest)])
    margins = [passage.position(start)[1] - 1, *(min(indent, len(line)) for line in rest)]
    return Origin(file, Source(text, file.path, format), node.lineno, margins)
