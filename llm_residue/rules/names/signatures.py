"""The keywords that a function or class takes."""

import ast
import re
from collections.abc import Callable
from functools import partial

import griffe

from llm_residue.rules.names.decorators import Keywords, added_by, other_decorators
from llm_residue.rules.names.fields import FIELDS_BASE, fields_of
from llm_residue.rules.names.modules import tree_of
from llm_residue.rules.names.origins import (
    abstract_base,
    definitions_of,
    has_plain_metaclass,
    is_made_plainly,
    is_rebound,
    lineage,
    named,
)
from llm_residue.rules.names.syntax import (
    Function,
    bound_names,
    definitions,
    first_name,
    in_scope,
    last_name,
    parameters,
)

Lineage = list[griffe.Class | str]

REACH = 8  # how often `**kwargs` may be handed on, which also ends a circle


def keywords_of(target: griffe.Object | None, reach: int = REACH) -> Keywords:
    if isinstance(target, griffe.Class):
        return _of_class(target, reach)
    return _of_function(target, reach) if isinstance(target, griffe.Function) else None


def _of_class(cls: griffe.Class, reach: int) -> Keywords:
    """`__new__` gets the keywords first, so it settles them unless it takes any."""
    classes = [c for c in lineage(cls) if not (isinstance(c, str) and abstract_base(c))]
    own = [known for known in classes if isinstance(known, griffe.Class)]
    if not all(map(has_plain_metaclass, own)):
        return None
    maker = next((known for known in own if "__new__" in known.members), None)
    if maker is None:
        return _of_init(classes, 0, reach)
    earlier = classes[: classes.index(maker) + 1]
    new = maker.members["__new__"]
    is_first = all(isinstance(known, griffe.Class) and not known.decorators for known in earlier)
    if is_first and isinstance(new, griffe.Function) and (keywords := _of_function(new, reach)):
        return keywords
    # Without an `__init__`, written or made by a decorator, nothing else refuses a keyword.
    has_init = any("__init__" in known.members or known.decorators for known in own)
    return (_of_init(classes, 0, reach) or None) if has_init and is_made_plainly(cls) else None


def _of_init(classes: Lineage, start: int, reach: int) -> Keywords:
    """Of the first `__init__` from that place in the lineage on."""
    keywords: set[str] = set()
    for place, known in enumerate(classes[start:], start):
        if isinstance(known, str):
            return _with_fields(keywords, classes) if FIELDS_BASE.fullmatch(known) else None
        nodes = [node for node in definitions_of(known) if isinstance(node, ast.ClassDef)]
        if len(nodes) != 1 or ("__init_subclass__" in known.members and _sets_init(known)):
            return None
        decorators = nodes[0].decorator_list
        others = other_decorators(known)
        if (added := added_by(others, known)) is None:
            return None
        keywords |= added
        if "__init__" in bound_names(in_scope(nodes[0].body)):
            init = known.members.get("__init__")
            if not isinstance(init, griffe.Function):
                return None
            own = _of_function(init, reach, partial(_of_init, classes, place + 1))
            return None if own is None else keywords | own
        if others != decorators:
            inherits_init = "init=False" in "".join(map(ast.unparse, decorators))
            return None if inherits_init else _with_fields(keywords, classes)
    # A mixin hands its keywords to whichever class a user puts after it.
    return None if start else keywords


def _sets_init(cls: griffe.Class) -> bool:
    return bool(re.search(r"\.__init__ *=|dataclass\(", "\n".join(cls.lines)))


def _with_fields(keywords: set[str], classes: Lineage) -> Keywords:
    fields = fields_of(classes)
    return None if fields is None else keywords | fields


def _of_function(
    function: griffe.Function, reach: int, inherited: Callable[[int], Keywords] | None = None
) -> Keywords:
    """Overloads, and definitions in the branches of an `if`, all count.

    `inherited` gives the keywords of `super().__init__`.
    """
    by_name = (griffe.ParameterKind.positional_or_keyword, griffe.ParameterKind.keyword_only)
    keywords = {p.name for p in function.parameters if p.kind in by_name}  # a stub's too
    nodes = definitions_of(function)
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            return None
        if (added := added_by(node.decorator_list, function)) is None:
            return None
        keywords |= {*parameters(node), *added}
        if not node.args.kwarg:
            continue
        if not reach or not (callees := _receivers(node, node.args.kwarg.arg)):
            return None
        for callee in callees:
            if inherited and ast.unparse(callee) == "super().__init__":
                taken = inherited(reach - 1)
            else:
                taken = keywords_of(_global(callee, node, function.module), reach - 1)
            if taken is None:
                return None
            keywords |= taken
    return keywords if nodes else None


def _receivers(function: Function, kwargs: str) -> list[ast.expr]:
    """What a function calls with its `**kwargs`. Empty if it does anything else with them."""
    nodes = list(ast.walk(function))
    mentions = sum(isinstance(node, ast.Name) and node.id == kwargs for node in nodes)
    mentions += list(bound_names(nodes)).count(kwargs) - 1  # as by an inner function
    callees = [
        node.func
        for node in nodes
        if isinstance(node, ast.Call)
        for keyword in node.keywords
        if not keyword.arg and ast.unparse(keyword.value) == kwargs
    ]
    may_get_round = {"locals", "vars", "currentframe", "TypeError"} & set(map(last_name, nodes))
    return callees if len(callees) == mentions and not may_get_round else []


def _global(callee: ast.expr, function: Function, module: griffe.Module) -> griffe.Object | None:
    """What the module has under that name, unless the function or the module may rebind it."""
    name = first_name(callee)
    is_local = name in bound_names(ast.walk(function))
    if is_local or len(definitions(tree_of(module), name)) != 1 or is_rebound(name, module):
        return None
    target = named(callee, module)
    # Which `__init__` comes next depends on the class of the instance.
    return None if target is None or target.name == "__init__" else target
