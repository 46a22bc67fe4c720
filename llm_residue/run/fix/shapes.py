"""What makes text into markup, in any dialect. In doubt, it counts: that only costs a fix."""

import re

from llm_residue.formats.table import MARKDOWN

_MARKDOWN_LINE = re.compile(
    r"""
    (?P<containers>(?:\s|>|(?:[-+*:~]|\d{1,9}[.)]|\[[ xX]\]|\[\^[^\]]+\]:)(?=\s|$))*+)
    (?: (?P<fence>```|~~~)
      | (?P<rule>[|:\s]*+[-=_*][-=_*|:\s]*+$)
      | (?P<definition>\[[^\]]+\]:\s*+\S*+(?:\s+["'(].*["')])?$)
      | (?P<html><[!?]|<[^<>]*+>$
          |</?(?i:div|p|pre|script|style|table|t[rdh]|[uod]l|li|h[1-6r]|details|summary|center
              |blockquote|section|figure|iframe)\b)
      | (?P<opener>\#+|:::|///|!!!|\?\?\?|===|\+\+\+|\$\$|--8<--|[%|]|(?:import|export)\s)
    )?
    """,
    re.VERBOSE,
)
_RST_LINE = re.compile(
    r"""
    (?P<containers>
      (?: \s
        | (?: [-+*•‣⁃|] | \(?(?:\d+|[\#a-zA-Z]|[ivxlcdm]+|[IVXLCDM]+)[.)] | :[^:`]+: | __ | >>>
            | \.\.(?:\s+(?:\|[^|]+\|\s+)?(?:[\w:.+-]+::|\[[^\]]+\]|_[^:]+:))? )(?=\s|$)
      )*+)
    (?: (?P<rule>(?P<char>[!-/:-@\[-`{-~])(?P=char)*+$|[=+][-=+\s]*+$)
      | (?P<opener>--?|/)
    )?
    """,
    re.VERBOSE,
)
_LINE_ENDS = ("::", "|", "\\")

# Two halves that are plain text while something stands between them.
_PAIRS = r"<[a-zA-Z/!?]|<!--|&#?\w+;|\{[{%#]"
_MARKDOWN_PAIRS = re.compile(rf"{_PAIRS}|\]\(|!\[|\\[^\w\s]|([*_`~$])\1|[*_][*_]")
_RST_PAIRS = re.compile(r"\\.|[*`|][*`|]|:`|`[:_]|[^\W_]_\b|\]_")
_HTML_PAIRS = re.compile(_PAIRS)

_COMMENT_MARKS = re.compile(r"(?=(\*/|/\*|\?>|#>|<#|#=|=#|#!|#\[|--\[=*\[|\]=*\]|\\$))", re.M)


def line_shape(line: str, format: str) -> tuple[object, ...]:
    """Equal for two lines that play the same part in a page, whatever their words."""
    line = line.rstrip()
    match = (_RST_LINE if format == "rst" else _MARKDOWN_LINE).match(line)
    assert match  # every part is optional
    if match.lastgroup == "fence":
        return match[0], "`" in line[match.end() :].lstrip("`")
    is_empty = match.lastgroup in ("containers", "opener") and match.end() == len(line)
    ending = next((mark for mark in _LINE_ENDS if line.endswith(mark)), "")
    return match["containers"], match.lastgroup, match["opener"], is_empty, ending


def is_underline(line: str, format: str) -> bool:
    """Whether a line can make the one above it a title, or the head of a table."""
    return line_shape(line, format)[1] == "rule"


def forms_markup(left: str, right: str, format: str) -> bool:
    """Whether the end of one text and the start of another make markup when they meet."""
    pairs = (
        _MARKDOWN_PAIRS if format in MARKDOWN else _RST_PAIRS if format == "rst" else _HTML_PAIRS
    )
    matches = (pairs.match(left + right, start) for start in range(len(left)))
    return any(match and match.end() > len(left) for match in matches)


def comment_marks(text: str) -> list[str]:
    """What opens, closes or continues a comment in one of the languages that we read."""
    return _COMMENT_MARKS.findall(text)
