"""The keywords that a function or class takes."""

import ast
import re

import griffe

from llm_residue.rules.names.decorators import Keywords, added_by
from llm_residue.rules.names.doubt import (
    MODEL,
)
from llm_residue.rules.names.origins import definitions_of, is_made_plainly, lineage
from llm_residue.rules.names.syntax import (
    bound_names,
    in_scope,
    last_name,
    parameters,
    strings,
)

_FIELDS_DECORATOR = re.compile(r"dataclass|define|frozen")
_FIELDS_BASE = re.compile(rf"{MODEL.pattern}|typing\w*\.(?:NamedTuple|TypedDict)")
_TAKES_MORE_THAN_FIELDS = re.compile(
    r"""\bextra["']? *[=:] *(?!["']?(?:forbid|ignore))\S|alias_generator|root_validator"""
    r"""|model_validator\((?!mode=["']after)|model_config *= *(?!ConfigDict\(|\{)\S"""
)


def keywords_of(target: griffe.Object) -> Keywords:
    if isinstance(target, griffe.Class):
        return _of_class(target)
    return _of_function(target) if isinstance(target, griffe.Function) else None


def _of_class(cls: griffe.Class) -> Keywords:
    if not is_made_plainly(cls):
        return None
    keywords: set[str] = set()
    classes = list(lineage(cls))
    for known in classes:
        if isinstance(known, str):
            return _with_fields(keywords, classes) if _FIELDS_BASE.fullmatch(known) else None
        nodes = [node for node in definitions_of(known) if isinstance(node, ast.ClassDef)]
        if len(nodes) != 1 or ("__init_subclass__" in known.members and _sets_init(known)):
            return None
        decorators = nodes[0].decorator_list
        others = [d for d in decorators if not _FIELDS_DECORATOR.fullmatch(last_name(d))]
        if (added := added_by(others, known)) is None:
            return None
        keywords |= added
        if "__init__" in bound_names(in_scope(nodes[0].body)):
            init = known.members.get("__init__")
            own = _of_function(init) if isinstance(init, griffe.Function) else None
            return None if own is None else keywords | own
        if others != decorators:
            inherits_init = "init=False" in "".join(map(ast.unparse, decorators))
            return None if inherits_init else _with_fields(keywords, classes)
    return keywords


def _sets_init(cls: griffe.Class) -> bool:
    return bool(re.search(r"\.__init__ *=|dataclass\(", "\n".join(cls.lines)))


def _with_fields(keywords: set[str], classes: list[griffe.Class | str]) -> Keywords:
    """Of a dataclass or a model. Any string in a field may be its alias."""
    for known in classes:
        if isinstance(known, str):
            if not _FIELDS_BASE.fullmatch(known):
                return None
            continue
        if _TAKES_MORE_THAN_FIELDS.search("\n".join(known.lines)):
            return None
        for node in definitions_of(known):
            fields = [f for f in in_scope(node.body) if isinstance(f, ast.AnnAssign | ast.Assign)]
            names = set(bound_names(in_scope(fields)))
            keywords |= names | {name.lstrip("_") for name in names} | strings(*fields)
    return keywords


def _of_function(function: griffe.Function) -> Keywords:
    """Overloads, and definitions in the branches of an `if`, all count."""
    by_place = griffe.ParameterKind.positional_only
    keywords = {p.name for p in function.parameters if p.kind is not by_place}  # a stub's too
    nodes = definitions_of(function)
    for node in nodes:
        if isinstance(node, ast.ClassDef) or node.args.kwarg:
            return None
        if (added := added_by(node.decorator_list, function)) is None:
            return None
        keywords |= {*parameters(node), *added}
    return keywords if nodes else None
