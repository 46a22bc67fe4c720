"""The names that a project's pages declare for Sphinx, which need not be where the code has them.

A page may document `Options` under `db.models`, or an interface that no class spells out.
A cross-reference to such a name is right, although the name cannot be imported.
"""

from contextlib import suppress
from functools import lru_cache

from llm_residue.formats.directives import DECLARATION, DECLARING_SUFFIXES
from llm_residue.formats.source import read_source
from llm_residue.model.errors import FileError
from llm_residue.model.settings import Package


def is_declared(names: list[str], package: Package) -> bool:
    """Whether a page declares the last of the names, within a module that the others begin with."""
    declared = _declarations(package)
    return any((".".join(names[:count]), names[-1]) in declared for count in range(len(names)))


@lru_cache(maxsize=16)
def _declarations(package: Package) -> set[tuple[str, str]]:
    from llm_residue.formats.walk import Walk

    declared: set[tuple[str, str]] = set()
    for path in Walk(package.named_in.parent).files:
        if path.suffix.lower() not in DECLARING_SUFFIXES:
            continue
        with suppress(FileError):  # it is reported when its own turn comes
            module = ""
            for directive in DECLARATION.finditer(read_source(path).text):
                name = directive["name"]
                if directive["sets_module"]:
                    module = "" if name == "None" else name
                parts = name.split(".")
                declared.update((module, part) for part in parts)
                declared.update((".".join(parts[:i]), parts[i]) for i in range(1, len(parts)))
    return declared
