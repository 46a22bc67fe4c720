"""Find the packages that the settings name, without importing them."""

import os
from functools import lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from llm_residue.model.errors import SettingsError
from llm_residue.model.settings import Package

if TYPE_CHECKING:
    from llm_residue.rules.names.api import Api


@lru_cache
def locate(package: Package) -> tuple[Path, ...]:
    """The folders that hold the package: the project's own copy, then the installed one."""
    if not find_spec("griffe"):
        message = "packages: this needs griffe. Run: pip install griffe"
        raise SettingsError(message, package.named_in)
    top = package.name.partition(".")[0]
    folder = package.named_in.parent
    # Sphinx's conf.py usually lies one folder below the project.
    nearby = [os.fspath(root / src) for root in (folder, folder.parent) for src in ("src", "")]
    specs = [spec for spec in (PathFinder.find_spec(top, nearby), find_spec(top)) if spec]
    if not specs:
        message = f'packages: "{package.name}" is not installed, nor beside this file or in src/.'
        raise SettingsError(message, package.named_in)
    paths = (
        path for spec in specs for path in spec.submodule_search_locations or [spec.origin or ""]
    )
    return tuple(Path(path).parent for path in paths if path)


def module_name(file: Path, package: Package) -> tuple[str, ...]:
    """Empty for a file that is no module of the package."""
    path, top = file.resolve(), locate(package)[0].resolve()
    if path.suffix != ".py" or not path.is_relative_to(top):
        return ()
    parts = tuple(p for p in path.relative_to(top).with_suffix("").parts if p != "__init__")
    return parts if parts[:1] == (package.name.partition(".")[0],) else ()


@lru_cache(maxsize=16)
def api_of(package: Package) -> "Api":
    from llm_residue.rules.names.api import Api

    return Api(package, locate(package))
