"""Cheap signs that a paste may have broken a passage's markup. Without one, nothing is parsed.

Each pattern starts with one literal, which makes it several times faster than any alternation.
"""

from functools import lru_cache

from llm_residue.formats import shapes
from llm_residue.formats.source import Passage
from llm_residue.formats.table import MARKDOWN_FORMATS
from llm_residue.model.regex import regex

_FENCE_LINE = regex(
    r"\n(?=[-+*>`~ \t\d])([ \t>]*+(?:[-+*] +|\d+[.)] +)?)(```++|~~~++)([^`\n]*+)(?!`)"
)
_LONE_BRACKET = regex(r"\[(?<![^\s]\[)(?<![^\s#>*+.)-] \[) *+\n(?![ \t>]*+[\"'{\[(<])")
BULLETS = "•◦●▪"
_COPIED_MARKS = (*BULLETS, "\n· ", "¶")
_LATEX = regex(r"\\(?:[(\[]|[a-zA-Z]{2})")
_MARKDOWN_IN_RST = [
    regex(sign)
    for sign in (r"\]\(", r"```(?<!\S```)(?!`)", r"# (?<![^\n#]# )", r"\|(?<=\n\|) ?:?---")
]
# In source code, a backslash is common and LaTeX is not.
_IN_DOCSTRING = regex(r"\\(?:frac|sqrt|sum_|text\{|times|cdot|log|mu\b|sigma|theta|\*\\\*\w)")
_SPACED_POWER = regex(r"\^(?<=[\w)]\^)[\w{][^\n]{0,30} \)")


def marked_up(passage: Passage) -> list[Passage]:
    """The passage or, of a program, its text cells and any docstrings that may be damaged."""
    if not passage.is_program:
        return [passage]
    if not _may_embed_markup(passage):
        return [*passage.text_cells]
    return [one for one in passage.embedded if one.inset.is_cell or _is_pasted(one.text)]


def _may_embed_markup(program: Passage) -> bool:
    return _is_pasted(program.text)


def _is_pasted(code: str) -> bool:
    return "⸻" in code or ("\\" in code and bool(_IN_DOCSTRING.search(code)))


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
    """Whether the fence lines fail to pair, each opener with a bare closer level with it."""
    return _read_fences(text)[0]


def outside_fences(text: str) -> str:
    """The text after a line end, with NUL for all that its author put between fence lines."""
    return _read_fences(text)[1]


@lru_cache(maxsize=1)
def _read_fences(text: str) -> tuple[bool, str]:
    """One pass serves both."""
    text = f"\n{text}"
    if ("`" not in text or "```" not in text) and ("~" not in text or "~~~" not in text):
        return False, text
    pieces = iter(_FENCE_LINE.split(text))
    outside, opener, is_unpaired = [next(pieces)], "", False
    for margin, fence, info, after in zip(pieces, pieces, pieces, pieces, strict=True):
        if not opener:
            opener, indent, code, size = fence, margin, after, -1
        elif fence.startswith(opener):
            is_level = not (indent or margin) or _is_level(indent, code, margin)
            is_unpaired = is_unpaired or fence != opener or bool(info.strip()) or not is_level
            outside += "\n", "\0" * (size + len(margin) + len(fence) + len(info) + 1), after
            opener = ""
        size += 1 + len(margin) + len(fence) + len(info) + len(after)
    return is_unpaired or bool(opener), "".join(outside)


def _is_level(opener: str, code: str, closer: str) -> bool:
    """The fences' margins are alike, and the code starts no further left. A quote may be lazy."""
    is_inside = not code or code.startswith((f"\n{closer}", "\n\n"))
    opens_item = closer.strip(" \t>")
    return not opens_item and (">" in opener or (is_inside and len(opener) == len(closer)))


def of_loose_code(passage: Passage) -> bool:
    return passage.format == "markdown" and _has_shape(passage.text)


@lru_cache(maxsize=1)
def _has_shape(text: str) -> bool:
    """One pass serves two rules."""
    prose = outside_fences(text)
    return any(shapes.find_shape(shapes.ANY, prose)) or any(shapes.drawings(prose))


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
        is_own = any(mark in text for mark in _COPIED_MARKS) or _has_shape(text)
        is_own = is_own or ("🔗" in text and "[🔗](" in text)
    elif is_rst(passage):
        is_own = any(sign.search(text) for sign in _MARKDOWN_IN_RST)
    elif is_docstring(passage):
        is_own = False
    else:
        return False
    return is_own or "⸻" in text or ("\\" in text and ("\\*\\*" in text or "\\#" in text))
