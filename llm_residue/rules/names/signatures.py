"""The keywords that a function or class takes. None stands for any, or for doubt."""

import ast
import re
from collections.abc import Iterator

import griffe

from llm_residue.rules.names.doubt import (
    MODEL,
    PLAIN,
    find,
    has_plain_metaclass,
    path_of,
    source_of,
)
from llm_residue.rules.names.syntax import (
    Function,
    bound_names,
    definitions,
    in_scope,
    last_name,
    module_tree,
    parameters,
    strings,
)

Keywords = set[str] | None

# Other packages' decorators that leave the arguments as they are.
_KEEPS_ARGUMENTS = {
    *(PLAIN - {"dataclass"}),
    *("jit", "njit", "no_grad", "inference_mode", "beartype", "typechecked", "retry"),
    *("staticmethod", "classmethod", "abstractmethod", "overload", "override", "deprecated"),
    *("cache", "lru_cache", "contextmanager", "asynccontextmanager", "no_type_check"),
}
_FIELDS_DECORATOR = re.compile(r"dataclass|define|frozen")
_FIELDS_BASE = re.compile(rf"{MODEL.pattern}|typing\w*\.(?:NamedTuple|TypedDict)")
_TAKES_MORE_THAN_FIELDS = re.compile(
    r"""\bextra["']? *[=:] *(?!["']?(?:forbid|ignore))\S|alias_generator|root_validator"""
    r"""|model_validator\((?!mode=["']after)|model_config *= *(?!ConfigDict\(|\{)\S"""
)
_ONLY_READS = {"get", "keys", "items", "values"}


def keywords_of(target: griffe.Object) -> Keywords:
    if isinstance(target, griffe.Class):
        return _of_class(target)
    return _of_function(target) if isinstance(target, griffe.Function) else None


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
    return all("__new__" not in base.members and has_plain_metaclass(base) for base in known)


def class_of(variable: griffe.Object) -> griffe.Class | None:
    """Of a module's variable that is set once, as in `settings = Settings()`."""
    if not isinstance(variable, griffe.Attribute) or variable.parent is not variable.module:
        return None
    source = source_of(variable.module)
    match definitions(module_tree(source).body, variable.name):
        case [ast.Assign(value=ast.Call(func=maker)) | ast.AnnAssign(value=ast.Call(func=maker))]:
            cls = _named(maker, variable.module)
            is_rebound = re.search(rf"\bglobal .*\b{variable.name}\b", source)
            if isinstance(cls, griffe.Class) and is_made_plainly(cls) and not is_rebound:
                return cls
    return None


def _named(node: ast.expr, module: griffe.Module) -> griffe.Object | None:
    """What a dotted name in a module's source stands for."""
    match node:
        case ast.Name(id=name):
            return find(module, f"{module.path}.{name}")
        case ast.Attribute(value=inner, attr=name) if owner := _named(inner, module):
            return find(module, f"{(class_of(owner) or owner).path}.{name}")
    return None


def _of_class(cls: griffe.Class) -> Keywords:
    if not is_made_plainly(cls):
        return None
    keywords: set[str] = set()
    classes = list(lineage(cls))
    for known in classes:
        if isinstance(known, str):
            return _with_fields(keywords, classes) if _FIELDS_BASE.fullmatch(known) else None
        nodes = [node for node in _definitions(known) if isinstance(node, ast.ClassDef)]
        if len(nodes) != 1 or ("__init_subclass__" in known.members and _sets_init(known)):
            return None
        decorators = nodes[0].decorator_list
        others = [d for d in decorators if not _FIELDS_DECORATOR.fullmatch(last_name(d))]
        if (added := _added_by(others, known)) is None:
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
        for node in _definitions(known):
            fields = [f for f in in_scope(node.body) if isinstance(f, ast.AnnAssign | ast.Assign)]
            names = set(bound_names(in_scope(fields)))
            keywords |= names | {name.lstrip("_") for name in names} | strings(*fields)
    return keywords


def _of_function(function: griffe.Function) -> Keywords:
    """Overloads, and definitions in the branches of an `if`, all count."""
    by_place = griffe.ParameterKind.positional_only
    keywords = {p.name for p in function.parameters if p.kind is not by_place}  # a stub's too
    nodes = _definitions(function)
    for node in nodes:
        if isinstance(node, ast.ClassDef) or node.args.kwarg:
            return None
        if (added := _added_by(node.decorator_list, function)) is None:
            return None
        keywords |= {*parameters(node), *added}
    return keywords if nodes else None


