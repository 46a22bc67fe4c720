"""Python as `ast` reads it, for examples and for the package's own source."""

import ast
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

Function = ast.FunctionDef | ast.AsyncFunctionDef


def parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=256)
def module_tree(source: str) -> ast.Module:
    """Empty if the source is for another version of Python."""
    return parse(source) or ast.Module([], [])


def last_name(node: ast.AST | None) -> str:
    """`option` for each of `option`, `click.option` and `click.option("-v")`."""
    match node:
        case ast.Call(func=inner) | ast.Subscript(value=inner):
            return last_name(inner)
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
    return ""


def first_name(node: ast.AST | None) -> str:
    """`click` for `click.option("-v")`."""
    match node:
        case ast.Call(func=inner) | ast.Attribute(value=inner):
            return first_name(inner)
    return node.id if isinstance(node, ast.Name) else ""


def strings(*nodes: ast.AST) -> set[str]:
    return {
        inner.value
        for node in nodes
        for inner in ast.walk(node)
        if isinstance(inner, ast.Constant) and isinstance(inner.value, str)
    }


def parameters(function: Function) -> list[str]:
    """Those that can be given by name."""
    return [argument.arg for argument in (*function.args.args, *function.args.kwonlyargs)]


def results(function: Function) -> list[ast.expr]:
    """What a function returns. A variable stands for each value that it is given."""
    nodes = list(in_scope(function.body))
    returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    values: dict[str, list[ast.expr]] = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(
                ast.Name(name), _, ast.expr() as value
            ):
                values.setdefault(name, []).append(value)
    bindings = Counter(bound_names([*ast.walk(function.args), *nodes]))

    def resolved(node: ast.expr, seen: frozenset[str]) -> Iterator[ast.expr]:
        node = _unwrapped(node)
        name = node.id if isinstance(node, ast.Name) and node.id not in seen else ""
        assigned = values.get(name, [])
        for value in assigned:
            yield from resolved(value, seen | {name})
        if not assigned or len(assigned) != bindings[name]:
            yield node

    return [value for result in returned for value in resolved(result, frozenset())]


def _unwrapped(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Call) and node.args:
        if last_name(node) in ("cast", "wraps"):
            return _unwrapped(node.args[-1])
        if last_name(node) == "update_wrapper":
            return _unwrapped(node.args[0])
    return node


def in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """The nodes and all below them, but not the inside of a function or class."""
    for node in nodes:
        yield node
        if not isinstance(node, Function | ast.ClassDef | ast.Lambda):
            yield from in_scope(ast.iter_child_nodes(node))


def bound_names(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Each name that these nodes bind, as often as they do."""
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.arg(arg=name):
                yield name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case _ if isinstance(named := getattr(node, "name", None), str):
                yield named  # a function, a class, an exception or a pattern


def definitions(scope: ast.Module | ast.ClassDef | Function, name: str) -> list[ast.stmt]:
    """The statements of a module or class that give a name its value."""
    return _definitions(scope).get(name, [])


@lru_cache(maxsize=1024)
def _definitions(scope: ast.Module | ast.ClassDef | Function) -> dict[str, list[ast.stmt]]:
    found: dict[str, list[ast.stmt]] = {}
    for statement in _statements(scope.body):
        for name in set(_binds(statement)):
            found.setdefault(name, []).append(statement)
    return found


def _statements(nodes: Iterable[ast.AST]) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, Function | ast.ClassDef | ast.expr):
            yield from _statements(ast.iter_child_nodes(node))


def _binds(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.Assign(targets=parts) | ast.Import(names=parts) | ast.ImportFrom(names=parts):
            return bound_names(in_scope(parts))
        case ast.AnnAssign(target=target):
            return bound_names([target])
    return bound_names([statement])
