"""sphinx-gallery and sphinx-autoapi write pages into the source folder. Authors write elsewhere."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from llm_residue.site.build import files_under, host_part

_HEADERS = ("GALLERY_HEADER", "README", "readme")


class Gallery:
    """A page is made from one example, or from the headers of its folder and the folders below."""

    def __init__(self, app: Sphinx) -> None:
        self.app = app
        self.conf = getattr(app.config, "sphinx_gallery_conf", None) or {}
        self._folders = list(
            zip(*map(self._paths, ("gallery_dirs", "examples_dirs")), strict=False)
        )

    def sources_of(self, page: Path) -> list[Path]:
        """Empty for a page that no gallery made."""
        for gallery, examples in self._folders:
            if page.is_relative_to(gallery):
                twin = examples / page.relative_to(gallery)
                names = [twin, *map(twin.with_suffix, self._suffixes())]
                if found := list(filter(Path.is_file, names)):
                    return found[:1]
                if page.stem == "index" and twin.parent.is_dir():
                    return list(self._headers([twin.parent, *sorted(twin.parent.iterdir())]))
        return []

    def lists_examples(self, file: Path) -> bool:
        """These files are included for their thumbnails."""
        return bool(self._folders) and file.suffix in (".examples", ".recommendations")

    def examples(self) -> Iterator[Path]:
        for _, folder in self._folders:
            yield from (file for file in files_under(folder) if file.suffix in self._suffixes())

    def _headers(self, folders: list[Path]) -> Iterator[Path]:
        suffixes = (".txt", *sorted(self.app.config.source_suffix))
        for folder in folders:
            files = (folder / (name + suffix) for suffix in suffixes for name in _HEADERS)
            yield from list(filter(Path.is_file, files))[:1]

    def _suffixes(self) -> list[str]:
        return sorted(self.conf.get("example_extensions", [".py"]))

    def _paths(self, option: str) -> list[Path]:
        value = self.conf.get(option, [])
        folders = value if isinstance(value, list) else [value]
        return [Path(os.path.normpath(self.app.srcdir / folder)) for folder in folders]


class AutoApi:
    """It reads docstrings from the files, so no Python object leads back to them."""

    def __init__(self, app: Sphinx) -> None:
        self.root: Path | None = None
        self.objects: dict[str, Any] = {}
        if "autoapi.extension" in app.extensions:
            self.objects = host_part(app.env, "autoapi_all_objects", "sphinx-autoapi")
            if app.config.autoapi_generate_api_docs:
                self.root = Path(os.path.normpath(app.srcdir / app.config.autoapi_root))

    def module_of(self, page: Path) -> Path | None:
        """The file whose objects a generated page describes. Its list of modules has none."""
        if not self.root or not page.is_relative_to(self.root):
            return None
        return self._file(".".join(page.relative_to(self.root).with_suffix("").parts))

    def shown_in(self, doctree: nodes.document) -> dict[str, str]:
        """Each object's docstring by its name. A summary can show a member of another page."""
        names = (name.removeprefix("module-") for name in doctree.ids) if self.objects else ()
        described = [self.objects[name] for name in names if name in self.objects]
        return {one.id: _docstring(one) for top in described for one in (top, *top.children)}

    def files_with(self, docstrings: dict[str, str]) -> list[Path]:
        """An object can be imported, or inherit its docstring, so this goes by the text too."""
        texts = set(docstrings.values()) - {""}
        alike = (name for name, one in self.objects.items() if _docstring(one) in texts)
        return list(dict.fromkeys(filter(None, map(self._file, (*docstrings, *alike)))))

    def _file(self, name: str) -> Path | None:
        while name:
            if name in self.objects and (path := _facts(self.objects[name]).get("file_path")):
                return Path(os.path.abspath(path))
            name = name.rpartition(".")[0]
        return None


def _facts(described: object) -> dict[str, Any]:
    facts: dict[str, Any] = host_part(described, "obj", "sphinx-autoapi")
    return facts


def _docstring(described: object) -> str:
    return str(_facts(described)["doc"])
