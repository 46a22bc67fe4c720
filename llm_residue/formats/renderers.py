"""Which renderer shows a passage."""

import re
from functools import lru_cache
from pathlib import Path

from llm_residue.formats.source import Embedded, Passage
from llm_residue.model.renderer import GITHUB, JUPYTER, MKDOCS, REST, UNKNOWN, Feature, Renderer

# Words in the names of the extensions and plugins that add each feature to MkDocs.
_ADDED_BY: dict[Feature, str] = {
    "alerts": "callout|alert|(?:gfm|github|gh)[-_]admonition|obsidian",
    "bracket math": "arithmatex|math|katex",
    "dollar math": "arithmatex|math|katex",
    "line breaks": "nl2br|obsidian",
    "tight lists": "breakless|prependnewline|obsidian",
}
# For each feature, a sample, and what is left of it where no extension renders it.
PROBES: dict[Feature, tuple[str, str]] = {
    "alerts": ("> [!TIP]\n> a", "[!TIP]"),
    "bracket math": (r"\(a\)", "<p>(a)</p>"),
    "dollar math": ("$a$", "<p>$a$</p>"),
    "glued bold": ("**(a)**b", "**"),
    "line breaks": ("a\nb", "a\nb"),
    "open fences": ("```\na\n\nb", "<p>```"),
    "tight lists": ("a\n- b", "- b"),
    "tight tables": ("a\nb | c\n--- | ---\nd | e", "b | c"),
}
ALERT_MARK = "[!"


def renderer_of(passage: Passage, of_host: Renderer | None, setting: str | None) -> Renderer:
    """A host and the setting speak only for Markdown pages."""
    if passage.format == "rst":
        return REST
    if passage.format != "markdown" or isinstance(passage, Embedded):  # marimo and the like differ
        return UNKNOWN
    if passage.cell:
        return JUPYTER
    if of_host:
        return of_host
    if setting == "mkdocs":
        return _mkdocs_above(passage.path) if passage.path else MKDOCS
    return GITHUB if setting else UNKNOWN


def _mkdocs_above(page: Path) -> Renderer:
    """Outside a build, the names in the site's config file tell what it adds."""
    for folder in page.absolute().parents:
        for name in ("mkdocs.yml", "mkdocs.yaml"):
            if (file := folder / name).is_file():
                return _configured(file.read_bytes())
    return MKDOCS


@lru_cache(maxsize=16)
def _configured(config: bytes) -> Renderer:
    text = re.sub(r"(?m)^\s*#.*", "", config.decode(errors="replace"))
    added = {feature for feature, names in _ADDED_BY.items() if re.search(names, text)}
    # Another file may add any of them.
    known = set(_ADDED_BY) if "INHERIT" in text else added
    return MKDOCS._replace(lacks=lambda feature: feature not in {*known, "glued bold"})
