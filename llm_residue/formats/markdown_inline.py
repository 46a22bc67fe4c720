"""Code spans and inline HTML in Markdown text. markdown-it keeps no columns, so we note them."""

from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.common.utils import escapeHtml
from markdown_it.rules_inline import StateInline

from llm_residue.formats.html import TagRegions
from llm_residue.model.block import Region
from llm_residue.model.errors import FileError
from llm_residue.model.regex import regex

MAX_PARAGRAPH = 1_000_000
_MAY_BE_MARKUP = regex(r"[*_`~\[<&\\]|  \n")


def markdown_regions(text: str, mdx: bool = False) -> list[Region]:
    if "`" not in text and "<" not in text and not mdx:
        return []
    if len(text) > MAX_PARAGRAPH:
        raise FileError(f"has a paragraph longer than the limit of {MAX_PARAGRAPH:,} characters.")
    regions = TagRegions()
    parser = _parser(mdx)
    parser.inline.parse(text, parser, {"regions": regions}, [])
    return regions.close(len(text))


def mdx_regions(text: str) -> list[Region]:
    return markdown_regions(text, mdx=True)


def rendered(text: str) -> str:
    if not _MAY_BE_MARKUP.search(text):
        return escapeHtml(text)
    html: str = _renderer().renderInline(text, {"references": _AnyLabel()})
    return html


class _AnyLabel(dict[str, object]):
    """The definitions stand elsewhere, so take any brackets for a link."""

    def get(self, label: str, default: object = None) -> object:
        return {"href": "", "title": ""}


@cache
def _renderer() -> MarkdownIt:
    renderer = MarkdownIt("commonmark").enable("strikethrough")
    renderer.inline.ruler.at("html_inline", _html_inline)
    vars(renderer).update(normalizeLink=str, normalizeLinkText=str)  # addresses stay as written
    return renderer


@cache
def _parser(mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("zero", {"html": True}).enable(["escape", "backticks", "html_inline"])
    parser.inline.ruler.at("backticks", _noting(rules_inline.backtick))
    parser.inline.ruler.at("html_inline", _noting(_html_inline))
    if mdx:
        parser.inline.ruler.push("mdx_comment", _mdx_comment)
    return parser


def _html_inline(state: StateInline, silent: bool) -> bool:
    """Before version 4, markdown-it-py takes no comment that holds `--`. Browsers do."""
    close = state.src.find("-->", state.pos + 2) if state.src.startswith("<!--", state.pos) else -1
    if close < 0:
        return rules_inline.html_inline(state, silent)
    if not silent:
        state.push("html_inline", "", 0).content = state.src[state.pos : close + 3]
    state.pos = close + 3
    return True


def _noting(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    def noting_rule(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            regions: TagRegions = state.env["regions"]
            if state.tokens[-1].type == "code_inline":
                regions.add(Region(start, state.pos, "code"))
            else:
                regions.add_tag(start, state.src[start : state.pos])
        return matched

    return noting_rule


def _mdx_comment(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{/*", state.pos):
        return False
    close = state.src.find("*/}", state.pos)
    end = len(state.src) if close < 0 else close + 3
    state.env["regions"].add(Region(state.pos, end, "hidden"))
    state.pos = end
    return True