def _definitions(target: griffe.Object) -> list[Function | ast.ClassDef]:
    """Empty if the name is also bound in another way."""
    parent = target.parent
    if isinstance(parent, griffe.Class):
        body = [statement for node in _definitions(parent) for statement in node.body]
    else:
        body = module_tree(source_of(target.module)).body
    nodes = definitions(body, target.name)
    found = [node for node in nodes if isinstance(node, Function | ast.ClassDef)]
    return found if len(found) == len(nodes) else []


def _added_by(decorators: list[ast.expr], near: griffe.Object) -> Keywords:
    """The keywords that decorators take for themselves, if they pass on the rest unchanged."""
    added: set[str] = set()
    for decorator in decorators:
        if (more := _added_by_one(decorator, near.module, frozenset())) is None:
            return None
        added |= more
    return added


def _added_by_one(decorator: ast.expr, module: griffe.Module, seen: frozenset[str]) -> Keywords:
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    maker = _named(callee, module)
    if not isinstance(maker, griffe.Function):
        return set() if last_name(callee) in _KEEPS_ARGUMENTS else None
    if maker.path in seen:
        return set()
    added: set[str] = set()
    nodes = _definitions(maker)
    for node in nodes:
        if (more := _added_within(node, maker.module, seen | {maker.path})) is None:
            return None
        added |= more
    return added if nodes else None


def _added_within(
    maker: Function | ast.ClassDef, module: griffe.Module, seen: frozenset[str]
) -> Keywords:
    """A decorator must give back what it was given, or a wrapper that hands `**kwargs` on to it."""
    functions = [node for node in ast.walk(maker) if isinstance(node, Function)]
    given = {a.arg for f in functions for a in (*f.args.posonlyargs, *f.args.args)}
    wrappers = [function for function in functions[1:] if _hands_on(function, given)]
    added = {name for function in functions[1:] for name in parameters(function)}
    # Any other inner function that is given back must be one more layer of the decorator.
    plain = {f.name for f in functions if f in wrappers or _is_layer(f)}
    assigned = [node for node in ast.walk(maker) if isinstance(node, ast.Assign)]
    for function in functions:
        if function in wrappers or (function is not maker and not _is_layer(function)):
            continue
        nodes = list(in_scope(function.body))
        results = [node.value for node in nodes if isinstance(node, ast.Return)]
        names = {last_name(result) for result in results}
        results += [a.value for a in assigned if names & set(bound_names(a.targets))]
        for result in map(_unwrapped, results):
            if isinstance(result, ast.Name) and result.id in given | plain:
                continue
            more = _added_by_one(result, module, seen) if isinstance(result, ast.Call) else None
            if more is None:
                return None
            added |= more
    changes_class = re.search(
        r"\.__(?:init|new)__ *=|setattr\(|dataclass|\battrs?\.", ast.unparse(maker)
    )
    return None if changes_class and not wrappers else added


def _is_layer(function: Function) -> bool:
    """It takes one thing, which it does not call."""
    taken = [argument.arg for argument in ast.walk(function.args) if isinstance(argument, ast.arg)]
    return len(taken) == 1 and not function.args.vararg and not function.args.kwarg


def _unwrapped(node: ast.expr | None) -> ast.expr | None:
    if isinstance(node, ast.Call) and node.args:
        if last_name(node) in ("cast", "wraps"):
            return _unwrapped(node.args[-1])
        if last_name(node) == "update_wrapper":
            return _unwrapped(node.args[0])
    return node


def _hands_on(wrapper: Function, given: set[str]) -> bool:
    """Its `**kwargs` go to the decorated function, and nothing takes any out on the way."""
    if not wrapper.args.kwarg:
        return False
    name = wrapper.args.kwarg.arg
    is_handed_on = False
    uses = 0
    for node in ast.walk(wrapper):
        match node:
            case ast.Name(id=used) if used == name:
                uses += 1
            case ast.Call(func=ast.Name(id=callee), keywords=keywords) if callee in given:
                spread = [k for k in keywords if not k.arg and last_name(k.value) == name]
                is_handed_on |= bool(spread)
                uses -= len(spread)
            case ast.Attribute(value=ast.Name(id=used), attr=method) if used == name:
                uses -= method in _ONLY_READS
            case (
                ast.Subscript(value=ast.Name(id=used), ctx=ast.Load())
                | ast.Compare(comparators=[ast.Name(id=used)])
            ) if used == name:
                uses -= 1
    return is_handed_on and not uses
