"""A package's API, as griffe reads it from the source."""

import gc
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import griffe

from llm_residue.model.errors import SettingsError
from llm_residue.model.settings import Package
from llm_residue.rules.names.decorators import Keywords
from llm_residue.rules.names.doubt import may_have
from llm_residue.rules.names.invented import closest
from llm_residue.rules.names.lazy import served
from llm_residue.rules.names.module_files import module_files, text_of
from llm_residue.rules.names.modules import (
    UNREADABLE,
    Member,
    Modules,
    folders_of,
    submodules_of,
    target_of,
)
from llm_residue.rules.names.origins import class_of, lineage, original, result_of
from llm_residue.rules.names.signatures import keywords_of
from llm_residue.rules.names.uses import CALLED, ENTERS

_WEB_SUFFIXES = (".js", ".mjs", ".jsx", ".ts", ".tsx")


class Missing(NamedTuple):
    depth: int  # the index of the first part of the dotted name that does not exist
    nearest: str | None


class Api:
    def __init__(self, package: Package, folders: Sequence[Path]) -> None:
        try:
            with _quietly():
                self._modules = Modules(package.name.partition(".")[0], folders)
        except UNREADABLE as error:
            message = f'packages: the source of "{package.name}" cannot be read: {error}'
            raise SettingsError(message, package.named_in) from error
        self._folders = folders
        self._root = self._modules.root
        self._follow = cache(_quietly()(self._owners))
        self.missing = cache(_quietly()(self._look_up))
        self.keywords = cache(_quietly()(self._keywords))

    def _look_up(self, *names: str, is_run: bool = False) -> Missing | None:
        """None if the dotted name exists, or may exist.

        Unless the name is in code that is run, `Queue.size` may mean the size of any queue.
        """
        owners = self._follow(names)
        if len(owners) == len(names) or (owner := owners[-1]) is None:
            return None
        depth = len(owners)
        name = names[depth]
        cls = class_of(owner)
        owner, is_instance = cls or owner, bool(cls) or names[depth - 1] == CALLED
        if may_have(owner, name, is_instance or not is_run):
            return None
        if self._is_spelled_out(names[: depth + 1]):
            return None
        source = self._source_with(name)
        if is_instance and (f".{name} = " in source or f'"{name}"' in source):
            return None  # any code can give an instance an attribute
        if owner.is_class and re.search(rf"\.{name} = (?<!self\.{name} = )", source):
            return None  # as a decorator may do
        return Missing(depth, self._nearest(owner, self.spelled(names[:depth]).split("."), name))

    def modules_in(self, *names: str) -> int:
        """How many of the first names are the package's modules."""
        return len(list(takewhile(lambda owner: owner and owner.is_module, self._follow(names))))

    def spelled(self, names: tuple[str, ...]) -> str:
        """For a message. An instance goes by its class, as in `jobs.Queue.push`."""
        text = names[0]
        for name, before in zip(names[1:], self._follow(names), strict=False):
            if name not in (CALLED, *ENTERS):
                text += f".{name}"
            elif name == CALLED and before and before.is_function and before.name not in ENTERS:
                text += CALLED
        return text

    def _keywords(self, *names: str) -> Keywords:
        owners = self._follow(names)
        if not 1 < len(owners) == len(names) or names[-1] == CALLED or not (target := owners[-1]):
            return None
        cls = owners[-2] and (class_of(owners[-2]) or owners[-2])
        if isinstance(cls, griffe.Class) and target.parent is not cls:
            # A base from another package may have a method of the same name, and come first.
            earlier = takewhile(lambda base: base is not target.parent, lineage(cls))
            if any(isinstance(base, str) for base in earlier):
                return None
        return keywords_of(target)

    def nearest_keyword(self, names: tuple[str, ...], keyword: str) -> str | None:
        """A declared parameter, as most of what a decorator may take is only a guess."""
        *_, last = self._follow(names)
        declared = {parameter.name for parameter in getattr(last, "parameters", ())}
        known = self.keywords(*names) or set()
        return closest(keyword, (known & declared or known) - {"self", "cls"})

    def _owners(self, names: tuple[str, ...]) -> list[griffe.Object | None]:
        """What each name stands for. It stops before one that is not listed, or ends with None."""
        owners: list[griffe.Object | None] = [self._root]
        holder = None
        for previous, name, following in zip(names, names[1:], [*names[2:], CALLED], strict=False):
            if (owner := owners[-1]) is None:
                break
            if name == CALLED:
                owners.append(result_of(owner, holder) if previous != CALLED else None)
            elif member := self._member(holder := class_of(owner) or owner, name, following):
                owners.append(original(target_of(member)))
            else:
                break
        return owners

    def _member(self, owner: griffe.Object, name: str, following: str) -> Member | None:
        """After `from .app import app` the name means the object, but still leads to the module."""
        parts = lineage(owner) if isinstance(owner, griffe.Class) else (owner,)
        members = (part.members.get(name) for part in parts if not isinstance(part, str))
        member = next(filter(None, members), None)
        if not isinstance(owner, griffe.Module) or (member and following == CALLED):
            return member
        module = self._modules.module(f"{owner.path}.{name}")
        member = member or served(owner, name)
        if module and (
            not member or (following != CALLED and may_have(module, following, or_instance=True))
        ):
            return module
        return member

    def _is_spelled_out(self, names: Sequence[str]) -> bool:
        """The package has it as a string, such as a logger's name, or sets it from outside."""
        dotted = ".".join(names)
        spellings = [quote + dotted + end for quote in "\"'" for end in (quote, ".")]
        source = self._source_with(names[-1])
        return (
            any(spelling in source for spelling in (*spellings, f"{names[-2]}.{names[-1]} = "))
            or bool(self._source_with(f"setattr({names[-2]},"))
            or dotted in self._web_names
        )

    def _nearest(self, owner: griffe.Object, path: Sequence[str], name: str) -> str | None:
        """The same name in another module, or else a name that is spelled much the same."""
        names = {*owner.all_members, *submodules_of(owner)}
        close = closest(name, (other for other in sorted(names) if not other.startswith("_")))
        elsewhere = list(self._homes(name)) if owner.is_module else []
        if elsewhere:
            return min(elsewhere, key=lambda other: (-_shared_parts(other, path), len(other)))
        return ".".join([*path, close]) if close else None

    def _homes(self, name: str) -> Iterator[str]:
        """Only the modules that have the word are read, and the packages above them."""
        word = re.compile(rf"(?:def |class |\n|import |, |  ){name}\b(?!\.)")
        homes = [path for path, text in self._texts.items() if name in text and word.search(text)]
        paths = {home.rsplit(".", up)[0] for home in homes for up in range(home.count(".") + 1)}
        yield from filter(_is_public, (p for p in self._texts if p.endswith(f".{name}")))
        for path in filter(_is_public, sorted(paths)):
            if _defines(self._modules.module(path), name):
                yield f"{path}.{name}"

    @cached_property
    def _texts(self) -> dict[str, str]:
        top = self._root.name
        files = module_files(top, self._folders) | module_files(f"_{top}*", self._folders)
        return {path: text_of(file) for path, file in files.items()}

    def _source_with(self, word: str) -> str:
        return "\n".join(text for text in self._texts.values() if word in text)

    @cached_property
    def _web_names(self) -> set[str]:
        """Scripts that a package ships often use its name for their own objects."""
        name = re.compile(rf"{self._root.name}\.\w+")
        files = (path for folder in folders_of(self._root) for path in folder.rglob("*"))
        return {n for f in files if f.suffix in _WEB_SUFFIXES for n in name.findall(text_of(f))}


@contextmanager
def _quietly() -> Iterator[None]:
    """What griffe and Python think of the source is not ours to tell, nor to fail a build."""
    was_collecting = gc.isenabled()
    gc.disable()  # what is read is kept, and searching it for garbage takes a third of the time
    try:
        with griffe.logger.disable(), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        if was_collecting:
            gc.enable()


def _is_public(path: str) -> bool:
    return not re.search(r"^_|\.(?:_|tests?\b)", path)


def _defines(module: griffe.Module | None, name: str) -> bool:
    """Or offers it, as an `__init__.py` does with the package's own names."""
    member = module.members.get(name) if module else None
    if module and isinstance(member, griffe.Alias):
        return module.is_init_module and member.target_path.startswith(f"{module.package.name}.")
    return member is not None


def _shared_parts(dotted: str, path: Sequence[str]) -> int:
    return sum(dotted.startswith(".".join(path[:end]) + ".") for end in range(1, len(path) + 1))
