"""Whether an object may have a member that griffe does not list. In doubt there is no finding."""

import ast
import builtins
import enum
import keyword
import re
import symtable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import griffe

from llm_residue.model.regex import regex
from llm_residue.rules.names.decorators import added_by, other_decorators
from llm_residue.rules.names.fields import fields_of
from llm_residue.rules.names.lazy import may_serve
from llm_residue.rules.names.modules import (
    lists_its_exports,
    module_at,
    source_of,
    submodules_of,
    tree_of,
)
from llm_residue.rules.names.origins import (
    MODEL,
    abstract_base,
    definitions_of,
    lineage,
    metaclass_source,
)
from llm_residue.rules.names.syntax import Function, definitions, strings

_MODULE_MAGIC = regex(
    r"\bglobals\(\)|\b(?:locals|vars)\(\)(?:\.update|\[.*\] *=[^=])|^\s*exec\(|\b__path__ *[=.+]"
    r"|\bsys\.modules(?:\[__name__\]|\[.*\] *=[^=]|\.(?:update|setdefault))|\bsys\.meta_path\b"
    r"|@(?:enum\.)?global_enum",
    re.MULTILINE,
)
_READS_GLOBALS = regex(r"(?:in |(?:list|set|sorted)\(|\*)globals\(\)")
_CLASS_MAGIC = regex(r"\bsetattr\(\s*(?:cls|type\(|self\.__class__)|\b(?:locals|vars)\(\)[.\[]")
_INSTANCE_MAGIC = regex(
    r"\bsetattr\(\s*self\b|__setattr__\(|__dict__(?:\.update|\[| = )|\b(?:locals|vars)\("
    r"|__(?:getattr|getattribute)__"
)
_METACLASS_MAGIC = regex(r"def __(?:new|init|prepare|getattr|getattribute)__")
_MODEL_MEMBERS = regex(
    r"(?:model|parse|schema)\w*|construct|copy|dict|from_orm|json|update_forward_refs|validate"
)


def may_have(owner: griffe.Object, name: str, or_instance: bool) -> bool:
    """`or_instance`: for a class, whether a member of its instances counts too."""
    if name.startswith("__") or keyword.iskeyword(name):
        return True  # after a dot, one of Python's keywords belongs to another language
    with suppress(SyntaxError):  # the source is for another version of Python
        if isinstance(owner, griffe.Module):
            return _module_may_have(owner, name, set())
        if isinstance(owner, griffe.Class) and not name.startswith("_") and not hasattr(type, name):
            parts = list(lineage(owner))
            is_model = any(isinstance(part, str) and MODEL.fullmatch(part) for part in parts)
            return (or_instance and is_model and fields_of(parts) is None) or any(
                _foreign_may_have(part, name)
                if isinstance(part, str)
                else _class_may_have(part, name, or_instance, is_base=part is not owner)
                for part in parts
            )
    return True  # what a function or a variable holds is settled at run time


def _module_may_have(module: griffe.Module, name: str, seen: set[str]) -> bool:
    if not isinstance(module.filepath, Path):
        return True  # any distribution can add to a namespace package
    if name in module.members or name in submodules_of(module):
        return True
    source = source_of(module)
    if name in (module.exports or ()) or (name in source and name in _global_names(source)):
        return True
    calls = (node for node in tree_of(module).body if isinstance(node, ast.Expr))
    if name in strings(*calls):
        return True  # a helper may add the name to the module that calls it
    for hook in definitions(tree_of(module), "__getattr__"):  # it may keep its answers in globals()
        source = source.replace(ast.get_source_segment(source_of(module), hook) or "", "")
    if may_serve(module, name) or _MODULE_MAGIC.search(_READS_GLOBALS.sub("", source)):
        return True
    seen.add(module.path)
    for path in module.extra["stars"].keys() - seen:
        if not (other := module_at(module, path)):
            return True
        may_export = not lists_its_exports(other) or name in (other.exports or ())
        if may_export and _module_may_have(other, name, seen):
            return True
    return False


@lru_cache
def _global_names(source: str) -> set[str]:
    """Python's own list has what griffe skips: unpacked tuples, loop targets and `global`."""
    table = symtable.symtable(source, "", "exec")
    return {s.get_name() for s in table.get_symbols() if s.is_local() or s.is_declared_global()}


def _foreign_may_have(path: str, name: str) -> bool:
    if MODEL.fullmatch(path):
        return bool(_MODEL_MEMBERS.fullmatch(name))
    if path.startswith("enum.") and (base := getattr(enum, path.removeprefix("enum."), None)):
        return name in ("name", "value") or hasattr(base, name)
    base = getattr(builtins, path, None) or abstract_base(path)
    return base is None or hasattr(base, name)


def _class_may_have(cls: griffe.Class, name: str, or_instance: bool, is_base: bool) -> bool:
    nodes = [node for node in definitions_of(cls) if isinstance(node, ast.ClassDef)]
    metaclass = metaclass_source(cls)
    if not nodes or metaclass is None or name in metaclass or _METACLASS_MAGIC.search(metaclass):
        return True
    if any(name in _class_names(node) for node in nodes):
        return True
    if added_by(other_decorators(cls), cls) is None:
        return True
    # Unpickling only restores members, and the hook for subclasses leaves its own class be.
    source = "\n".join(cls.lines)
    for hook in ("__setstate__",) if is_base else ("__setstate__", "__init_subclass__"):
        if isinstance(method := cls.members.get(hook), griffe.Function):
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


def _class_names(cls: ast.ClassDef) -> set[str]:
    """What any method assigns, what the body defines, and the strings, as in `__slots__`."""
    assigned = (node for node in ast.walk(cls) if isinstance(node, ast.Attribute))
    names = {node.attr for node in assigned if isinstance(node.ctx, ast.Store)}
    for statement in cls.body:
        for node in [statement] if isinstance(statement, Function) else ast.walk(statement):
            names.update(str(getattr(node, field, "")) for field in ("name", "id", "value"))
    return names
