"""What the site's own Markdown set-up reads, and which parts of it are prose."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils.meta import get_data

from llm_residue.formats.source import Passage
from llm_residue.model.text import Span

_MARKER = re.compile(r"llmresidue(\d+)x")
_FENCE_LINE = re.compile(r"[\s>]*(?:```|~~~)")
# These read other files, copy a heading's code into a link, or need the site's other pages.
_LEFT_OUT = ("snippets", "toc", "b64", "preview")


class Recorder(Extension):
    """Notes all Markdown on its way to be rendered: pages with their snippets, and docstrings."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def extendMarkdown(self, md: Markdown) -> None:
        md.registerExtension(self)  # markdown-exec renders its output with the registered ones
        # Snippets are included at priority 32, and fences are set aside at 25.
        md.preprocessors.register(_Record(self.texts), "llm-residue", 31)


class _Record(Preprocessor):
    def __init__(self, texts: list[str]) -> None:
        super().__init__()
        self.texts = texts

    def run(self, lines: list[str]) -> list[str]:
        self.texts.append("\n".join(lines))
        return lines


class SiteVerdict:
    """Marks each candidate, renders the text as the site would, and sees where the marks land."""

    def __init__(self, config: MkDocsConfig) -> None:
        self.config = config

    def of_file(self, passage: Passage, spans: Sequence[Span]) -> dict[int, bool]:
        body_start = len(passage.text) - len(get_data(passage.text)[0])
        return self.of_body(passage, spans, body_start)

    def of_body(
        self, passage: Passage, spans: Sequence[Span], position: int = 0
    ) -> dict[int, bool]:
        pieces = []
        for start in sorted({start for start, _ in spans}):
            # A mark on a fence's own line would change what the fence encloses.
            on_fence = _FENCE_LINE.match(passage.text, *passage.line_span(start))
            if start >= position and not on_fence:
                pieces += [passage.text[position:start], f"llmresidue{start}x"]
                position = start
        if not pieces:
            return {}
        try:
            html = self._markdown.reset().convert("".join([*pieces, passage.text[position:]]))
        except Exception:  # any extension may need the real build, and then our reader decides
            vars(self).pop("_markdown", None)  # it may have stopped in any state
            return {}
        document = Passage(html, "html").document
        is_prose: dict[int, bool] = {}
        for mark in _MARKER.finditer(html):
            start = int(mark[1])
            is_prose[start] = is_prose.get(start) or document.zone_at(mark.start()) == "prose"
        return is_prose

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
    return f"<code>{' '.join(mark[0] for mark in _MARKER.finditer(source))}</code>"
