"""Whether an object may have a member that griffe does not list. In doubt there is no finding."""

import ast
import builtins
import enum
import re
import symtable
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.util import resolve_name
from pathlib import Path

import griffe

from llm_residue.rules.names.modules import entries_of, find, module_at
from llm_residue.rules.names.syntax import (
    bound_names,
    definitions,
    module_tree,
    strings,
)

_MODULE_MAGIC = re.compile(
    r"\bglobals\(\)|\b(?:locals|vars)\(\)(?:\.update|\[.*\] *=[^=])|^\s*exec\(|\b__path__ *[=.+]"
    r"|\bsys\.modules(?:\[__name__\]|\[.*\] *=[^=]|\.(?:update|setdefault))|\bsys\.meta_path\b"
    r"|\b__getattr__ *[,=]|@(?:enum\.)?global_enum",
    re.MULTILINE,
)
_CLASS_MAGIC = re.compile(
    r"\bsetattr\(\s*(?:cls|type\(|self\.__class__)|\b(?:locals|vars)\(\)[.\[]"
)
_INSTANCE_MAGIC = re.compile(
    r"\bsetattr\(\s*self\b|__dict__(?:\.update|\[| = )|\b(?:locals|vars)\("
    r"|__(?:getattr|getattribute)__"
)
MODEL = re.compile(r"pydantic\.(?:\w+\.)*BaseModel")
_ENUM = re.compile(r"enum\.(?:Enum|IntEnum|StrEnum|Flag|IntFlag)")
_MODEL_MEMBERS = re.compile(
    r"(?:model|parse|schema)\w*|construct|copy|dict|from_orm|json|update_forward_refs|validate"
)
# The bases, metaclasses and decorators that give a class only private members.
PLAIN = {
    *("ABC", "ABCMeta", "Generic", "Protocol"),
    *("dataclass", "final", "runtime_checkable", "total_ordering"),
}


def may_have(owner: griffe.Object, name: str, or_instance: bool) -> bool:
    """`or_instance`: for a class, whether a member of its instances counts too."""
    if name.startswith("__"):
        return True
    with suppress(SyntaxError):  # the source is for another version of Python
        if isinstance(owner, griffe.Module):
            return _holds(owner, name) or _may_bind(owner, name, set())
        if isinstance(owner, griffe.Class):
            return name.startswith("_") or _class_may_have(owner, name, or_instance, set())
    return True  # what a function or a variable holds is settled at run time


def _holds(module: griffe.Module, name: str) -> bool:
    """As a member or a file, which may be compiled or broken."""
    return name in module.members or any(e.name.split(".")[0] == name for e in entries_of(module))


def _may_bind(module: griffe.Module, name: str, seen: set[str]) -> bool:
    if not isinstance(module.filepath, Path):
        return True  # any distribution can add to a namespace package
    source = source_of(module)
    if hook := module.members.get("__getattr__"):
        if hook.is_alias or _may_serve(source, name):
            return True
        source = source.replace("\n".join(hook.lines), "")  # it may keep its answers in globals()
    if _MODULE_MAGIC.search(source.replace("in globals()", "")):
        return True
    if name in _global_names(source_of(module)) or name in (module.exports or ()):
        return True
    seen.add(module.path)
    for path in set(_star_imports(module)) - seen:
        other = module_at(module, path)
        if not isinstance(other, griffe.Module):
            return True
        # A star import also takes the submodules that a package has imported.
        if _may_export(other, name) and (_holds(other, name) or _may_bind(other, name, seen)):
            return True
    return False


def _may_serve(source: str, name: str) -> bool:
    """A module's `__getattr__` that goes by a written table serves only the names in it."""
    tree = module_tree(source)
    if name in strings(tree):
        return True
    tables = {
        table
        for node in tree.body
        if isinstance(node, ast.Assign | ast.AnnAssign) and _is_written_out(node.value)
        for table in bound_names(ast.walk(node))
        if not re.search(rf"\b{table}(?:\.(?:update|extend|append|add)|\[.*\] *=| *[+|]=)", source)
    }
    match definitions(tree.body, "__getattr__"):
        case [ast.FunctionDef(args=ast.arguments(args=[asked]), body=body)]:
            return not _tests_each_name(body, asked.arg, tables)
        case [ast.Assign(value=ast.Call(args=arguments, keywords=[]))]:
            given = set(map(ast.unparse, arguments)) - {"__name__"}
            return not given or not given <= tables
    return True


