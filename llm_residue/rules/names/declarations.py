"""How argparse, click and typer declare commands and flags."""

import ast
import re
import sys
from collections.abc import Iterator

from llm_residue.model.regex import regex
from llm_residue.rules.names.syntax import Function, bound_names, first_name, last_name, strings

Owners = tuple[str, ...]  # the names of one subcommand, or none for the whole command

DECLARES = {"add_argument", "option", "Option"}
REGISTERS = {"command", "group", "callback"}

# The packages whose flags we can read, and those that have none to add.
_KNOWN = {
    *("click", "rich_click", "asyncclick", "cloup", "click_option_group", "typer"),
    *("attr", "attrs", "pydantic", "rich", "rich_argparse", "typing_extensions"),
}
# Each lets flags through that no declaration names.
_OPEN_ENDED = {"ignore_unknown_options", "token_normalize_func"}
_IS_SWITCH = regex(
    r"\b(?:is_flag|flag_value|count|cls|const)=|\bnargs=(?!1)|\baction=(?!'(?:store|append)')"
    r"|/ ?-|\*\*|\bbool\b"
)
_TYPED = regex(r"\b(?:Option|str|int|float|Path)\b")


def registrations(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """The functions in `app.command("run")(run)` and `typer.run(main)`."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Call() as mark, [function]) if last_name(mark) in REGISTERS:
                yield last_name(function), mark
            case ast.Call(ast.Attribute(ast.Name("typer"), "run") as mark, [function]):
                yield last_name(function), mark


def given_names(call: ast.expr) -> Owners:
    """Empty if a name is worked out at run time."""
    if not isinstance(call, ast.Call):
        return ()
    given = [*call.args[:1], *(k.value for k in call.keywords if k.arg in ("name", "aliases"))]
    is_written_out = all(isinstance(node, ast.Constant | ast.List | ast.Tuple) for node in given)
    return tuple(strings(*given)) if is_written_out else ()


def named_values(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    """As in `name = "run"`, or `add_typer(app, name="run")`."""
    for node in nodes:
        match node:
            case ast.keyword(name, value) | ast.Assign([ast.Name(name)], value):
                if name and name.lower().endswith(("name", "command")):
                    yield value


def command_names(mark: ast.expr, function: Function) -> Owners:
    name = function.name.lower().replace("_", "-")
    short = re.sub(r"-(?:command|cmd|group|grp)$", "", name)
    return given_names(mark) or (name, short, function.name)


def typer_flags(function: Function) -> Iterator[tuple[str, list[ast.AST]]]:
    """The name that each parameter gives its flag, and all that is written about it."""
    given = function.args
    defaults = [*given.defaults, *given.kw_defaults]
    for parameter in reversed(given.args + given.kwonlyargs):
        default = defaults.pop() if defaults else None
        yield parameter.arg.replace("_", "-").lower(), [parameter, *filter(None, [default])]


def takes_value(*declaration: ast.AST) -> bool:
    """False in doubt, as where a parameter's type has a name of its own."""
    text = " ".join(map(ast.unparse, declaration))
    is_plain = isinstance(declaration[0], ast.Call) or _TYPED.search(text)
    return bool(is_plain and not _IS_SWITCH.search(text))


def negations(declaration: ast.Call) -> set[str]:
    """An action that is not named by a string may add `--no-x`, as BooleanOptionalAction does."""
    actions = [keyword.value for keyword in declaration.keywords if keyword.arg == "action"]
    if all(isinstance(action, ast.Constant) for action in actions):
        return set()
    return {f"--no-{flag[2:]}" for flag in strings(*declaration.args) if flag.startswith("--")}


def built_flags(declaration: ast.Call) -> Iterator[str]:
    """For each name that is built at run time, what is written out of it, with `*` for the rest."""
    names = declaration.args
    if last_name(declaration) == "Option" and first_name(declaration) != "click":
        # typer's first argument is the default, unless it is plainly a flag.
        names = [name for n, name in enumerate(names) if n or isinstance(name, ast.JoinedStr)]
    for name in (part for given in names for part in getattr(given, "elts", [given])):
        if not isinstance(name, ast.Constant):
            text = re.sub(r"\{.*?\}|%s|' \+.*", "*", ast.unparse(name))
            written = re.match(r"f?'(--[\w*-]+)(?:'|$)", text)
            yield from (written[1], f"--no-{written[1][2:]}") if written else "*"


def forwarded(nodes: list[ast.AST]) -> Iterator[tuple[str, ast.Call]]:
    """The functions that hand their `*args` to a declaration, each with that declaration."""
    for function in nodes:
        if isinstance(function, Function) and (rest := function.args.vararg):
            for call in ast.walk(function):
                if isinstance(call, ast.Call) and last_name(call) in DECLARES:
                    given = [ast.unparse(argument) for argument in call.args]
                    if given == [f"*{rest.arg}"] and not function.name.startswith("__"):
                        yield function.name, call


def is_open_ended(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(attr=name, ctx=context) | ast.Name(id=name, ctx=context):
            return name == "REMAINDER" or (name in _OPEN_ENDED and isinstance(context, ast.Store))
        case ast.keyword(arg=str(name)) | ast.Constant(value=str(name)):
            return name in _OPEN_ENDED
    return False


def is_lenient(nodes: list[ast.AST]) -> bool:
    """The module keeps the flags that its parser does not know, and never refuses them."""
    strict: set[ast.AST] = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        is_override = isinstance(node, ast.FunctionDef) and node.name == "parse_args"
        if is_override and "self.error(" in ast.unparse(node):
            strict.update(ast.walk(node))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    return "parse_args" not in map(last_name, calls) and any(
        last_name(call) == "parse_known_args" and call not in strict for call in calls
    )


def foreign_names(nodes: list[ast.AST], top: str) -> Iterator[str]:
    """The names that a module imports from packages that we know nothing of."""
    known = {top, *_KNOWN, *sys.stdlib_module_names}
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from bound_names(a for a in node.names if a.name.partition(".")[0] not in known)
        elif isinstance(node, ast.ImportFrom):
            home = top if node.level else (node.module or "").partition(".")[0]
            yield from bound_names([] if home in known else node.names)
