"""Modules whose `__getattr__` gives names on demand."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name

import griffe

from llm_residue.rules.names.modules import find, package_of, source_of, tree_of
from llm_residue.rules.names.syntax import bound_names, definitions, last_name, strings


def may_serve(module: griffe.Module, name: str) -> bool:
    """A `__getattr__` that goes by a written table, or by a stub, serves only the names in it."""
    tree = tree_of(module)
    if not (hooks := definitions(tree, "__getattr__")):
        return False
    if name in strings(tree):
        return True
    tables = set(_tables(module))
    match hooks:
        case [ast.FunctionDef(args=ast.arguments(args=[asked]), body=body)]:
            return not _tests_each_name(body, asked.arg, tables)
        case [ast.Assign(value=ast.Call() as call)] if last_name(call) == "attach_stub":
            return not module.extra["stub"]
        case [ast.Assign(value=ast.Call(args=arguments, keywords=keywords))]:
            given = [*arguments, *(keyword.value for keyword in keywords)]
            given = [node for node in given if ast.unparse(node) != "__name__"]
            return not given or not all(_is_table(node, tables) for node in given)
    return True


def served(module: griffe.Module, name: str) -> griffe.Object | None:
    """What a name stands for, if the table or an import in `__getattr__` says where it lives."""
    if name not in source_of(module) or not (hooks := definitions(tree_of(module), "__getattr__")):
        return None
    homes: set[str] = set()
    for node in ast.walk(tree_of(module)):
        if isinstance(node, ast.Dict):
            entries = [strings(*filter(None, e)) for e in zip(node.keys, node.values, strict=True)]
            homes.update(*(entry for entry in entries if name in entry))
    for node in ast.walk(hooks[0]):
        if isinstance(node, ast.ImportFrom) and name in bound_names(node.names):
            homes.add("." * node.level + (node.module or ""))
    found = set()
    for home in (homes - {name}) | {f".{relative}" for relative in homes - {name}}:
        with suppress(ImportError):
            found.add(find(module, f"{resolve_name(home, package_of(module))}.{name}"))
    found.discard(None)
    return found.pop() if len(found) == 1 else None


def _tables(module: griffe.Module) -> Iterator[str]:
    for node in tree_of(module).body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and _is_table(node.value, set()):
            for table in bound_names(ast.walk(node)):
                grows = rf"\b{table}(?:\.(?:update|extend|append|add|setdefault)|\[.*\] *=| *[+|]=)"
                if not re.search(grows, source_of(module)):
                    yield table


def _is_table(node: ast.expr | None, tables: set[str]) -> bool:
    parts = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", [node])
    is_fixed = (isinstance(p, ast.Constant) or getattr(p, "id", "") in tables for p in parts)
    return bool(parts) and all(is_fixed)  # an empty one is filled elsewhere


def _tests_each_name(body: list[ast.stmt], asked: str, tables: set[str]) -> bool:
    """Whether each way to a `return` has first found the name in a table."""
    table = f"(?:{'|'.join(tables) or '(?!)'})"
    entry = rf"\(?(?:\w+ := )?{table}\.get\({asked}(?:, None)?\)\)?"
    for statement in body:
        text = ast.unparse(statement)
        match statement:
            case ast.If(test=ast.Compare(ast.Name(id=left), [test], [right]), orelse=rest) if (
                left == asked and _is_table(right, tables)
            ):
                if isinstance(test, ast.NotIn | ast.NotEq):
                    return isinstance(statement.body[-1], ast.Raise)
                if rest:
                    return _tests_each_name(rest + body[body.index(statement) + 1 :], asked, tables)
            case ast.If(orelse=[]) if re.match(rf"if {entry}(?: is not None)?:", text):
                pass
            case ast.If() if re.match(rf"if (?:not {entry}|{entry} is None):\s+raise ", text):
                return True
            case ast.Assign(targets=[ast.Name(id=name)]) if re.search(rf"= {entry}$", text):
                entry = name
            case ast.Try(handlers=handlers) if re.match(rf"try:\n.*\b{table}\[{asked}\]", text):
                return all(isinstance(handler.body[-1], ast.Raise) for handler in handlers)
            case ast.Raise():
                return True
            case _ if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                return False
    return False
