"""The long flags of a command that is built with argparse, click or typer, read from its source.

A flag that is declared on one subcommand is that subcommand's. Any other flag that the command's
modules spell out may be given anywhere, since helpers and shared options are hard to follow.
"""

import ast
import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import pairwise

from llm_residue.model.regex import regex
from llm_residue.model.settings import Package
from llm_residue.rules.names.command_modules import command_modules
from llm_residue.rules.names.declarations import (
    DECLARES,
    REGISTERS,
    Owners,
    built_flags,
    command_names,
    foreign_names,
    forwarded,
    given_names,
    is_lenient,
    is_open_ended,
    named_values,
    negations,
    registrations,
    takes_value,
    typer_flags,
)
from llm_residue.rules.names.project import Start
from llm_residue.rules.names.syntax import (
    Function,
    bound_names,
    definitions,
    first_name,
    in_scope,
    last_name,
    strings,
)

_FLAGS = regex(r"(?:^|[/;] ?)(--[\w-]+)")
_PLUGINS = regex(r"(?i)plugin|entry_?points")
_GROUPS = ("Group", "MultiCommand", "CommandCollection")
_IMPLIED = {
    "version_option": ["--version"],
    "confirmation_option": ["--yes"],
    "password_option": ["--password"],
    "Typer": ["--install-completion", "--show-completion"],
}


