"""Where an object of the package comes from: its definitions, its class and its bases."""

import ast
import collections.abc
import re
from functools import lru_cache

import griffe

from llm_residue.model.regex import regex
from llm_residue.rules.names.modules import find, source_of, tree_of
from llm_residue.rules.names.syntax import (
    Function,
    bound_names,
    definitions,
    first_name,
    in_scope,
    last_name,
    parameters,
    results,
)

MODEL = regex(r"pydantic\.(?:\w+\.)*BaseModel")
# The bases and decorators that give a class only private members.
PLAIN = {"ABC", "Generic", "Protocol", "final", "runtime_checkable", "total_ordering"}
MAKES_FIELDS = regex(
    r"(?:pydantic\.)?dataclasses\.dataclass|attrs?\.(?:s|attrs|define|frozen|mutable|dataclass)"
)
_METACLASSES = {"type", "ABCMeta", "ModelMetaclass"}
_CHANGES_CALLS = regex(
    r"def __call__|\.__(?:init|new)__ *=|[\"']__(?:init|new|annotations)__|dataclass|model_fields"
)


def definitions_of(target: griffe.Object) -> list[Function | ast.ClassDef]:
    """Empty if the name is also bound in another way."""
    parent = target.parent
    scopes = definitions_of(parent) if isinstance(parent, griffe.Class) else [tree_of(target)]
    nodes = [node for scope in scopes for node in definitions(scope, target.name)]
    found = [node for node in nodes if isinstance(node, Function | ast.ClassDef)]
    return found if len(found) == len(nodes) else []


@lru_cache(maxsize=1024)
def lineage(cls: griffe.Class) -> tuple[griffe.Class | str, ...]:
    """The class and its bases in Python's order. A base from elsewhere is only its name."""
    try:
        classes = [cls, *cls.mro()]
    except ValueError:
        return ("unknown",)
    parts: list[griffe.Class | str] = []
    later: list[griffe.Class | str] = []
    for known in classes:
        parts.append(known)
        paths = [p for p in map(path_of, known.bases) if p.rpartition(".")[2] not in PLAIN]
        foreign = [p for p in paths if not isinstance(find(known, p), griffe.Class)]
        # A foreign base comes after our own classes only if none is listed after it.
        is_last = paths[len(paths) - len(foreign) :] == foreign and len(paths) > len(foreign)
        (later if is_last else parts).extend(foreign)
    return (*parts, *later)


def abstract_base(path: str) -> type | None:
    """Such as `Mapping`, which has no `__init__` and keeps nothing on its instances."""
    home, _, name = path.rpartition(".")
    return getattr(collections.abc, name, None) if home in ("collections.abc", "typing") else None


def metaclass_source(cls: griffe.Class) -> str | None:
    """With that of its bases. None if any of it is another package's."""
    path = path_of(cls.keywords.get("metaclass", "type"))
    metaclass = find(cls, path)
    parts = lineage(metaclass) if isinstance(metaclass, griffe.Class) else (path,)
    if any(isinstance(p, str) and p.rpartition(".")[2] not in _METACLASSES for p in parts):
        return None
    return "\n".join(line for part in parts if not isinstance(part, str) for line in part.lines)


def has_plain_metaclass(cls: griffe.Class) -> bool:
    """It leaves alone what a call to the class does."""
    source = metaclass_source(cls)
    return source is not None and not _CHANGES_CALLS.search(source)


def is_made_plainly(cls: griffe.Class) -> bool:
    """Whether calling the class surely gives an instance of it, by way of `__init__`."""
    known = [base for base in lineage(cls) if isinstance(base, griffe.Class)]
    makers = [base.members["__new__"] for base in known if "__new__" in base.members]
    return all(map(has_plain_metaclass, known)) and all(map(_gives_own_instance, makers))


def _gives_own_instance(maker: griffe.Object | griffe.Alias) -> bool:
    nodes = definitions_of(maker) if isinstance(maker, griffe.Function) else []
    given = [ast.unparse(r) for node in nodes if isinstance(node, Function) for r in results(node)]
    return bool(given) and all(re.fullmatch(r".*\.__new__\(cls\b.*", text) for text in given)


def result_of(callee: griffe.Object, holder: griffe.Object | None) -> griffe.Class | None:
    """The class of what a call surely gives. `holder` is what the callee was reached through."""
    if isinstance(callee, griffe.Class):
        return callee if is_made_plainly(callee) else None
    match definitions_of(callee) if callee.is_function else []:
        case [ast.FunctionDef() | ast.AsyncFunctionDef() as node] if _gives_its_result(node):
            made = {_made_by(given, node, callee, holder) for given in results(node)}
            cls = made.pop() if len(made) == 1 else None
            return result_of(cls, None) if isinstance(cls, griffe.Class) else None
    return None


def _gives_its_result(node: Function) -> bool:
    """Rather than a coroutine, a generator or whatever a decorator likes."""
    return (
        (isinstance(node, ast.FunctionDef) or node.name == "__aenter__")
        and set(map(last_name, node.decorator_list)) <= {"classmethod", "staticmethod"}
        and not any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in in_scope(node.body))
    )


def _made_by(
    given: ast.expr, node: Function, function: griffe.Object, holder: griffe.Object | None
) -> griffe.Object | None:
    local = list(bound_names(ast.walk(node)))
    match given:
        case ast.Name(id="self" as name) | ast.Call(func=ast.Name(id="cls" as name)):
            is_method = function.parent is not function.module and local.count(name) == 1
            return holder if is_method and parameters(node)[:1] == [name] else None
        case ast.Call(func=maker) if first_name(maker) not in local:
            return named(maker, function.module)
    return None


def value_of(variable: griffe.Object) -> ast.expr | None:
    """Of a module's variable that is set once."""
    if not isinstance(variable, griffe.Attribute) or variable.parent is not variable.module:
        return None
    match definitions(tree_of(variable), variable.name):
        case [ast.Assign(value=value, targets=[ast.Name()]) | ast.AnnAssign(value=value)]:
            return None if is_rebound(variable.name, variable.module) else value
    return None


def is_rebound(name: str, module: griffe.Module) -> bool:
    return bool(re.search(rf"global .*\b{name}\b", source_of(module)))


def class_of(variable: griffe.Object) -> griffe.Class | None:
    """Of a module's variable, as in `settings = Settings()`."""
    value = value_of(variable)
    cls = named(value.func, variable.module) if isinstance(value, ast.Call) else None
    return cls if isinstance(cls, griffe.Class) and is_made_plainly(cls) else None


def original(target: griffe.Object | None) -> griffe.Object | None:
    """The function or class that a variable is a second name for, as in `get = client.get`."""
    if not target or not isinstance(value := value_of(target), ast.Name | ast.Attribute):
        return target
    is_fixed = len(definitions(tree_of(target), first_name(value))) == 1
    other = named(value, target.module) if is_fixed else None
    return other if other and not other.is_attribute else target


def named(node: ast.expr, module: griffe.Module) -> griffe.Object | None:
    """What a dotted name in a module's source stands for."""
    match node:
        case ast.Name(id=name):
            return find(module, f"{module.path}.{name}")
        case ast.Attribute(value=inner, attr=name) if owner := named(inner, module):
            return find(module, f"{(class_of(owner) or owner).path}.{name}")
    return None


def path_of(expression: object) -> str:
    return str(getattr(expression, "canonical_path", expression))
