"""markdown-it-py, set up for the containers that docs sites add to CommonMark."""

from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from llm_residue.formats.directives import holds_code
from llm_residue.formats.restarts import CODE_TAG, LONG_OPENER, end_tag
from llm_residue.model.errors import FileError
from llm_residue.model.regex import regex

MAX_NESTING = 100
_ADMONITION = regex(r"""!!! *\w|\?\?\?\+? *\w|===[+!]{0,2} +["']""")
MARKER = regex(r"(:{3,}|/{3,}(?= |$)) *(?:\{([\w:-]+)\})?")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def block_tokens(text: str, mdx: bool) -> list[Token]:
    parser = _parser(mdx)
    tokens: list[Token] = []
    parser.block.parse(text, parser, {}, tokens)
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise too_deep()
    for above, token in pairwise(tokens):
        # After a comment inside an element, the element's indented lines are still HTML.
        touches = above.map and token.map and above.map[1] == token.map[0]
        if touches and (above.type, token.type) == ("html_block", "code_block"):
            token.type = "html_block"
    return tokens


def too_deep() -> FileError:
    return FileError(f"is nested more deeply than the limit of {MAX_NESTING} levels.")


@cache
def _parser(mdx: bool) -> MarkdownIt:
    options = {"maxNesting": MAX_NESTING, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).enable("table")
    parser.use(deflist_plugin).use(footnote_plugin, inline=False)
    parser.block.ruler.before("fence", "marker", _marker, {"alt": _INTERRUPTS})
    parser.block.ruler.before("fence", "admonition", _admonition, {"alt": _INTERRUPTS})
    parser.block.ruler.before("fence", "code_tag", _code_tag, {"alt": _INTERRUPTS})
    parser.block.ruler.before("fence", "myst_comment", _myst_comment)
    parser.block.ruler.at("html_block", _html_block, {"alt": _INTERRUPTS[:3]})
    if mdx:
        parser.disable(["code", "html_block"])
        parser.block.ruler.before("fence", "mdx_comment", _mdx_comment)
    return parser


def _html_block(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """CommonMark lets a `<div>` swallow the start of a fence, `<pre>` or comment. Sites do not."""
    if not state.src.startswith("<", state.bMarks[line] + state.tShift[line]):
        return False
    if not silent and not _opens_long_block(state, line):
        last = line + 1
        while last < end and not state.isEmpty(last) and not _opens_long_block(state, last):
            last += 1
        end = last
    return html_block(state, line, end, silent)


def _opens_long_block(state: StateBlock, line: int) -> bool:
    return not state.is_code_block(line) and bool(LONG_OPENER.match(f"\n{_content(state, line)}"))


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """An admonition or a content tab. The stock rule lacks tabs, and ends at two blank lines."""
    opener = _ADMONITION.match(state.src, state.bMarks[line] + state.tShift[line])
    if not opener or state.is_code_block(line):
        return False
    if silent:
        return True
    indent = state.sCount[line] + 4
    last = line + 1
    while last < end and (state.isEmpty(last) or state.sCount[last] >= indent):
        last += 1
    state.push("admonition_open", "", 1)
    state.push("inline", "", 0).map = [line, line + 1]
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, last
    state.md.block.tokenize(state, line + 1, last)
    state.blkIndent, state.lineMax = outer
    state.push("admonition_close", "", -1)
    state.line = last
    return True


def _marker(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A `:::` or `///` line. Many are never closed, so only a code directive takes a body."""
    marker = MARKER.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if not marker or state.is_code_block(line):
        return False
    if silent:
        return True
    last = line
    if is_code := bool(marker[2] and holds_code(marker[2])):
        while _continues(state, last + 1, end) and _content(state, last) != marker[1]:
            last += 1
    token = state.push("fence" if is_code else "marker", "", 0)
    token.map, token.markup = [line, last + 1], marker[1]
    token.info = _content(state, line).lstrip(":/")
    token.content = state.getLines(line + 1, last, 0, True)
    state.line = last + 1
    return True


def _code_tag(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """One that is never closed is text, or it would hide the rest of the page."""
    if not state.src.startswith("{", state.bMarks[line] + state.tShift[line]):
        return False
    opener = CODE_TAG.fullmatch(_content(state, line))
    if not opener or state.is_code_block(line):
        return False
    closer, last = end_tag(opener["tag"]), line + 1
    while _continues(state, last, end) and not closer.search(text := _content(state, last)):
        if CODE_TAG.fullmatch(text):
            return False
        last += 1
    if not _continues(state, last, end):
        return False
    if not silent:
        state.push("code_tag", "", 0).map = [line, last + 1]
        state.line = last + 1
    return True


def _myst_comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Unlike MyST's own, this cannot interrupt a paragraph, where `%` may be a wrapped word."""
    last = line
    while _continues(state, last, end) and _content(state, last)[:2] in ("%", "% "):
        last += 1
    if last > line:
        state.push("comment", "", 0).map = [line, last]
        state.line = last
    return last > line


def _mdx_comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A comment that starts a block may run over blank lines."""
    opening = _content(state, line)
    closer = "*/}" if opening.startswith("{/*") else "-->" if opening.startswith("<!--") else None
    if not closer:
        return False
    last = line
    while _continues(state, last + 1, end) and closer not in _content(state, last):
        last += 1
    state.push("inline", "", 0).map = [line, last + 1]
    state.line = last + 1
    return True


def _continues(state: StateBlock, line: int, end: int) -> bool:
    """Whether a line is still inside the list item or other container that is being read."""
    return line < end and (state.isEmpty(line) or state.sCount[line] >= state.blkIndent)


def _content(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] : state.eMarks[line]].strip()
