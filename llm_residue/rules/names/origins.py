"""Where an object of the package comes from: its definitions, its class and its bases."""

import ast
import re
from collections.abc import Iterator

import griffe

from llm_residue.rules.names.doubt import PLAIN, has_plain_metaclass, path_of, source_of
from llm_residue.rules.names.modules import find
from llm_residue.rules.names.syntax import Function, definitions, module_tree, results


def definitions_of(target: griffe.Object) -> list[Function | ast.ClassDef]:
    """Empty if the name is also bound in another way."""
    parent = target.parent
    if isinstance(parent, griffe.Class):
        body = [statement for node in definitions_of(parent) for statement in node.body]
    else:
        body = module_tree(source_of(target.module)).body
    nodes = definitions(body, target.name)
    found = [node for node in nodes if isinstance(node, Function | ast.ClassDef)]
    return found if len(found) == len(nodes) else []


def lineage(cls: griffe.Class) -> Iterator[griffe.Class | str]:
    """The class and its bases in Python's order. A base from elsewhere is only its name."""
    try:
        classes = [cls, *cls.mro()]
    except ValueError:
        yield "unknown"
        return
    later: list[str] = []
    for known in classes:
        yield known
        paths = [p for p in map(path_of, known.bases) if p.rpartition(".")[2] not in PLAIN]
        foreign = [p for p in paths if not isinstance(find(known, p), griffe.Class)]
        # A foreign base comes after our own classes only if none is listed after it.
        is_last = paths[len(paths) - len(foreign) :] == foreign and len(paths) > len(foreign)
        if is_last:
            later += foreign
        else:
            yield from foreign
    yield from later


def is_made_plainly(cls: griffe.Class) -> bool:
    """Whether calling the class surely gives an instance of it, by way of `__init__`."""
    known = [base for base in lineage(cls) if isinstance(base, griffe.Class)]
    makers = [base.members["__new__"] for base in known if "__new__" in base.members]
    return all(map(has_plain_metaclass, known)) and all(map(_gives_own_instance, makers))


def _gives_own_instance(maker: griffe.Object | griffe.Alias) -> bool:
    nodes = definitions_of(maker) if isinstance(maker, griffe.Function) else []
    given = [ast.unparse(r) for node in nodes if isinstance(node, Function) for r in results(node)]
    return bool(given) and all(re.fullmatch(r".*\.__new__\(cls\b.*", text) for text in given)


def class_of(variable: griffe.Object) -> griffe.Class | None:
    """Of a module's variable that is set once, as in `settings = Settings()`."""
    if not isinstance(variable, griffe.Attribute) or variable.parent is not variable.module:
        return None
    source = source_of(variable.module)
    match definitions(module_tree(source).body, variable.name):
        case [ast.Assign(value=ast.Call(func=maker)) | ast.AnnAssign(value=ast.Call(func=maker))]:
            cls = named(maker, variable.module)
            is_rebound = re.search(rf"\bglobal .*\b{variable.name}\b", source)
            if isinstance(cls, griffe.Class) and is_made_plainly(cls) and not is_rebound:
                return cls
    return None


def named(node: ast.expr, module: griffe.Module) -> griffe.Object | None:
    """What a dotted name in a module's source stands for."""
    match node:
        case ast.Name(id=name):
            return find(module, f"{module.path}.{name}")
        case ast.Attribute(value=inner, attr=name) if owner := named(inner, module):
            return find(module, f"{(class_of(owner) or owner).path}.{name}")
    return None
