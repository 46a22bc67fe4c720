"""A package's API, as griffe reads it from the source."""

import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import griffe

from llm_residue.formats.source import read_source
from llm_residue.model.errors import FileError, SettingsError
from llm_residue.model.settings import Package
from llm_residue.rules.names.doubt import may_have

_WEB_SUFFIXES = (".js", ".mjs", ".jsx", ".ts", ".tsx")


class Missing(NamedTuple):
    depth: int  # the index of the first part of the dotted name that does not exist
    nearest: str | None


class Api:
    def __init__(self, package: Package, folders: Sequence[Path]) -> None:
        loader = griffe.GriffeLoader(search_paths=[*folders, *sys.path], allow_inspection=False)
        try:
            with _quietly():
                self._root = _load(loader, package.name)
        except (griffe.GriffeError, ImportError, KeyError) as error:
            message = f'packages: the source of "{package.name}" cannot be read: {error}'
            raise SettingsError(message, package.named_in) from error
        self.missing = cache(_quietly()(self._look_up))

    def _look_up(self, *names: str) -> Missing | None:
        """None if the dotted name exists, or may exist."""
        owner: griffe.Object = self._root
        for index, name in enumerate(names[1:], 1):
            member = owner.all_members.get(name)
            if member is None:
                if may_have(owner, name) or self._is_spelled_out(names[: index + 1]):
                    return None
                return Missing(index, self._nearest(owner, names[:index], name))
            try:
                owner = member.final_target if isinstance(member, griffe.Alias) else member
            except (griffe.AliasResolutionError, griffe.CyclicAliasError):
                return None  # it comes from another package, or from compiled code
        return None

    def _is_spelled_out(self, names: Sequence[str]) -> bool:
        """The package has it as a string, such as a logger's name, or sets it from outside."""
        dotted = ".".join(names)
        spellings = [quote + dotted + end for quote in "\"'" for end in (quote, ".")]
        spellings += [f"{names[-2]}.{names[-1]} = ", f"setattr({names[-2]},"]
        return any(spelling in self._source for spelling in spellings) or dotted in self._web_names

    def _nearest(self, owner: griffe.Object, path: Sequence[str], name: str) -> str | None:
        """A name that is spelled much the same, or the same name in another module."""
        public = [other for other in owner.all_members if not other.startswith("_")]
        close = get_close_matches(name, public, n=1)
        elsewhere = [
            f"{module.path}.{name}" for module in _modules(self._root) if _defines(module, name)
        ]
        is_misspelt = get_close_matches(name, close, cutoff=0.8)
        if elsewhere and owner.is_module and not is_misspelt:
            return min(elsewhere, key=lambda other: (not other.startswith(owner.path), len(other)))
        return ".".join([*path, close[0]]) if close else None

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


def _modules(module: griffe.Object) -> Iterator[griffe.Object]:
    yield module
    for name, member in module.members.items():
        if isinstance(member, griffe.Module) and not name.startswith("_"):
            yield from _modules(member)


def _defines(module: griffe.Object, name: str) -> bool:
    member = module.members.get(name)
    return member is not None and (not member.is_alias or module.is_init_module)
