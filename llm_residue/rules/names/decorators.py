"""What decorators do to the keywords that a function or class takes."""

import ast
import re

import griffe

from llm_residue.model.regex import regex
from llm_residue.rules.names.modules import tree_of
from llm_residue.rules.names.origins import (
    MAKES_FIELDS,
    PLAIN,
    definitions_of,
    named,
    original,
    path_of,
)
from llm_residue.rules.names.syntax import (
    Function,
    last_name,
    parameters,
    results,
    strings,
)

Keywords = set[str] | None  # None stands for any, or for doubt

# Other packages' decorators that leave the arguments as they are.
_KEEPS_ARGUMENTS = {
    *PLAIN,
    "unique",
    *("jit", "njit", "no_grad", "inference_mode", "beartype", "typechecked", "retry"),
    *("staticmethod", "classmethod", "abstractmethod", "overload", "override", "deprecated"),
    *("cache", "lru_cache", "contextmanager", "asynccontextmanager", "no_type_check"),
    *("mypyc_attr", "trait", "dataclass_transform"),
}
_CHANGES_CLASS = regex(r"\.__(?:init|new)__ *=|setattr\(|dataclass|\battrs?\.")


class _UnknownError(Exception):
    """The decorator may let any keyword through."""


def other_decorators(cls: griffe.Class) -> list[ast.expr]:
    """All but those that make an `__init__` from the fields."""
    makers = {mark.lineno for mark in cls.decorators if MAKES_FIELDS.fullmatch(path_of(mark.value))}
    marks = (mark for node in definitions_of(cls) for mark in node.decorator_list)
    return [mark for mark in marks if mark.lineno not in makers]


def added_by(decorators: list[ast.expr], target: griffe.Object) -> Keywords:
    """The keywords that decorators may take for themselves, if they hand on the rest."""
    try:
        return set().union(*(_added(d, target.module, target, frozenset()) for d in decorators))
    except _UnknownError:
        return None


def _added(
    decorator: ast.expr, module: griffe.Module, target: griffe.Object, seen: frozenset[str]
) -> set[str]:
    callee = decorator.func if isinstance(decorator, ast.Call) else decorator
    if isinstance(decorator, ast.Call) and last_name(callee) == "partial" and decorator.args:
        callee = decorator.args[0]
    maker = original(named(callee, module))
    if maker is None or not (nodes := definitions_of(maker)):
        if last_name(callee) in _KEEPS_ARGUMENTS:
            return set()
        raise _UnknownError
    if maker.path in seen:
        return set()
    added: set[str] = set()
    for node in nodes:
        functions = [inner for inner in ast.walk(node) if isinstance(inner, Function)]
        wrappers = [function for function in functions if _hands_on(function)]
        added.update(name for function in functions for name in parameters(function))
        if any(map(_edits_keywords, wrappers)):
            # It can only take out those that are spelled out beside it, or where it is used.
            added |= _spelled_out(maker.module) | _spelled_out(target.module)
        if target.is_class and _changes_class(node, wrappers):
            raise _UnknownError
        if isinstance(node, ast.ClassDef):
            if wrappers:
                continue
            # Its instance is the decorator.
            hooks = [function for function in functions if function.name == "__call__"]
            if not hooks or callee is decorator:
                raise _UnknownError
            node, functions = hooks[0], [f for f in ast.walk(hooks[0]) if isinstance(f, Function)]
        for call in _delegations(node, functions, wrappers):
            added |= _added(call, maker.module, target, seen | {maker.path})
    return added


def _changes_class(maker: ast.AST, wrappers: list[Function]) -> bool:
    """Other than by wrapping its `__init__`."""
    text = ast.unparse(maker)
    for wrapper in wrappers:
        text = re.sub(
            rf"\.__init__ = {wrapper.name}\b|setattr\(\w+, '__init__', {wrapper.name}\)", "", text
        )
    return bool(_CHANGES_CLASS.search(text))


def _delegations(
    maker: Function, functions: list[Function], wrappers: list[Function]
) -> list[ast.Call]:
    """The calls whose result a decorator gives back. All else must be its argument or a wrapper."""
    layers = [maker, *(function for function in functions[1:] if _is_layer(function))]
    plain = {function.name for function in (*layers, *wrappers)}
    plain |= {a.arg for layer in layers for a in (*layer.args.posonlyargs, *layer.args.args)}
    calls = []
    for result in (result for layer in layers for result in results(layer)):
        if isinstance(result, ast.Call):
            if last_name(result) not in {layer.name for layer in layers}:
                calls.append(result)
        elif not isinstance(result, ast.Name) or result.id not in plain:
            raise _UnknownError
    return calls


def _is_layer(function: Function) -> bool:
    """It needs one thing, as the inner function of a decorator with arguments does."""
    given = function.args
    needed = len(given.posonlyargs) + len(given.args) - len(given.defaults)
    return needed == 1 and not given.vararg and not given.kwarg


def _hands_on(function: Function) -> bool:
    """It calls something with its own `*args` and `**kwargs`, and sifts none out in a loop."""
    if not function.args.kwarg:
        return False
    name, text = function.args.kwarg.arg, ast.unparse(function)
    sifts = re.search(rf"\b{name}(?: = |\.clear\(|\.pop\((?!['\"]))|\bdel {name}\[(?!['\"])", text)
    return len(re.findall(rf"\*\*{name}\b", text)) > 1 and not sifts


def _edits_keywords(wrapper: Function) -> bool:
    name = wrapper.args.kwarg.arg if wrapper.args.kwarg else ""
    return bool(re.search(rf"(?<![*\w]){name}\b", ast.unparse(wrapper)))


def _spelled_out(module: griffe.Module) -> set[str]:
    tree = tree_of(module)
    keywords = (node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword))
    return {word for word in (*strings(tree), *keywords) if word and word.isidentifier()}
