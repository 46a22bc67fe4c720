"""Cheap signs that a paste may have broken a passage's markup. Without one, nothing is parsed.

Each pattern starts with one literal, which makes it several times faster than any alternation.
"""

import re

from llm_residue.formats.source import Passage

_MARKDOWN = ("markdown", "mdx", "quarto")
_FENCE_LINE = re.compile(r"\n[ \t>]*+(?:[-+*] +|\d+[.)] +)?(```++|~~~++)([^`\n]*+)(?!`)")
_LONE_BRACKET = re.compile(r"\[(?<![^\s]\[)(?<![^\s#>] \[) *+\n(?![ \t>]*+[\"'{\[])")
_LATEX = re.compile(r"\\(?:[(\[]|[a-zA-Z]{2})")
_MARKDOWN_IN_RST = [
    re.compile(sign)
    for sign in (r"\]\(", r"```(?<!\S```)(?!`)", r"# (?<![^\n#]# )", r"\|(?<=\n\|) ?:?---")
]


def is_markdown(passage: Passage) -> bool:
    return passage.format in _MARKDOWN


def is_rst(passage: Passage) -> bool:
    return passage.format == "rst"


def of_broken_fence(passage: Passage) -> bool:
    return is_markdown(passage) and has_unpaired_fence(passage.text)


def has_unpaired_fence(text: str) -> bool:
    """Whether the fence lines fail to come in pairs, each of an opener and its bare closer."""
    if "```" not in text and ("~" not in text or "~~~" not in text):
        return False
    opener = ""
    for fence, info in _FENCE_LINE.findall(f"\n{text}"):
        if not opener:
            opener = fence
        elif fence.startswith(opener):
            if fence != opener or info.strip():
                return True
            opener = ""
    return bool(opener)


def of_stray_math(passage: Passage) -> bool:
    text = passage.text
    if not (is_markdown(passage) or is_rst(passage)):
        return False
    return bool(("\\" in text and _LATEX.search(text)) or has_lone_bracket(text))


def has_lone_bracket(text: str) -> bool:
    return bool(_LONE_BRACKET.search(text))


def of_foreign_markup(passage: Passage) -> bool:
    text = passage.text
    if is_markdown(passage):
        is_own = "•" in text
    elif is_rst(passage):
        is_own = any(sign.search(text) for sign in _MARKDOWN_IN_RST)
    else:
        return False
    return is_own or "⸻" in text or ("\\" in text and ("\\*\\*" in text or "\\#" in text))
