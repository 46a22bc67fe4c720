"""Where a parser can start afresh and read the same blocks, so that it need not read it all.

An unindented line after a blank one ends nearly every construct. These functions leave out the
places where it might not, and when in doubt they leave out the rest of the file.
"""

import re
from collections.abc import Iterator

from llm_residue.model.regex import regex

# A list item may belong to the list above it.
_UNINDENTED_AFTER_BLANK = regex(r"\n[ \t]*\n(?=\S)(?![-+*•]\s|(?:\d+|#)[.)]\s)")

_SIMPLE_TABLE_BORDER = regex(r"\n=+(?: +=+)+[ \t]*(?=\n|\Z)")

# The tags in which Jekyll, Hexo and Hugo take code, a formula or a diagram.
_CODE_TAG = r"\{(?:%-?|\{<) *(?P<tag>highlight|codeblock|katex|math|mermaid)(?![\w-])[^\n{}]*\}\}?"
CODE_TAG = regex(_CODE_TAG)

# A line that opens something which blank lines do not end.
LONG_OPENER = regex(
    r"\n(?P<indent> {0,3})(?:(?P<fence>`{3,}+(?![^\n`]*`)|~{3,})"
    r"|<(?P<html>!--|\?|!\[CDATA\[|![a-z]|(?:pre|script|style|textarea)(?![^\s>]))"
    rf"|{_CODE_TAG}(?=[ \t]*\n)"
    r"|:{3,} *\{)",
    re.IGNORECASE,
)
_HTML_CLOSERS = {"!--": "-->", "?": r"\?>", "![cdata[": r"\]\]>"}

_TOP_KEY = regex(r"\n(?=(?:- )?[\w-]+:\s)")
YAML_PART = 100_000  # characters. Data files are long, and their lexer is slow


def yaml_restarts(text: str) -> list[int]:
    """No string runs on over an unindented key."""
    starts = [0]
    while key := _TOP_KEY.search(text, starts[-1] + YAML_PART):
        starts.append(key.end())
    return starts


def rst_restarts(text: str) -> list[int]:
    """Simple tables run over blank lines, and a quoted literal block follows its `::`."""
    borders = [border.start() for border in _SIMPLE_TABLE_BORDER.finditer(f"\n{text}")]
    if len(borders) == 1 or (borders and text.endswith("\n\n", 0, borders[-1])):
        borders.append(len(text))  # the last table is never closed
    starts = [0]
    for gap in _UNINDENTED_AFTER_BLANK.finditer(text):
        start = gap.end()
        in_table = borders and borders[0] < start <= borders[-1]
        if not in_table and (text[start].isalnum() or not _ends_in_colons(text, gap.start())):
            starts.append(start)
    return starts


def markdown_restarts(text: str, body: int) -> list[int]:
    """Fences and some HTML run over blank lines, and a definition follows its term."""
    starts = [0]
    position = body
    for start, end in (*_long_constructs(f"\n{text}", body), (len(text), 0)):
        gaps = _UNINDENTED_AFTER_BLANK.finditer(text, position, start + 1)
        starts += [place for place in map(re.Match.end, gaps) if text[place] not in ":~"]
        position = end
    return starts


def end_tag(name: str) -> re.Pattern[str]:
    return re.compile(rf"\{{(?:%-? *end|\{{< */ *){name} *(?:-?%|>\}})\}}")


def _ends_in_colons(text: str, end: int) -> bool:
    while end and text[end - 1].isspace():
        end -= 1
    return text.endswith("::", 0, end)


def _long_constructs(text: str, position: int) -> Iterator[tuple[int, int]]:
    """`text` has a line end put before it, so a match's offsets are those of the line's text."""
    while opener := LONG_OPENER.search(text, position):
        position = opener.end()
        closer = _closer(opener).search(text, position)
        if not closer or not _is_plain(opener, closer.end()):
            yield opener.start(), len(text)
            return
        position = closer.end()
        yield opener.start(), position - 1


def _closer(opener: re.Match[str]) -> re.Pattern[str]:
    if fence := opener["fence"]:
        return re.compile(rf"\n {{0,3}}{fence[0]}{{{len(fence)},}}[ \t]*(?=\n|\Z)")
    if opener["tag"]:
        return end_tag(opener["tag"])
    html = (opener["html"] or "").lower()
    if html.isalpha():
        return re.compile("</(?:pre|script|style|textarea)>", re.IGNORECASE)
    return re.compile(_HTML_CLOSERS.get(html, ">") if html else r"(?!)")


def _is_plain(opener: re.Match[str], end: int) -> bool:
    """Whether the construct ends at `end` whether or not it stands in a list."""
    if not (indent := len(opener["indent"])):
        return True
    outdented = re.compile(rf"\n(?! {{{indent}}}|[ \t]*\n)")
    return not outdented.search(opener.string, opener.end(), end)
