"""A package's API, as griffe reads it from the source."""

import gc
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import griffe

from llm_residue.formats.source import read_source
from llm_residue.model.errors import FileError, SettingsError
from llm_residue.model.settings import Package
from llm_residue.rules.names.decorators import Keywords
from llm_residue.rules.names.doubt import find, is_shadowed, may_have, source_of
from llm_residue.rules.names.invented import closest
from llm_residue.rules.names.origins import class_of, is_made_plainly, lineage
from llm_residue.rules.names.signatures import keywords_of
from llm_residue.rules.names.uses import CALLED

_WEB_SUFFIXES = (".js", ".mjs", ".jsx", ".ts", ".tsx")


class Missing(NamedTuple):
    depth: int  # the index of the first part of the dotted name that does not exist
    nearest: str | None


class Api:
    def __init__(self, package: Package, folders: Sequence[Path]) -> None:
        loader = griffe.GriffeLoader(search_paths=[*folders, *sys.path], allow_inspection=False)
        try:
            with _quietly(), _without_collecting():
                self._root = _load(loader, package.name)
        except (griffe.GriffeError, ImportError, KeyError) as error:
            message = f'packages: the source of "{package.name}" cannot be read: {error}'
            raise SettingsError(message, package.named_in) from error
        self.missing = cache(_quietly()(self._look_up))
        self.keywords = cache(_quietly()(self._keywords))

    def _look_up(self, *names: str, is_run: bool = False) -> Missing | None:
        """None if the dotted name exists, or may exist.

        Unless the name is in code that is run, `Queue.size` may mean the size of any queue.
        """
        owners = list(self._follow(names))
        if len(owners) == len(names) or (owner := owners[-1]) is None:
            return None
        depth = len(owners)
        name = names[depth]
        cls = class_of(owner)
        owner, is_instance = cls or owner, bool(cls) or names[depth - 1] == CALLED
        if may_have(owner, name, is_instance or not is_run) or self._is_spelled_out(
            names[: depth + 1]
        ):
            return None
        if is_instance and any(s in self._source for s in (f".{name} = ", f'"{name}"')):
            return None  # any code can give an instance an attribute
        return Missing(depth, self._nearest(owner, [n for n in names[:depth] if n != CALLED], name))

    def _keywords(self, *names: str) -> Keywords:
        owners = list(self._follow(names))
        if (
            not 1 < len(owners) == len(names)
            or (target := _called(owners[-1])) is None
            or names[-1] == CALLED
        ):
            return None
        cls = owners[-2] and (class_of(owners[-2]) or owners[-2])
        if isinstance(cls, griffe.Class) and target.parent is not cls:
            # A base from another package may have a method of the same name, and come first.
            earlier = takewhile(lambda base: base is not target.parent, lineage(cls))
            if any(isinstance(base, str) for base in earlier):
                return None
        return keywords_of(target)

    def nearest_keyword(self, names: Sequence[str], keyword: str) -> str | None:
        """A declared parameter, as most of what a decorator may take is only a guess."""
        *_, last = self._follow(names)
        declared = {parameter.name for parameter in getattr(_called(last), "parameters", ())}
        known = self.keywords(*names) or set()
        return closest(keyword, (known & declared or known) - {"self", "cls"})

    def _follow(self, names: Sequence[str]) -> Iterator[griffe.Object | None]:
        """What each name stands for. It stops before one that is not listed, or ends with None."""
        owner: griffe.Object | None = self._root
        yield owner
        for name in names[1:]:
            if owner is None:
                return
            if name == CALLED:
                cls = _called(owner)
                owner = cls if isinstance(cls, griffe.Class) and is_made_plainly(cls) else None
            elif (member := (class_of(owner) or owner).all_members.get(name)) is not None:
                owner = None if _is_only_for_types(member) else _target(member)
            else:
                return
            yield owner

    def _is_spelled_out(self, names: Sequence[str]) -> bool:
        """The package has it as a string, such as a logger's name, or sets it from outside."""
        dotted = ".".join(names)
        spellings = [quote + dotted + end for quote in "\"'" for end in (quote, ".")]
        spellings += [f"{names[-2]}.{names[-1]} = ", f"setattr({names[-2]},"]
        return any(spelling in self._source for spelling in spellings) or dotted in self._web_names

    def _nearest(self, owner: griffe.Object, path: Sequence[str], name: str) -> str | None:
        """The same name in another module, or else a name that is spelled much the same."""
        public = [other for other in owner.all_members if not other.startswith("_")]
        close = closest(name, public)
        elsewhere = [
            f"{module.path}.{name}" for module in _modules(self._root) if _defines(module, name)
        ]
        if elsewhere and owner.is_module:
            return min(elsewhere, key=lambda other: (-_shared_parts(other, path), len(other)))
        return ".".join([*path, close]) if close else None

    @cached_property
    def _source(self) -> str:
        return "\n".join(line for lines in self._root.lines_collection.values() for line in lines)

    @cached_property
    def _web_names(self) -> set[str]:
        """Scripts that a package ships often use its name for their own objects."""
        file = self._root.filepath
        if not isinstance(file, Path) or file.stem != "__init__":
            return set()
        name = re.compile(rf"\b{self._root.name}\.\w+")
        names: set[str] = set()
        for path in file.parent.rglob("*"):
            if path.suffix in _WEB_SUFFIXES:
                with suppress(FileError):
                    names.update(name.findall(read_source(path).text))
        return names


