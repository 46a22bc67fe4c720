"""The modules of a package that make up one of its commands."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path

from llm_residue.model.regex import regex
from llm_residue.model.settings import Package
from llm_residue.rules.names.module_files import module_files, text_of
from llm_residue.rules.names.packages import locate
from llm_residue.rules.names.syntax import parse, strings

REACH = 3  # how many imports may lie between a command's start and its parser

_KNOWN_PARSER = regex(
    r"^\s*(?:from|import) (?:argparse|configargparse|(?:rich_|async)?click|cloup|typer)\b"
    r"|\.add_argument\(|import (?:click|typer)$|(?:opt|option|arg|argument|flag)\(\s*[\"']-",
    re.MULTILINE,
)
_VENDORED = regex(r"\._?vendor(?:ed)?\.")
_OTHER_PARSER = regex(
    r"^\s*(?:from|import) (?:absl|cappa|cleo|cliff|cyclopts|defopt|docopt|fire|getopt|hydra|argh"
    r"|jsonargparse|optparse|plac|plumbum|simple_parsing|traitlets\.config|tyro|tornado\.options"
    r"|django\.core\.management)\b|\b(?:CliApp|HfArgumentParser)\b",
    re.MULTILINE,
)


def command_modules(package: Package, start: str) -> dict[str, ast.Module]:
    """By name. Empty if the command is built in a way that we cannot read."""
    files = module_files(start.partition(".")[0], locate(package)[:1])
    # A copy of click that the package carries declares no flag of this command.
    files = {name: path for name, path in files.items() if not _VENDORED.search(name)}
    trees: dict[str, ast.Module] = {}
    layer, seen, has_parser = {start} & files.keys(), {start}, False
    for distance in range(len(files)):
        texts = {name: text_of(files[name]) for name in sorted(layer)}
        parsers = {name: text for name, text in texts.items() if _KNOWN_PARSER.search(text)}
        if not parsers and (has_parser or distance == REACH):
            break
        if not has_parser and any(map(_OTHER_PARSER.search, texts.values())):
            return {}
        if parsers:  # the start may look at the arguments itself, even without the parser
            texts, has_parser = parsers if distance else texts, True
        layer = set()
        for name, text in texts.items():
            if not (tree := parse(text)):
                return {}
            if name in parsers or name == start:
                trees[name] = tree
            layer.update(_reached(name, tree, files))
        layer -= seen
        seen |= layer
    return trees if has_parser else {}


def _reached(module: str, tree: ast.Module, files: dict[str, Path]) -> Iterator[str]:
    """What a module imports or names. Subcommands are often loaded by name from one folder."""
    home = module if files[module].stem == "__init__" else module.rpartition(".")[0]
    names = {text.partition(":")[0] for text in strings(tree)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                parent = resolve_name("." * node.level + (node.module or ""), home)
                names.update([parent, *(f"{parent}.{alias.name}" for alias in node.names)])
    folders = tuple(f"{name}." for name in (home, *names) if "." in name and name in files)
    return (name for name in files if name in names or name.startswith(folders))
