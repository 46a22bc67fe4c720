"""A package's modules, each read by griffe when a name first leads to it."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import griffe

from llm_residue.model.errors import FileError
from llm_residue.model.regex import regex
from llm_residue.rules.names.module_files import code_of
from llm_residue.rules.names.syntax import module_tree

Member = griffe.Object | griffe.Alias

UNREADABLE = (FileError, SyntaxError, ValueError, RecursionError, griffe.GriffeError)

_ALL = regex(r"__all__\b(?:(?::[^=\n]*)? *= [\[(](?>[\s,]|#.*+|\"\w+\"|'\w+')*+[\])]$)?", re.M)


class Modules(griffe.ModulesCollection):
    """griffe's own loader reads a whole package, of which most manuals name a small part.

    A submodule is no member here, so that it cannot hide a function of the same name.
    """

    def __init__(self, top: str, folders: Sequence[Path]) -> None:
        super().__init__()
        self._read: dict[str, griffe.Module | None] = {}
        self._lines = griffe.LinesCollection()
        self._extensions = griffe.Extensions()
        self._top, self._folders = top, folders
        self._read[top] = None
        if not (root := self._load(top, top, folders, None)):
            raise ValueError("it is compiled")
        self.root = root

    def module(self, path: str) -> griffe.Module | None:
        """None if it is not there, not the package's, or cannot be read."""
        above, _, name = path.rpartition(".")
        parent = self.module(above) if above and path not in self._read else None
        # A package often keeps its code in a private twin, as `pytest` does in `_pytest`.
        is_twin = not above and name.startswith(f"_{self._top}")
        if (parent or is_twin) and path not in self._read:  # the parent may have imported it
            self._read[path] = None
            with suppress(*UNREADABLE):
                self._load(path, name, folders_of(parent) if parent else self._folders, parent)
        return self._read.get(path)

    def get_member(self, key: str | Sequence[str]) -> Any:
        """What `from a.b import c` gives, by the path `a.b.c`. griffe resolves names with this."""
        path = key if isinstance(key, str) else ".".join(key)
        above, _, name = path.rpartition(".")
        owner = (self.module(above) or self.get_member(above)) if above else None
        member = owner.members.get(name) if owner is not None else None
        if (found := self.module(path) if member is None else member) is None:
            raise KeyError(path)
        return found

    def _load(
        self, path: str, name: str, folders: Sequence[Path], parent: griffe.Module | None
    ) -> griffe.Module | None:
        shapes = ("{}/__init__.py", "{}.py", "{}/__init__.pyi", "{}.pyi")
        files = (folder / shape.format(name) for folder in folders for shape in shapes)
        if file := next(filter(Path.is_file, files), None):
            module = self._read[path] = self._visit(name, file, parent)
            if file.suffix == ".py" and (stub := file.with_suffix(".pyi")).is_file():
                with suppress(*UNREADABLE):
                    _add_stub(module, self._visit(name, stub, parent))
            self._expand_stars(module)
        elif parts := [folder / name for folder in folders if (folder / name).is_dir()]:
            self._read[path] = griffe.Module(
                name,
                filepath=parts,
                parent=parent,
                modules_collection=self,
                lines_collection=self._lines,
            )
        return self._read[path]

    def _visit(self, name: str, file: Path, parent: griffe.Module | None) -> griffe.Module:
        code = code_of(file)
        self._lines[file] = code.split("\n")
        return griffe.visit(
            name,
            file,
            code,
            extensions=self._extensions,
            parent=parent,
            lines_collection=self._lines,
            modules_collection=self,
        )

    def _expand_stars(self, module: griffe.Module) -> None:
        stars = [m for m in module.members.values() if isinstance(m, griffe.Alias) and m.wildcard]
        for star in stars:
            del module.members[star.name]
            module.extra["stars"][star.target_path] = star
        for star in stars:
            # One that is for type checkers says little of what `__getattr__` gives at run time.
            for name, path in _exported(self.module(star.target_path) if star.runtime else None):
                old = module.members.get(name)
                if (old is None or _line(old) < _line(star)) and path != f"{module.path}.{name}":
                    module.members[name] = griffe.Alias(
                        name, path, lineno=_line(star), parent=module
                    )


def _add_stub(module: griffe.Module, stub: griffe.Module) -> None:
    """A lazy module's stub says where its names come from. Of others we know that they exist."""
    module.extra["stub"]["module"] = stub
    for name, member in stub.members.items():
        if name not in module.members:
            module.set_member(name, member if member.is_alias else griffe.Attribute(name))


def _exported(module: griffe.Module | None) -> Iterator[tuple[str, str]]:
    """The names that a star import takes, with their paths. It may take submodules too."""
    if module is None:
        return
    listed = module.exports or []
    is_whole = lists_its_exports(module)
    paths = {name: f"{module.path}.{name}" for name in submodules_of(module)}
    for name, member in module.members.items():
        if member.runtime:
            paths[name] = member.target_path if isinstance(member, griffe.Alias) else member.path
    for name, path in paths.items():
        if name in listed or not (is_whole or name.startswith("_")):
            yield name, path


def lists_its_exports(module: griffe.Module) -> bool:
    """Its `__all__` is written out, once."""
    mentions = _ALL.findall(source_of(module))
    return len(mentions) == 1 and mentions != ["__all__"]


def _line(member: Member) -> int:
    return (member.alias_lineno if isinstance(member, griffe.Alias) else member.lineno) or 0


def find(near: griffe.Object, path: str) -> griffe.Object | None:
    with suppress(KeyError, griffe.AliasResolutionError, griffe.CyclicAliasError):
        return target_of(near.modules_collection.get_member(path))
    return None


def module_at(near: griffe.Object, path: str) -> griffe.Module | None:
    return cast(Modules, near.modules_collection).module(path)


def target_of(member: Member) -> griffe.Object | None:
    try:
        return member.final_target if isinstance(member, griffe.Alias) else member
    except (griffe.AliasResolutionError, griffe.CyclicAliasError):
        return None  # it comes from another package, or from compiled code


@lru_cache(maxsize=256)
def source_of(module: griffe.Module) -> str:
    return "\n".join(module.lines)


def tree_of(inhabitant: griffe.Object) -> ast.Module:
    return module_tree(source_of(inhabitant.module))


def package_of(module: griffe.Module) -> str:
    """Where its relative imports start."""
    return module.path if module.is_init_module else module.path.rpartition(".")[0]


def submodules_of(owner: griffe.Object) -> set[str]:
    """Any file may be one, since it may be compiled, or the source of a compiled one."""
    folders = folders_of(owner) if isinstance(owner, griffe.Module) else []
    return {entry.name.partition(".")[0] for folder in folders for entry in folder.iterdir()}


def folders_of(module: griffe.Module) -> list[Path]:
    """Where its submodules lie."""
    file = module.filepath
    return file if isinstance(file, list) else [file.parent] * (file.stem == "__init__")
