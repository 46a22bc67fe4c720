"""Whether an object may have a member that griffe does not list. In doubt there is no finding."""

import ast
import builtins
import os
import re
import symtable
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

import griffe

_MODULE_MAGIC = re.compile(
    r"\bglobals\(\)|\b(?:locals|vars)\(\)(?:\.update|\[.*\] *=[^=])|^\s*exec\(|\b__path__ *[=.+]"
    r"|\bsys\.modules(?:\[__name__\]|\[.*\] *=[^=]|\.(?:update|setdefault))|\bsys\.meta_path\b"
    r"|\b__getattr__ *[,=]|@(?:enum\.)?global_enum",
    re.MULTILINE,
)
_CLASS_MAGIC = re.compile(
    r"\bsetattr\(\s*(?:self|cls)\b|__dict__(?:\.update|\[| = )|\b(?:locals|vars)\("
    r"|__(?:getattr|getattribute|init_subclass)__"
)
# The bases, metaclasses and decorators that give a class only private members.
_PLAIN = {
    *("ABC", "ABCMeta", "Generic", "Protocol"),
    *("dataclass", "final", "runtime_checkable", "total_ordering"),
}


def may_have(owner: griffe.Object, name: str) -> bool:
    if name.startswith("__"):
        return True
    with suppress(SyntaxError):  # the source is for another version of Python
        if isinstance(owner, griffe.Module):
            return _is_shadowed(owner) or _holds_file(owner, name) or _may_bind(owner, name, set())
        if isinstance(owner, griffe.Class):
            return name.startswith("_") or _class_may_have(owner, name, set())
    return True  # what a function or a variable holds is settled at run time


def _is_shadowed(module: griffe.Module) -> bool:
    """After `from .app import app` the name means the object, but griffe keeps the module."""
    imported = module.parent.imports if module.parent else {}
    return imported.get(module.name, module.path) != module.path


def _holds_file(module: griffe.Module, name: str) -> bool:
    """griffe leaves out compiled modules, broken ones, and folders without `__init__.py`."""
    file = module.filepath
    if not isinstance(file, Path) or file.stem != "__init__":
        return False
    return any(entry.partition(".")[0] == name for entry in os.listdir(file.parent))


def _may_bind(module: griffe.Module, name: str, seen: set[str]) -> bool:
    if not isinstance(module.filepath, Path):
        return True  # any distribution can add to a namespace package
    source = _source(module)
    if "__getattr__" in module.members or _MODULE_MAGIC.search(source):
        return True
    if name in _global_names(source) or name in (module.exports or ()):
        return True
    seen.add(module.path)
    for path in set(_star_imports(module)) - seen:
        other = _find(module, path)
        if not isinstance(other, griffe.Module):
            return True
        if _may_export(other, name) and _may_bind(other, name, seen):
            return True
    return False


def _may_export(module: griffe.Module, name: str) -> bool:
    written_out = re.findall(r"__all__\b(?: = [\[(][\w\s,\"']*[\])]$)?", _source(module), re.M)
    is_fixed = len(written_out) == 1 and written_out[0] != "__all__"
    return not is_fixed or name in (module.exports or ())


def _star_imports(module: griffe.Module) -> Iterator[str]:
    package = module.path if module.is_init_module else module.path.rpartition(".")[0]
    for path in re.findall(r"\bfrom +([\w.]+) +import +\*", _source(module)):
        try:
            yield resolve_name(path, package)
        except ImportError:
            yield path


def _class_may_have(cls: griffe.Class, name: str, seen: set[str]) -> bool:
    if _makes_members(cls, is_base=bool(seen)) or name in _class_names(cls) or hasattr(type, name):
        return True
    seen.add(cls.path)
    makers = [decorator.value for decorator in cls.decorators] + list(cls.keywords.values())
    if any(_path(maker).rpartition(".")[2] not in _PLAIN for maker in makers):
        return True
    for path in map(_path, cls.bases):
        base = _find(cls, path)
        if isinstance(base, griffe.Class):
            if base.path in seen or _class_may_have(base, name, seen):
                return True
        elif hasattr(builtins, path):
            if hasattr(getattr(builtins, path), name):
                return True
        elif path.rpartition(".")[2] not in _PLAIN:
            return True
    return False


def _makes_members(cls: griffe.Class, is_base: bool) -> bool:
    """Unpickling only restores members, and the hook for subclasses leaves its own class be."""
    source = "\n".join(cls.lines)
    for name in ("__setstate__",) if is_base else ("__setstate__", "__init_subclass__"):
        if isinstance(method := cls.members.get(name), griffe.Function):
            source = source.replace("\n".join(method.lines), "")
    return bool(_CLASS_MAGIC.search(source))


def _class_names(cls: griffe.Class) -> set[str]:
    """What any method assigns, what the body defines, and the strings, as in `__slots__`."""
    names = set()
    for node in ast.walk(ast.parse(_source(cls.module))):
        if not (cls.lineno or 0) <= getattr(node, "lineno", 0) <= (cls.endlineno or 0):
            continue
        match node:
            case ast.Attribute(attr=name, ctx=ast.Store()):
                names.add(name)
            case ast.ClassDef(body=body):
                names.update(*map(_defined, body))
    return names


def _defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        return {statement.name}
    return {
        str(node.value) if isinstance(node, ast.Constant) else node.id
        for node in ast.walk(statement)
        if isinstance(node, ast.Name | ast.Constant)
    }


@lru_cache
def _global_names(source: str) -> set[str]:
    """Python's own list has what griffe skips: unpacked tuples, loop targets and `global`."""
    table = symtable.symtable(source, "", "exec")
    return {s.get_name() for s in table.get_symbols() if s.is_local() or s.is_declared_global()}


def _find(near: griffe.Object, path: str) -> griffe.Object | None:
    try:
        found = near.modules_collection.get_member(path)
        return found.final_target if isinstance(found, griffe.Alias) else found
    except (KeyError, ValueError, griffe.AliasResolutionError, griffe.CyclicAliasError):
        return None


def _path(expression: object) -> str:
    return str(getattr(expression, "canonical_path", expression))


def _source(module: griffe.Module) -> str:
    return "\n".join(module.lines)
