"""The long flags of a command that is built with argparse, click or typer, read from its source.

A flag that is declared on one subcommand is that subcommand's. Any other flag that the command's
modules spell out may be given anywhere, since helpers and shared options are hard to follow.
"""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from llm_residue.model.settings import Package
from llm_residue.rules.names.command_modules import command_modules
from llm_residue.rules.names.project import Start
from llm_residue.rules.names.syntax import (
    Function,
    bound_names,
    first_name,
    in_scope,
    last_name,
    parameters,
    strings,
)

Owners = tuple[str, ...]  # the names of one subcommand, or none for the whole command

_FLAGS = re.compile(r"(?:^|[/;] ?)(--[\w-]+)")
_DECLARES = {"add_argument", "option", "Option"}
_REGISTERS = {"command", "group", "callback"}
_IMPLIED = {
    "version_option": ["--version"],
    "confirmation_option": ["--yes"],
    "password_option": ["--password"],
    "Typer": ["--install-completion", "--show-completion"],
}
# Each lets flags through that no declaration names.
_OPEN_ENDED = {"ignore_unknown_options", "REMAINDER", "UNPROCESSED", "token_normalize_func"}


class Interface:
    def __init__(self, trees: list[ast.Module], start: Start) -> None:
        self._shared = {"--help"}
        self._own: dict[str, set[str]] = defaultdict(set)  # by subcommand
        self._groups: set[str] = set()
        self._open: set[str] = set()  # the subcommands whose flags cannot be known
        self._is_open = not trees
        self._stems: set[str] = set()  # the fixed beginnings of flags that are built at run time
        self._abbreviates = False
        self._placed: set[ast.AST] = set()  # the nodes that belong to one subcommand
        self._registered = dict(pair for tree in trees for pair in _registrations(tree))
        for tree in trees:
            self._read(tree, start.module.partition(".")[0])
        calls = [n for tree in trees for n in ast.walk(tree) if isinstance(n, ast.Call)]
        if any(last_name(call) == "add_parser" and not _given_names(call) for call in calls):
            self._groups |= strings(*trees) - self._own.keys()  # they are named in some table
        is_single = len(set(map(frozenset, self._own.values()))) == 1 and not self._groups
        is_subparser = any(last_name(call) == "add_subparsers" for call in calls)
        # The start itself may be a command, which then has no subcommands.
        self._root = [] if is_subparser else [n for n in self._own if is_single or n == start.name]
        self._has_subcommands = is_subparser or bool(self._own or self._groups)

    def flags_after(self, arguments: list[str]) -> set[str] | None:
        """The flags that may follow these arguments. None if they cannot be known."""
        named = self._root or [a for a in arguments if a in self._own or a in self._groups]
        named = [name for name in named if not name.startswith("-")]
        if self._is_open or self._open.intersection(named):
            return None
        first = next((argument for argument in arguments if argument[0] != "-"), "")
        if not named and self._has_subcommands and re.fullmatch(r"[\w:-]+", first):
            return None  # a plugin's subcommand, or a sentence
        is_sure = bool(named) and named[-1] not in self._groups
        return self._shared.union(
            *(self._own.get(n, ()) for n in (named if is_sure else self._own))
        )

    def accepts(self, flag: str, known: set[str]) -> bool:
        is_short_for_one = self._abbreviates and any(other.startswith(flag) for other in known)
        return flag in known or is_short_for_one or flag.startswith(tuple(self._stems))

    def _read(self, tree: ast.Module, top: str) -> None:
        nodes = list(ast.walk(tree))
        foreign = set(_foreign_names(nodes, top))
        self._read_subparsers(tree, foreign)
        for node in nodes:
            if isinstance(node, Function):
                self._read_subparsers(node, foreign)
                self._read_function(node, foreign)
            elif isinstance(node, ast.ClassDef) and foreign & set(map(first_name, node.bases)):
                # It adds flags to those of another package's command.
                self._is_open |= any(map(_FLAGS.match, strings(node)))
        self._add([node for node in nodes if node not in self._placed], ())
        calls = {last_name(node) for node in nodes if isinstance(node, ast.Call)}
        unused = {node.value for node in nodes if isinstance(node, ast.Expr)}
        is_lenient = any(
            last_name(n) == "parse_known_args" and isinstance(n, ast.Call)
            for n in set(nodes) - unused
        )
        self._abbreviates |= "add_argument" in calls
        self._is_open |= is_lenient and "parse_args" not in calls

    def _read_subparsers(self, scope: ast.Module | Function, foreign: set[str]) -> None:
        """argparse: `run = commands.add_parser("run")`, and what is then added to `run`."""
        owners: dict[str, Owners] = {}
        for node in in_scope(scope.body):
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                is_subparser = last_name(node.value) == "add_parser"
                for name in bound_names(ast.iter_child_nodes(node)):
                    owners[name] = _given_names(node.value) if is_subparser else ()
            if not isinstance(node, ast.Call):
                continue
            names = owners.get(first_name(node), ())
            if last_name(node) == "add_parser":
                self._add([], _given_names(node))
            elif last_name(node) == "add_subparsers":
                self._groups.update(names)
            elif names and last_name(node) == "add_argument":
                self._add(list(ast.walk(node)), names)
            elif first_name(node) in foreign and "complet" not in last_name(node):
                # Another package may add to a parser that it is given, unless for tab completion.
                for name in map(last_name, node.args):
                    if name.endswith("parser") and name in owners:
                        self._leave_open(owners[name])

    def _read_function(self, function: Function, foreign: set[str]) -> None:
        """click and typer: a function that is registered as a command."""
        marks = [d for d in function.decorator_list if last_name(d) in _REGISTERS]
        if function.name in self._registered:
            marks.append(self._registered[function.name])
        if not marks:
            return
        names = tuple(name for mark in marks for name in _command_names(mark, function))
        if any(last_name(mark) != "command" for mark in marks):
            self._groups.update(names)
            names = ()
        nodes = [n for part in (*function.decorator_list, function.args) for n in ast.walk(part)]
        self._add(nodes, names)
        if not any(last_name(d) in ("option", "argument") for d in function.decorator_list):
            for name in parameters(function):  # typer's flags
                flag = name.replace("_", "-").lower()
                self._declare({f"--{flag}", f"--no-{flag}"}, names)
        classes = [k.value for k in nodes if isinstance(k, ast.keyword) and k.arg == "cls"]
        makers = [*function.decorator_list, *classes]
        if (function.args.kwarg and not function.decorator_list[1:]) or any(
            first_name(maker) in foreign and maker not in marks for maker in makers
        ):
            self._leave_open(names)

    def _add(self, nodes: list[ast.AST], owners: Owners) -> None:
        self._placed.update(nodes)
        flags = set()
        for node in nodes:
            text = node.value if isinstance(node, ast.Constant) else getattr(node, "arg", None)
            name = last_name(node)
            if isinstance(text, str) and " --" not in text.replace("/ --", ""):
                flags.update(_FLAGS.findall(text))
            flags.update(_IMPLIED.get(name, ()))
            if (
                isinstance(node, ast.Call)
                and name in _DECLARES
                and not isinstance(node.func, ast.Call)
            ):
                flags.update(_negations(node))
                for stem in _stems(node):
                    if stem.strip("-"):
                        self._stems.add(stem)
                    else:
                        self._leave_open(owners)
            if name in _OPEN_ENDED or text in _OPEN_ENDED:
                self._leave_open(owners)
        self._declare(flags, owners)

    def _declare(self, flags: set[str], owners: Owners) -> None:
        for known in [self._own[name] for name in owners] or [self._shared]:
            known |= flags

    def _leave_open(self, owners: Owners) -> None:
        self._open.update(owners)
        self._is_open |= not owners


