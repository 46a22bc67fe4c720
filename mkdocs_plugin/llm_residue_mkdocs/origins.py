"""The files that a page draws text from. They are looked for only when that text has residue."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from llm_residue.site.published import Origin, docstring_origins, file_origins
from llm_residue_mkdocs.monorepo import authored, sub_configs
from llm_residue_mkdocs.pages import config_file

_SNIPPET_BLOCK = re.compile(r"^[ \t]*-+8<-+[ \t]*\n(.*?)^[ \t]*-+8<-+[ \t]*$", re.M | re.S)
_DIRECTIVE = re.compile(r"-8<-+[ \t]+[\"'].*|\{[%{!](?:[^{}]|\{[^{}]*\})*[%}!]\}")
_QUOTED = re.compile(r"\"([^\"\n]+)\"|'([^'\n]+)'|(?<=\{!)([^!\n]+)")
_SELECTION = re.compile(r"(?::[\w,-]*)+\Z")  # a snippet's lines or section
_AUTODOC = re.compile(r"^[ \t>]*(?:#+ *)?::: ?([\w.]+) *$", re.M)
_INHERIT = re.compile(r"""^INHERIT: *["']?([^\s"']+)""", re.M)
_ID = re.compile(r' id="([\w.]+)"')


def included_files(text: str, page: Path, config: MkDocsConfig) -> list[Origin]:
    """What snippets, include-markdown and Jinja name in the text, and what those files name."""
    found: dict[Path, Origin] = {}
    folders = _folders(config)
    appended = config.mdx_configs.get("pymdownx.snippets", {}).get("auto_append", ())
    waiting = [(text, page), *((f'--8<-- "{name}"', page) for name in appended)]
    for text, path in waiting:
        paths = (authored(named, config) for named in _named_files(text, [path.parent, *folders]))
        for origin in file_origins((path for path in paths if path not in found), "markdown"):
            found[origin.file.path] = origin
            waiting.append((origin.file.text, origin.file.path))
    return list(found.values())


def config_files(config: MkDocsConfig) -> list[Origin]:
    """`mkdocs.yml` and the files that it includes or inherits from."""
    found = file_origins([config_file(config), *sub_configs(config)], "code:yaml")
    for origin in found:
        if parent := _INHERIT.search(origin.file.text):
            path = Path(os.path.normpath(origin.file.path.parent / parent[1]))
            found += file_origins([path], "code:yaml")
    return found


def nav_files(config: MkDocsConfig) -> list[Origin]:
    """Where awesome-pages, awesome-nav and literate-nav take titles and links from."""
    names = (".pages", ".nav.yml", "SUMMARY.md")
    paths = (path for name in names for path in sorted(Path(config.docs_dir).rglob(name)))
    return file_origins((authored(path, config) for path in paths), "code:yaml")


def docstrings(markdown: str, html: str, config: MkDocsConfig) -> list[Origin]:
    """The docstrings of the Python files that mkdocstrings read for a page."""
    plugin: Any = config.plugins.get("mkdocstrings")
    roots = _AUTODOC.findall(markdown)
    if not plugin or not roots:
        return []
    below = tuple(f"{root}." for root in roots)
    names = [*roots, *(name for name in _ID.findall(html) if name.startswith(below))]
    paths: list[Path] = []
    for handler in plugin.handlers.seen_handlers:
        if handler.name == "python":
            paths += _python_files(handler, names)
    return docstring_origins(paths, names)


def _python_files(handler: Any, names: list[str]) -> Iterator[Path]:
    from griffe import GriffeError
    from mkdocstrings import CollectionError

    options = handler.get_options({})
    for name in names:
        try:
            documented = handler.collect(name, options)
        except CollectionError:  # the name of a parameter, or of another handler's object
            continue
        for member in (documented, *documented.all_members.values()):
            try:
                if member.docstring and isinstance(member.filepath, Path):
                    yield member.filepath
            except GriffeError:  # imported from a package that was not loaded
                continue


def _folders(config: MkDocsConfig) -> list[Path]:
    root = config_file(config).parent
    bases = config.mdx_configs.get("pymdownx.snippets", {}).get("base_path", ".")
    folders = [Path(base).absolute() for base in (bases if isinstance(bases, list) else [bases])]
    if macros := config.plugins.get("macros"):
        folders.insert(0, root / (macros.config.get("include_dir") or config.docs_dir))
    return [*folders, Path(config.docs_dir), root]


def _named_files(text: str, folders: list[Path]) -> Iterator[Path]:
    names = [line.strip() for block in _SNIPPET_BLOCK.findall(text) for line in block.split("\n")]
    for directive in _DIRECTIVE.findall(text):
        names += ("".join(groups).strip() for groups in _QUOTED.findall(directive))
    for name in filter(None, names):
        name = _SELECTION.sub("", name)
        for folder in folders:
            matches = [name] if "*" not in name else sorted(glob.glob(name, root_dir=folder))
            paths = (os.path.normpath(folder / match) for match in matches)
            yield from map(Path, filter(os.path.isfile, paths))