class Interface:
    def __init__(self, sources: dict[str, ast.Module], start: Start) -> None:
        trees = list(sources.values())
        self._shared = {"--help"}
        self._own: dict[str, set[str]] = defaultdict(set)  # by subcommand
        self._groups: set[str] = set()
        self._open: set[str] = set()  # the subcommands whose flags cannot be known
        self._is_open = not trees
        self._has_open_group = False  # a click group takes its flags before the subcommand only
        self._built: set[str] = set()  # wildcard patterns for the flags that are built at run time
        self._take_values: set[str] = set()
        self._switches: set[str] = set()
        self._abbreviates = False
        self._placed: set[ast.AST] = set()  # the nodes that belong to one subcommand
        self._root: Owners = ()  # the start itself may be a command, which then has no subcommands
        self._top = start.module.partition(".")[0]
        self._starts = definitions(sources[start.module], start.name) if trees else []
        self._registered = dict(pair for tree in trees for pair in registrations(tree))
        modules = {tree: list(ast.walk(tree)) for tree in trees}
        everything = [node for nodes in modules.values() for node in nodes]
        wrappers = list(forwarded(everything))
        self._declares = DECLARES | {name for name, _ in wrappers}
        self._bases = {n.name: n.bases for n in everything if isinstance(n, ast.ClassDef)}
        self._forwarded = {call for _, call in wrappers}
        for name, tree in sources.items():
            self._read(name, tree, modules[tree])
        calls = [node for node in everything if isinstance(node, ast.Call)]
        # What may name a subcommand. Beside plugins' subcommands, any string is too wide a guess.
        has_plugins = any(_PLUGINS.search(last_name(call)) for call in calls)
        self._words = strings(*(named_values(everything) if has_plugins else trees))
        if any(last_name(call) == "add_parser" and not given_names(call) for call in calls):
            self._groups |= self._words - self._own.keys()  # they are named in some table
        is_subparser = any(last_name(call) == "add_subparsers" for call in calls)
        if is_subparser:
            self._root = ()
        elif len(set(map(frozenset, self._own.values()))) == 1 and not self._groups:
            self._root = tuple(self._own)
        self._has_subcommands = not self._root and (is_subparser or bool(self._own or self._groups))

    def flags_after(self, arguments: list[str]) -> set[str] | None:
        """The flags that may follow these arguments. None if they cannot be known."""
        with_values = self._take_values - self._switches
        pairs = pairwise(["", *arguments])
        words = [word for before, word in pairs if before not in with_values and word[0] != "-"]
        named = [*self._root, *(w for w in words if w in self._own or w in self._groups)]
        is_sure = bool(named) and named[-1] not in self._groups
        if self._is_open or self._open & set(named) or (self._has_open_group and not is_sure):
            return None
        first = words[0] if words and re.fullmatch(r"[\w:-]+", words[0]) else ""
        is_ours = first in named or (named and first in self._words)
        if first and self._has_subcommands and not is_ours:
            return None  # a plugin's subcommand, or a sentence
        return self._shared.union(
            *(self._own.get(n, ()) for n in (named if is_sure else self._own))
        )

    def accepts(self, flag: str, known: set[str]) -> bool:
        is_short_for_one = self._abbreviates and any(other.startswith(flag) for other in known)
        return flag in known or is_short_for_one or any(fnmatchcase(flag, p) for p in self._built)

    def _read(self, module: str, tree: ast.Module, nodes: list[ast.AST]) -> None:
        foreign = set(foreign_names(nodes, self._top))
        self._read_subparsers(tree, foreign)
        for node in nodes:
            if isinstance(node, Function):
                self._read_subparsers(node, foreign)
                self._read_function(node, foreign, module)
            elif isinstance(node, ast.ClassDef) and foreign & set(map(first_name, node.bases)):
                # It adds flags to those of another package's command.
                self._is_open |= any(map(_FLAGS.match, strings(node)))
        self._add([node for node in nodes if node not in self._placed], ())
        self._abbreviates |= "add_argument" in map(last_name, nodes)
        self._is_open |= is_lenient(nodes)

    def _read_subparsers(self, scope: ast.Module | Function, foreign: set[str]) -> None:
        """argparse: `run = commands.add_parser("run")`, and what is then added to `run`."""
        owners: dict[str, Owners] = {}
        for node in in_scope(scope.body):
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                is_subparser = last_name(node.value) == "add_parser"
                for name in bound_names(ast.iter_child_nodes(node)):
                    owners[name] = given_names(node.value) if is_subparser else ()
            if not isinstance(node, ast.Call):
                continue
            names = owners.get(first_name(node), ())
            if last_name(node) == "add_parser":
                self._add([], given_names(node))
            elif last_name(node) == "add_subparsers":
                self._groups.update(names)
            elif names and last_name(node) == "add_argument":
                self._add(list(ast.walk(node)), names)
            elif first_name(node) in foreign and "complet" not in last_name(node):
                # Another package may add to a parser that it is given, unless for tab completion.
                for name in map(last_name, node.args):
                    if name.endswith("parser") and name in owners:
                        self._leave_open(owners[name])

    def _read_function(self, function: Function, foreign: set[str], module: str) -> None:
        """click and typer: a function that is registered as a command."""
        marks = [d for d in function.decorator_list if last_name(d) in REGISTERS]
        # On a command, `group` makes a group of options.
        marks = [mark for mark in marks if last_name(mark) == "command"] or marks
        if function.name in self._registered:
            marks.append(self._registered[function.name])
        if not marks:
            return
        names = tuple(name for mark in marks for name in command_names(mark, function))
        if function.name in ("main", "cli") and function not in self._starts:
            names += (module.rpartition(".")[2].replace("_", "-"),)  # it is loaded by that name
        nodes = [n for part in (*function.decorator_list, function.args) for n in ast.walk(part)]
        if any(map(self._is_group, marks)):
            self._groups.update(names)
            names = ()
        elif function in self._starts:
            self._root += names
        self._add(nodes, names)
        if not any(last_name(d) in ("option", "argument") for d in function.decorator_list):
            for flag, written in typer_flags(function):
                self._declare({f"--{flag}", f"--no-{flag}"}, names)
                self._sort({f"--{flag}", *strings(*written)}, takes_value(*written))
        classes = [k.value for k in nodes if isinstance(k, ast.keyword) and k.arg == "cls"]
        makers = [*function.decorator_list, *classes]
        if (function.args.kwarg and not function.decorator_list[1:]) or any(
            first_name(maker) in foreign and maker not in marks for maker in makers
        ):
            self._open.update(names)
            self._has_open_group |= not names

    def _is_group(self, mark: ast.expr) -> bool:
        given = [last_name(k.value) for k in getattr(mark, "keywords", ()) if k.arg == "cls"]
        given += [last_name(base) for cls in given for base in self._bases.get(cls, ())]
        return last_name(mark) != "command" or any(name.endswith(_GROUPS) for name in given)

    def _add(self, nodes: list[ast.AST], owners: Owners) -> None:
        self._placed.update(nodes)
        flags = set()
        for node in nodes:
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and " --" not in text.replace("/ --", ""):
                flags.update(_FLAGS.findall(text))
            flags.update(_IMPLIED.get(name := last_name(node), ()))
            if is_open_ended(node):
                self._leave_open(owners)
            if not isinstance(node, ast.Call) or isinstance(node.func, ast.Call):
                continue
            if name in self._declares and node not in self._forwarded:
                flags.update(negations(node))
                if name != "Option":
                    self._sort(strings(*node.args), name in DECLARES and takes_value(node))
                built = set(built_flags(node))
                self._built |= {flag for flag in built if flag.removeprefix("--no-").strip("-*")}
                if built - self._built:
                    self._leave_open(owners)
        self._declare(flags, owners)

    def _sort(self, flags: set[str], has_value: bool) -> None:
        known = self._take_values if has_value else self._switches
        known.update(flag for flag in flags if flag.startswith("-"))

    def _declare(self, flags: set[str], owners: Owners) -> None:
        for known in [self._own[name] for name in owners] or [self._shared]:
            known |= flags

    def _leave_open(self, owners: Owners) -> None:
        self._open.update(owners)
        self._is_open |= not owners


@lru_cache(maxsize=16)
def interface_of(package: Package, start: Start) -> Interface:
    return Interface(command_modules(package, start.module), start)
