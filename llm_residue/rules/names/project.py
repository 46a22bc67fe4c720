"""What a package's `pyproject.toml` declares: its name and version, its extras and its commands."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import rtoml

from llm_residue.formats.source import read_source
from llm_residue.model.errors import SettingsError
from llm_residue.model.settings import Package
from llm_residue.model.text import BOM
from llm_residue.rules.names.packages import locate

_EXTRAS = "optional-dependencies"


class Start(NamedTuple):
    """Where a command starts."""

    module: str
    name: str


class Project(NamedTuple):
    name: str = ""
    extras: frozenset[str] | None = None  # None: the build works them out
    scripts: Mapping[str, Start] = {}
    version: str = ""  # empty: the build works it out


def normalised(name: str) -> str:
    """As installers compare the names of projects and extras."""
    return re.sub(r"[-_.]+", "-", name).lower()


@lru_cache(maxsize=16)
def project_of(package: Package) -> Project:
    """An installed package has no such file beside it, and so declares nothing."""
    folder = locate(package)[0]
    for path in (folder / "pyproject.toml", folder.parent / "pyproject.toml"):
        if path.is_file():
            return _read(path, package.name.partition(".")[0])
    return Project()


def _read(path: Path, top: str) -> Project:
    text = read_source(path, "code:toml").text.removeprefix(BOM)
    try:
        whole = rtoml.loads(text)
        table, tools = whole.get("project", {}), whole.get("tool", {})
        # setuptools reads the requirements of these from files, but their names are written here.
        from_files = tools.get("setuptools", {}).get("dynamic", {}).get(_EXTRAS, ())
        of_poetry = tools.get("poetry", {}).get("extras", ())
        extras = frozenset(map(normalised, (*table.get(_EXTRAS, ()), *from_files, *of_poetry)))
        scripts = table.get("scripts", {})
        starts = {name: Start(*start.partition(":")[::2]) for name, start in scripts.items()}
        return Project(
            normalised(table.get("name", "")),
            None
            if _EXTRAS in table.get("dynamic", ()) and not (from_files or of_poetry)
            else extras,
            {name: start for name, start in starts.items() if start.module.split(".")[0] == top},
            str(table.get("version", "")),
        )
    except (ValueError, AttributeError, TypeError) as error:
        raise SettingsError(f"packages: [project] cannot be read: {error}", path) from error
