"""What the site's own Markdown set-up reads, and which parts of it are prose."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils.meta import get_data

from llm_residue.formats.source import Passage
from llm_residue.site.rendered import MARKER, mkdocs_renderer, prose_by_markers

# These read other files, copy a heading's code into a link, or need the site's other pages.
_LEFT_OUT = ("snippets", "toc", "b64", "preview")


class MarkdownTap(Extension, Preprocessor):
    """Passes all Markdown through a function: pages with their snippets, and docstrings."""

    def __init__(self, edit: Callable[[str], str]) -> None:
        super().__init__()
        self.edit = edit

    def extendMarkdown(self, md: Markdown) -> None:
        md.registerExtension(self)  # markdown-exec renders its output with the registered ones
        # Snippets are included at priority 32, and fences are set aside at 25.
        md.preprocessors.register(self, "llm-residue", 31)

    def run(self, lines: list[str]) -> list[str]:
        return self.edit("\n".join(lines)).split("\n")


class SiteRenderer:
    """Tells what is prose, and what markup works, by rendering a text as the site would."""

    def __init__(self, config: MkDocsConfig) -> None:
        self.config = config
        self.of_page = partial(mkdocs_renderer, cache(self._to_html))

    def of_file(self, passage: Passage, spans: Sequence[tuple[int, int]]) -> dict[int, bool]:
        return prose_by_markers(passage, spans, self._to_html, len(front_matter(passage.text)))

    def of_body(self, passage: Passage, spans: Sequence[tuple[int, int]]) -> dict[int, bool]:
        return prose_by_markers(passage, spans, self._to_html, 0)

    def _to_html(self, text: str) -> str:
        try:
            return self._markdown.reset().convert(text)
        except Exception:  # any extension may need the real build, and then our reader decides
            vars(self).pop("_markdown", None)  # it may have stopped in any state
            return ""

    @cached_property
    def _markdown(self) -> Markdown:
        # Plugins add their extensions as objects, which hold the state of the real build.
        names = [
            name
            for name in self.config.markdown_extensions
            if isinstance(name, str) and name.rpartition(".")[2] not in _LEFT_OUT
        ]
        configs = {name: _inert(name, self.config.mdx_configs.get(name, {})) for name in names}
        return Markdown(extensions=names, extension_configs=configs)


def front_matter(text: str) -> str:
    return text[: len(text) - len(get_data(text)[0])]


def _inert(extension: str, options: dict[str, Any]) -> dict[str, Any]:
    """Custom fences can run their code, and highlighting only costs time."""
    if extension.endswith((".highlight", "codehilite")):
        return {**options, "use_pygments": False}
    return {
        key: [{**entry, "format": _as_code} for entry in value]
        if key in ("custom_fences", "custom_inline")
        else value
        for key, value in options.items()
    }


def _as_code(*arguments: Any, **keywords: Any) -> str:
    source = keywords.get("source", keywords.get("src")) or arguments[0]
    return f"<code>{' '.join(mark[0] for mark in MARKER.finditer(source))}</code>"
