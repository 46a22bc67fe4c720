"""Cheap signs that a paste may have broken a passage's markup. Without one, nothing is parsed.

Each pattern starts with one literal, which makes it several times faster than any alternation.
"""

import re
from functools import lru_cache

from llm_residue.formats.source import Passage

_MARKDOWN = ("markdown", "mdx", "quarto")
_FENCE_LINE = re.compile(r"\n[ \t>]*+(?:[-+*] +|\d+[.)] +)?(```++|~~~++)([^`\n]*+)(?!`)")
_LONE_BRACKET = re.compile(r"\[(?<![^\s]\[)(?<![^\s#>] \[) *+\n(?![ \t>]*+[\"'{\[(<])")
_LATEX = re.compile(r"\\(?:[(\[]|[a-zA-Z]{2})")
_MARKDOWN_IN_RST = [
    re.compile(sign)
    for sign in (r"\]\(", r"```(?<!\S```)(?!`)", r"# (?<![^\n#]# )", r"\|(?<=\n\|) ?:?---")
]
# In source code, a backslash is common and LaTeX is not.
_IN_DOCSTRING = re.compile(r"\\(?:frac|sqrt|sum_|text\{|times|cdot|log|mu\b|sigma|theta|\*\\\*\w)")
_SPACED_POWER = re.compile(r"\^(?<=[\w)]\^)[\w{][^\n]{0,30} \)")
_HASH_MARK = re.compile(r"#(?:\]\(h|(?<=[a-z?!)]#)\n)")
_LOOSE_CODE = re.compile(
    r"\n(?=[\w.#$`])(?:.*+(?<=[^'\"][{;])\n(?![\n*\d-])|`[^`\n]*   |import [\w.]+(?: as \w+)?\n"
    r"|from \S+ import|#include|def |class \S+:|kind: |FROM |SELECT |WHERE |sudo |git "
    r"|pip3? i|npm i|apt[ -]|brew i)"
)


def marked_up(passage: Passage) -> list[Passage]:
    """The passage or, of a program, its text cells and any docstrings that may be damaged."""
    if not passage.is_program:
        return [passage]
    if "⸻" in passage.text or ("\\" in passage.text and _IN_DOCSTRING.search(passage.text)):
        return [*passage.embedded]
    return [*passage.text_cells]


def is_docstring(passage: Passage) -> bool:
    """One that may be reST or Markdown, since no build has said which."""
    return passage.format == "docstring"


def is_markdown(passage: Passage) -> bool:
    return passage.format in _MARKDOWN


def is_rst(passage: Passage) -> bool:
    return passage.format == "rst"


def of_broken_fence(passage: Passage) -> bool:
    return is_markdown(passage) and has_unpaired_fence(passage.text)


def has_unpaired_fence(text: str) -> bool:
    """Whether the fence lines fail to come in pairs, each of an opener and its bare closer."""
    pieces, opener = _cut_at_fences(text), ""
    for fence, info in zip(pieces[1::3], pieces[2::3], strict=True):
        if not opener:
            opener = fence
        elif fence.startswith(opener):
            if fence != opener or info.strip():
                return True
            opener = ""
    return bool(opener)


def of_loose_code(passage: Passage) -> bool:
    return passage.format == "markdown" and bool(_LOOSE_CODE.search(outside_fences(passage.text)))


def outside_fences(text: str) -> str:
    """Roughly the text that no fence holds, after a line end."""
    return "".join(_cut_at_fences(text)[::6])


@lru_cache(maxsize=1)
def _cut_at_fences(text: str) -> list[str]:
    """The text before the first fence line, then each one's fence, info and following text."""
    has_fence = ("`" in text and "```" in text) or ("~" in text and "~~~" in text)
    return _FENCE_LINE.split(f"\n{text}") if has_fence else [f"\n{text}"]


def has_permalink(text: str) -> bool:
    return "¶" in text or ("🔗" in text and "[🔗](" in text) or bool(_HASH_MARK.search(text))


def of_stray_math(passage: Passage) -> bool:
    text = passage.text
    if not (is_markdown(passage) or is_rst(passage) or is_docstring(passage)):
        return False
    return bool(("\\" in text and _LATEX.search(text)) or has_lost_brackets(text))


def has_lost_brackets(text: str) -> bool:
    return bool(_LONE_BRACKET.search(text) or ("^" in text and _SPACED_POWER.search(text)))


def of_foreign_markup(passage: Passage) -> bool:
    text = passage.text
    if is_markdown(passage):
        is_own = "•" in text or "\n· " in text or has_permalink(text)
    elif is_rst(passage):
        is_own = any(sign.search(text) for sign in _MARKDOWN_IN_RST)
    elif is_docstring(passage):
        is_own = False
    else:
        return False
    return is_own or "⸻" in text or ("\\" in text and ("\\*\\*" in text or "\\#" in text))
