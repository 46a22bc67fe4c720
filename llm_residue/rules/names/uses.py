"""Follow imported names through a page's examples, to where they are read and called."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from llm_residue.formats.samples import Code
from llm_residue.formats.sessions import Line
from llm_residue.model.regex import regex
from llm_residue.model.text import encode
from llm_residue.rules.names.imports import python_imports
from llm_residue.rules.names.occurrences import Word
from llm_residue.rules.names.syntax import (
    Function,
    bound_names,
    in_scope,
    last_name,
    module_tree,
    parse,
    strings,
)

CALLED = "()"  # in a path: what calling the name before it gives
ENTERS = ("__enter__", "__aenter__")
REACH = 50  # the most lines of one call in a fragment

Path = tuple[str, ...]

_GOES_ON = regex(r"$|[\s#)\]}]|(?:else|elif|except|finally)\b")
_ARGUMENTS_LEFT_OUT = regex(r"(?<=,)(\s*)\.\.\.(?=,?\s*(?:#.*\s*)?\))")
_SLOT = regex(r"(?<=[=(, ])<[A-Za-z][A-Za-z _-]*>(?=\s*[,)]|$)", re.MULTILINE)
_CALL_START = regex(r"\s*+(?:@|[\w.]++ *= *|return |(?:async )?with )?(?:await )?(\w++)[\w.]*+\(")
_PARENTHESIS = regex(r""""[^"]*"|'[^']*'|#.*|[()]""")
_MAY_BE_BOUND = regex(r"(?:\b(?:def|class) +|(?<![\w.]))(\w++)(?![.(])|(?:def|class) +(\w+)")


class Use(NamedTuple):
    path: Path  # from the top package
    members: list[Word]  # the names after a dot that are written here; they end the path
    keywords: list[Word]


