"""Code spans and inline HTML in Markdown text. markdown-it keeps no columns, so we note them."""

from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline

from llm_residue.formats.document import Span
from llm_residue.formats.html import TagSpans
from llm_residue.model.errors import FileError

MAX_PARAGRAPH = 1_000_000


def markdown_spans(text: str, mdx: bool = False) -> list[Span]:
    if "`" not in text and "<" not in text and not mdx:
        return []
    if len(text) > MAX_PARAGRAPH:
        raise FileError(f"has a paragraph longer than the limit of {MAX_PARAGRAPH:,} characters.")
    spans = TagSpans()
    parser = _parser(mdx)
    parser.inline.parse(text, parser, {"spans": spans}, [])
    return spans.close(len(text))


def mdx_spans(text: str) -> list[Span]:
    return markdown_spans(text, mdx=True)


@cache
def _parser(mdx: bool) -> MarkdownIt:
    parser = MarkdownIt("zero", {"html": True}).enable(["escape", "backticks", "html_inline"])
    parser.inline.ruler.at("backticks", _noting(rules_inline.backtick))
    parser.inline.ruler.at("html_inline", _noting(rules_inline.html_inline))
    if mdx:
        parser.inline.ruler.push("mdx_comment", _mdx_comment)
    return parser


def _noting(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    def noting_rule(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        if len(state.tokens) > count:
            spans: TagSpans = state.env["spans"]
            if state.tokens[-1].type == "code_inline":
                spans.add(Span(start, state.pos, "code"))
            else:
                spans.add_tag(start, state.src[start : state.pos])
        return matched

    return noting_rule


def _mdx_comment(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{/*", state.pos):
        return False
    close = state.src.find("*/}", state.pos)
    end = len(state.src) if close < 0 else close + 3
    state.env["spans"].add(Span(state.pos, end, "hidden"))
    state.pos = end
    return True
