"""Cheap signs that a paste may have broken a passage's markup. Without one, nothing is parsed.

Each pattern starts with one literal, which makes it several times faster than any alternation.
"""

import re
from functools import lru_cache

from llm_residue.formats.source import Passage
from llm_residue.formats.table import MARKDOWN_FORMATS
from llm_residue.model.regex import regex

_FENCE_LINE = regex(r"\n[ \t>]*+(?:[-+*] +|\d+[.)] +)?(```++|~~~++)([^`\n]*+)(?!`)")
_LONE_BRACKET = regex(r"\[(?<![^\s]\[)(?<![^\s#>] \[) *+\n(?![ \t>]*+[\"'{\[(<])")
_LATEX = regex(r"\\(?:[(\[]|[a-zA-Z]{2})")
_MARKDOWN_IN_RST = [
    regex(sign)
    for sign in (r"\]\(", r"```(?<!\S```)(?!`)", r"# (?<![^\n#]# )", r"\|(?<=\n\|) ?:?---")
]
# In source code, a backslash is common and LaTeX is not.
_IN_DOCSTRING = regex(r"\\(?:frac|sqrt|sum_|text\{|times|cdot|log|mu\b|sigma|theta|\*\\\*\w)")
_SPACED_POWER = regex(r"\^(?<=[\w)]\^)[\w{][^\n]{0,30} \)")
_HASH_MARK = regex(r"#(?:\]\(h|(?<=[a-z?!)]#)\n)")
# These two are compiled on first use, since many runs need neither.
_STARTS_CODE = (
    r"\n(?=[a-s#FSW` \t])"
    r"(?:import [\w.]+(?: as \w+)?\n|from \S+ import|#inc|def \w+\(|class \S+:|kind: |FROM "
    r"|SELECT |WHERE |sudo |git |pip3? i|npm i|apt[ -]|brew i"
    r"|[ \t]*+`[^`\n]*[{:;]   )"
)
_ENDS_CODE = r"\n(?=[\w.#$])(?!import .*['\"]).*+(?:(?<=\{)|(?<=\);)|(?<=;)(?=\n(?:.* = |import )))"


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
    return passage.format in MARKDOWN_FORMATS


def is_rst(passage: Passage) -> bool:
    return passage.format == "rst"


def of_broken_fence(passage: Passage) -> bool:
    return is_markdown(passage) and has_unpaired_fence(passage.text)


def has_unpaired_fence(text: str) -> bool:
    """Whether the fence lines fail to come in pairs, each of an opener and its bare closer."""
    return _read_fences(text)[0]


def outside_fences(text: str) -> str:
    """Roughly the text that no fence holds, after a line end."""
    return _read_fences(text)[1]


@lru_cache(maxsize=1)
def _read_fences(text: str) -> tuple[bool, str]:
    """One pass serves both."""
    if ("`" not in text or "```" not in text) and ("~" not in text or "~~~" not in text):
        return False, f"\n{text}"
    pieces = iter(_FENCE_LINE.split(f"\n{text}"))
    outside, opener, is_unpaired = [next(pieces)], "", False
    for fence, info, after in zip(pieces, pieces, pieces, strict=True):
        if not opener:
            opener = fence
        elif fence.startswith(opener):
            is_unpaired = is_unpaired or fence != opener or bool(info.strip())
            opener = ""
            outside.append(after)
    return is_unpaired or bool(opener), "".join(outside)


def of_loose_code(passage: Passage) -> bool:
    if passage.format != "markdown":
        return False
    prose = outside_fences(passage.text)
    may_end = (";" in prose and ";\n" in prose) or ("{" in prose and "{\n" in prose)
    return bool(re.search(_STARTS_CODE, prose) or (may_end and re.search(_ENDS_CODE, prose)))


def has_permalink(text: str) -> bool:
    return (
        "¶" in text
        or ("🔗" in text and "[🔗](" in text)
        or bool(_HASH_MARK.search(outside_fences(text)))
    )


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