class Examples:
    """Give it a page's blocks in order. It knows a name only while the name surely has a value."""

    def __init__(self) -> None:
        self.own_names: set[str] = set()  # the members that the page itself sets or probes for
        self._paths: dict[str, Path] = {}
        self._imported: dict[str, Path] = {}  # by the module whose docstrings are read
        self._lines: list[Line] = []
        self._uses: list[Use] = []

    def enter_module(self, module: Path, source: str) -> None:
        """An example starts with what its module defines, and often the package."""
        self._bind(module[0], module[:1])
        for node in module_tree(source).body:
            if isinstance(node, Function | ast.ClassDef):
                self._bind(node.name, (*module, node.name))
            elif isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node)
                for name in bound_names(node.names):
                    if getattr(node, "level", 0):
                        self._bind(name, (*module, name))
                    if len(path := self._paths.get(name, ())) > 1:
                        self._imported[name] = path
            else:
                self._forget(*in_scope([node]))

    def read(self, lines: list[Line], is_doctest: bool) -> list[Use]:
        """Only a doctest runs with its module's imports. Other code may mean a namesake."""
        self._uses = []
        names = [n for n, path in self._imported.items() if self._paths.get(n) is path]
        hidden = {} if is_doctest else {name: self._paths.pop(name) for name in names}
        if not self._read_whole(lines):
            for statement in _statements(lines):
                if not self._read_whole(statement):
                    self._read_fragment(statement)
        self._paths = hidden | self._paths
        return self._uses

    def _read_whole(self, lines: list[Line]) -> bool:
        text = _SLOT.sub(lambda slot: "_" * len(slot[0]), _joined(lines))
        if tree := parse(text) or parse(_ARGUMENTS_LEFT_OUT.sub(r"\1**_", text)):
            self._lines = lines
            with suppress(RecursionError):
                self._visit_all(tree.body)
                return True
        return False

    def _read_fragment(self, lines: list[Line]) -> None:
        """Of a statement that does not parse, the imports and the calls that do."""
        text = _joined(lines)
        for names in _MAY_BE_BOUND.findall(text):
            self._paths.pop("".join(names), None)
        for found in python_imports(Code(0, text)):
            if found.alias:
                self._paths[found.alias] = tuple(word.text for word in found.path)
        for number, line in enumerate(lines):
            if (start := _CALL_START.match(line.text)) and start[1] in self._paths:
                rest = lines[number + 1 : number + REACH]
                self._read_whole(_call([line.after(start.start(1)), *rest]))

    def _visit_all(self, nodes: Sequence[ast.AST]) -> None:
        for node in nodes:
            self._visit(node)

    def _visit(self, node: ast.AST) -> None:
        children = list(ast.iter_child_nodes(node))
        match node:
            case ast.Import() | ast.ImportFrom():
                self._import(node)
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                self._visit(value)
                self._bind(name, self._path(value))
            case ast.With(items=items, body=body) | ast.AsyncWith(items=items, body=body):
                for item in items:
                    path = self._path(item.context_expr)
                    self._visit(item)
                    if path and isinstance(item.optional_vars, ast.Name):
                        enter = ENTERS[isinstance(node, ast.AsyncWith)]
                        self._bind(item.optional_vars.id, (*path, enter, CALLED))
                self._visit_all(body)
            case ast.Assign(targets=targets, value=value):
                self._visit_all([value, *targets])
            case ast.Attribute(value=value, attr=name, ctx=ast.Store()):
                self.own_names.add(name)
                self._visit(value)
            case ast.Attribute():
                self._note(node, [])
                while isinstance(node, ast.Attribute):
                    node = node.value
                self._visit(node)
            case ast.Call(func=function, keywords=keywords, args=arguments):
                if last_name(function) in ("hasattr", "setattr"):
                    self.own_names |= strings(*arguments)
                self._note(function, keywords)
                self._visit_all(children)
            case ast.If() | ast.Try() | ast.Match() | ast.For() | ast.While():
                self._visit_branches(children)
            case _ if isinstance(node, Function | ast.ClassDef | ast.Lambda) or hasattr(
                node, "generators"
            ):
                self._visit_scope(node, children)
            case _:
                self._forget(node)
                self._visit_all(children)

    def _visit_scope(self, node: ast.AST, children: list[ast.AST]) -> None:
        decorators = getattr(node, "decorator_list", [])
        self._visit_all(decorators)
        children = [child for child in children if child not in decorators]
        outer = self._paths.copy()
        self._forget(*in_scope(children))
        self._visit_all(children)
        self._paths = outer
        self._forget(node)

    def _visit_branches(self, children: list[ast.AST]) -> None:
        """Afterwards, a name that could have either of two values is not known."""
        counts = Counter([*self._paths, *bound_names(in_scope(children))])
        self._visit_all(children)
        self._paths = {name: path for name, path in self._paths.items() if counts[name] == 1}

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            path = tuple(alias.name.split("."))
            if alias.name == "*":
                self._paths = {name: old for name, old in self._paths.items() if len(old) == 1}
            elif isinstance(node, ast.Import):
                self._bind(alias.asname or path[0], path if alias.asname else path[:1])
            else:
                module = tuple((node.module or "").split("."))
                self._bind(alias.asname or alias.name, () if node.level else module + path)

    def _bind(self, name: str, path: Path) -> None:
        self._paths.pop(name, None)
        if path:
            self._paths[name] = path

    def _forget(self, *nodes: ast.AST) -> None:
        for name in bound_names(nodes):
            self._paths.pop(name, None)

    def _path(self, node: ast.expr) -> Path:
        match node:
            case ast.Name(id=name):
                return self._paths.get(name, ())
            case ast.Attribute(value=inner, attr=name) if path := self._path(inner):
                return (*path, name)
            case ast.Call(func=inner) if path := self._path(inner):
                return (*path, CALLED)
        return ()

    def _note(self, node: ast.expr, keywords: list[ast.keyword]) -> None:
        if path := self._path(node):
            named = [self._word(k.lineno, k.col_offset, k.arg) for k in keywords if k.arg]
            self._uses.append(Use(path, self._members(node), named))

    def _members(self, node: ast.expr) -> list[Word]:
        match node:
            case ast.Attribute(value=inner, attr=name, end_lineno=int(line)):
                column = (node.end_col_offset or 0) - len(encode(name))
                return [*self._members(inner), self._word(line, column, name)]
        return []

    def _word(self, number: int, byte: int, name: str) -> Word:
        """`ast` counts columns in bytes."""
        line = self._lines[number - 1]
        start = line.start + len(encode(line.text)[:byte].decode(errors="ignore"))
        return Word(start, start + len(name), name)


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _call(lines: list[Line]) -> list[Line]:
    """As far as the parenthesis that closes the first one."""
    depth = 0
    for number, line in enumerate(lines):
        for mark in _PARENTHESIS.finditer(line.text):
            depth += (mark[0] == "(") - (mark[0] == ")")
            if mark[0] == ")" and not depth:
                return [*lines[:number], Line(line.start, line.text[: mark.end()])]
    return []


def _statements(lines: list[Line]) -> Iterator[list[Line]]:
    """Cut a block that does not parse at each line that seems to start a statement."""
    starts = [n for n, line in enumerate(lines) if not n or not _GOES_ON.match(line.text)]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        yield lines[start:end]