@lru_cache(maxsize=16)
def interface_of(package: Package, start: Start) -> Interface:
    return Interface(command_modules(package, start.module), start)


def _registrations(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """The functions in `app.command("run")(run)` and `typer.run(main)`."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Call() as mark, [function]) if last_name(mark) in _REGISTERS:
                yield last_name(function), mark
            case ast.Call(ast.Attribute(ast.Name("typer"), "run") as mark, [function]):
                yield last_name(function), mark


def _given_names(call: ast.expr) -> Owners:
    """Empty if a name is worked out at run time."""
    if not isinstance(call, ast.Call):
        return ()
    given = [*call.args[:1], *(k.value for k in call.keywords if k.arg in ("name", "aliases"))]
    is_written_out = all(isinstance(node, ast.Constant | ast.List | ast.Tuple) for node in given)
    return tuple(strings(*given)) if is_written_out else ()


def _command_names(mark: ast.expr, function: Function) -> Owners:
    name = function.name.lower().replace("_", "-")
    short = re.sub(r"-(?:command|cmd|group|grp)$", "", name)
    return _given_names(mark) or (name, short, function.name)


def _negations(declaration: ast.Call) -> set[str]:
    """An action that is not named by a string may add `--no-x`, as BooleanOptionalAction does."""
    actions = [keyword.value for keyword in declaration.keywords if keyword.arg == "action"]
    if all(isinstance(action, ast.Constant) for action in actions):
        return set()
    return {f"--no-{flag[2:]}" for flag in strings(*declaration.args) if flag.startswith("--")}


def _stems(declaration: ast.Call) -> Iterator[str]:
    """For each name that is built at run time, as much of its beginning as is written out."""
    names = declaration.args
    if last_name(declaration) == "Option" and first_name(declaration) != "click":
        # typer's first argument is the default, unless it is plainly a flag.
        names = [name for n, name in enumerate(names) if n or isinstance(name, ast.JoinedStr)]
    for name in (part for given in names for part in getattr(given, "elts", [given])):
        if not isinstance(name, ast.Constant):
            stem = re.match(r"""f?["'](--[\w-]*)(?!.*/)""", ast.unparse(name))
            yield stem[1] if stem else ""


def _foreign_names(nodes: list[ast.AST], top: str) -> Iterator[str]:
    """The names that a module imports from packages that we know nothing of."""
    known = {top, "click", "rich_click", "typer", *sys.stdlib_module_names}
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from bound_names(a for a in node.names if a.name.partition(".")[0] not in known)
        elif isinstance(node, ast.ImportFrom):
            home = top if node.level else (node.module or "").partition(".")[0]
            yield from bound_names([] if home in known else node.names)