@contextmanager
def _quietly() -> Iterator[None]:
    """What griffe and Python think of the source is not ours to tell, nor to fail a build."""
    with griffe.logger.disable(), warnings.catch_warnings(action="ignore"):
        yield


@contextmanager
def _without_collecting() -> Iterator[None]:
    """What is read is kept, and searching it for garbage would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _load(loader: griffe.GriffeLoader, name: str) -> griffe.Module:
    try:
        return loader.load(name, try_relative_path=False).package
    except griffe.AliasResolutionError as error:
        # To merge a stub of a name from another package, griffe needs that package first.
        other = error.alias.target_path.partition(".")[0]
        if other in loader.modules_collection:
            raise
        loader.load(other, try_relative_path=False)
        return _load(loader, name)


def _target(member: griffe.Object | griffe.Alias) -> griffe.Object | None:
    try:
        return member.final_target if isinstance(member, griffe.Alias) else member
    except (griffe.AliasResolutionError, griffe.CyclicAliasError):
        return None  # it comes from another package, or from compiled code


def _is_only_for_types(member: griffe.Object | griffe.Alias) -> bool:
    """A star import for type checkers says little of what `__getattr__` gives at run time."""
    home = member.parent
    if not isinstance(home, griffe.Module) or "__getattr__" not in home.members:
        return False
    source = source_of(home)
    is_guarded = re.search(r"^[ \t]+from \S+ import \*", source, re.MULTILINE)
    return bool(is_guarded) and member.is_alias and member.name not in source


def _called(target: griffe.Object | None) -> griffe.Object | None:
    """Where a function has the name of its module, a call means the function."""
    if isinstance(target, griffe.Module) and target.parent and is_shadowed(target):
        return find(target, target.parent.imports[target.name])
    return target


def _modules(module: griffe.Object) -> Iterator[griffe.Object]:
    yield module
    for name, member in module.members.items():
        if isinstance(member, griffe.Module) and not re.match(r"_|tests?$", name):
            yield from _modules(member)


def _defines(module: griffe.Object, name: str) -> bool:
    """Or offers it, as an `__init__.py` does with the package's own names."""
    member = module.members.get(name)
    if isinstance(member, griffe.Alias):
        return module.is_init_module and member.target_path.startswith(f"{module.package.name}.")
    return member is not None


def _shared_parts(dotted: str, path: Sequence[str]) -> int:
    return sum(dotted.startswith(".".join(path[:end]) + ".") for end in range(1, len(path) + 1))
