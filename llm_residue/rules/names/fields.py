"""The keywords of a class whose `__init__` is made from its fields."""

import ast
import re

import griffe

from llm_residue.model.regex import regex
from llm_residue.rules.names.decorators import Keywords
from llm_residue.rules.names.origins import MODEL, definitions_of
from llm_residue.rules.names.syntax import Function, bound_names, in_scope, strings

FIELDS_BASE = regex(rf"{MODEL.pattern}|typing\w*\.(?:NamedTuple|TypedDict)")

_OPEN_SETTINGS = regex(
    r"\bextra'? ?[=:] ?(?! |'?(?:Extra\.)?(?:forbid|ignore))|alias_generator|field_transformer"
    r"|these=|extra_items|\*\*|model_config(?::.*)? = (?!(?:\w+\.)?ConfigDict\(|\{)"
)
_SEES_ALL_KEYWORDS = regex(r"root_validator|model_validator\((?!mode='after')")


def fields_of(classes: list[griffe.Class | str]) -> Keywords:
    """Of a dataclass, an attrs class or a model. Any string in a field may be its alias."""
    keywords: set[str] = set()
    for known in classes:
        if isinstance(known, str):
            if not FIELDS_BASE.fullmatch(known):
                return None
            continue
        for node in definitions_of(known):
            if _OPEN_SETTINGS.search("\n".join(map(ast.unparse, _settings(node)))):
                return None
            for method in node.body:
                if isinstance(method, Function) and _is_early_validator(method):
                    if not _only_reads_by_name(method):
                        return None
                    keywords |= strings(method)
            fields = [f for f in in_scope(node.body) if isinstance(f, ast.AnnAssign | ast.Assign)]
            names = set(bound_names(in_scope(fields)))
            keywords |= names | {name.lstrip("_") for name in names} | strings(*fields)
    return keywords


def _settings(cls: Function | ast.ClassDef) -> list[ast.AST]:
    inner = [s for s in cls.body if {"model_config", "Config"} & set(bound_names(in_scope([s])))]
    return [*cls.decorator_list, *getattr(cls, "keywords", ()), *inner]


def _is_early_validator(method: Function) -> bool:
    return any(_SEES_ALL_KEYWORDS.search(ast.unparse(mark)) for mark in method.decorator_list)


def _only_reads_by_name(validator: Function) -> bool:
    """It gets the keywords before the fields do, but takes only those that it spells out."""
    data = validator.args.args[1].arg if validator.args.args[1:] else "cls"
    text = "\n".join(ast.unparse(s) for s in validator.body if not _is_docstring(s))
    by_name = rf"\b{data}(?:\[|\.(?:get|pop|setdefault)\()'|' (?:not )?in {data}\b"
    rest = re.sub(rf"{by_name}|isinstance\({data},|return {data}\b", "", text)
    return not re.search(rf"\b{data}\b", rest)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