def _tests_each_name(body: list[ast.stmt], asked: str, tables: set[str]) -> bool:
    for statement in body:
        match statement:
            case ast.If(test=ast.Compare(ast.Name(id=left), [test], [right]), orelse=[]) if (
                left == asked and (_is_written_out(right) or ast.unparse(right) in tables)
            ):
                if isinstance(test, ast.NotIn | ast.NotEq):
                    return isinstance(statement.body[-1], ast.Raise)
            case ast.Raise():
                return True
            case _ if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
                return False
    return False


def _is_written_out(node: ast.expr | None) -> bool:
    parts = node.keys if isinstance(node, ast.Dict) else getattr(node, "elts", [node])
    return all(isinstance(part, ast.Constant) for part in parts)


def _may_export(module: griffe.Module, name: str) -> bool:
    written_out = re.findall(r"__all__\b(?: = [\[(][\w\s,\"']*[\])]$)?", source_of(module), re.M)
    is_fixed = len(written_out) == 1 and written_out[0] != "__all__"
    return not is_fixed or name in (module.exports or ())


def _star_imports(module: griffe.Module) -> Iterator[str]:
    package = module.path if module.is_init_module else module.path.rpartition(".")[0]
    for path in re.findall(r"\bfrom +([\w.]+) +import +\*", source_of(module)):
        try:
            yield resolve_name(path, package)
        except ImportError:
            yield path


def _class_may_have(cls: griffe.Class, name: str, or_instance: bool, seen: set[str]) -> bool:
    if _makes_members(cls, or_instance, is_base=bool(seen)):
        return True
    if name in _class_names(cls) or hasattr(type, name):
        return True
    seen.add(cls.path)
    if any(path_of(mark.value).rpartition(".")[2] not in PLAIN for mark in cls.decorators):
        return True
    if not has_plain_metaclass(cls):
        return True
    for path in map(path_of, (*cls.bases, *cls.keywords.values())):
        base = find(cls, path)
        if isinstance(base, griffe.Class):
            if base.path in seen or _class_may_have(base, name, or_instance, seen):
                return True
        elif MODEL.fullmatch(path):
            if or_instance or _MODEL_MEMBERS.fullmatch(name):
                return True
        elif _ENUM.fullmatch(path):
            if name in ("name", "value") or hasattr(
                getattr(enum, path.removeprefix("enum.")), name
            ):
                return True
        elif hasattr(builtins, path):
            if hasattr(getattr(builtins, path), name):
                return True
        elif path.rpartition(".")[2] not in PLAIN:
            return True
    return False


def has_plain_metaclass(cls: griffe.Class) -> bool:
    """It changes neither the class's body nor what a call to the class does."""
    path = path_of(cls.keywords.get("metaclass", "ABCMeta"))
    if isinstance(metaclass := find(cls, path), griffe.Class):
        bases = {path_of(base).rpartition(".")[2] for base in metaclass.bases}
        hooks = {"__call__", "__new__", "__prepare__"} & metaclass.members.keys()
        return not hooks and bases <= {"type", "ABCMeta"}
    return path.rpartition(".")[2] in PLAIN


def _makes_members(cls: griffe.Class, or_instance: bool, is_base: bool) -> bool:
    """Unpickling only restores members, and the hook for subclasses leaves its own class be."""
    source = "\n".join(cls.lines)
    for name in ("__setstate__",) if is_base else ("__setstate__", "__init_subclass__"):
        if isinstance(method := cls.members.get(name), griffe.Function):
            source = source.replace("\n".join(method.lines), "")
    if is_base and _hands_over_subclasses(cls):
        return True
    return bool(_CLASS_MAGIC.search(source) or (or_instance and _INSTANCE_MAGIC.search(source)))


def _hands_over_subclasses(cls: griffe.Class) -> bool:
    """Its hook for subclasses does more with one than to read and set members by name."""
    hook = cls.members.get("__init_subclass__")
    if not isinstance(hook, griffe.Function) or not hook.parameters:
        return hook is not None
    bare = re.findall(rf"\b{hook.parameters[0].name}\b(?!\.)", "\n".join(hook.lines))
    return len(bare) > 1  # once is the parameter itself


def _class_names(cls: griffe.Class) -> set[str]:
    """What any method assigns, what the body defines, and the strings, as in `__slots__`."""
    names = set()
    for node in ast.walk(module_tree(source_of(cls.module))):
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


def path_of(expression: object) -> str:
    return str(getattr(expression, "canonical_path", expression))


def source_of(module: griffe.Module) -> str:
    return "\n".join(module.lines)
