r"""Tell a formula's LaTeX from the copies of its rendered text that a paste put round it.

A copy of `x \in X` from a page reads `x∈Xx \in Xx∈X`: the MathML's text, the LaTeX, and perhaps
the text of the visible formula, which has the same characters in another order.
"""

from collections.abc import Iterator
from html.entities import html5
from typing import NamedTuple

from llm_residue.model.regex import regex

LONGEST = 300  # characters of LaTeX
LONGEST_LINE = 2000

_TOKEN = regex(r"\\[a-zA-Z]+|\\.|.")
_SHOWS_NOTHING = regex(
    r"\\(?:[dt]?frac|sqrt|text(?:bf|it)?|math(?:bf|bb|rm|cal|it)|boldsymbol|operatorname|boxed"
    r"|left|right|[bB]igg?[lr]?|q?quad|displaystyle|(?:wide)?hat|bar|vec|tilde|overline|[ ,;:!{}])"
)
_SHOWS_NAME = regex(r"\\(sin|cos|tanh?|log|ln|exp|min|max|lim|arg|det|[%&#])")
# Most other commands are named as in HTML.
_SYMBOLS = {
    "cdot": "⋅", "cdots": "⋯", "dots": "…", "ldots": "…", "infty": "∞", "partial": "∂", "to": "→",
    "neq": "≠", "exists": "∃", "circ": "∘", "|": "∥", "epsilon": "ϵ", "varepsilon": "ε", "phi": "ϕ",
    "varphi": "φ",
}  # fmt: skip
# Spaces, accents and grouping, which the copies show in their own ways.
_UNCOUNTED = regex(r"[\s^_{}~ˉ‾\u20d7\u2061\u2063\u200b\ufeff]")
_RESPELLED = str.maketrans("−∗∣′", "-*|'")
_GOES_ON = regex(r"[\\^_{}a-zA-Z\dα-ωΑ-Ω∀-⋿=]")


class Doubled(NamedTuple):
    start: int  # of the first copy
    end: int  # of the last copy, or else of the LaTeX
    latex: str


def doubled_in(line: str) -> list[Doubled]:
    """Every formula of the line, or none if a command is not accounted for."""
    if len(line) > LONGEST_LINE:
        return []
    found: list[Doubled] = []
    done = 0
    while (command := line.find("\\", done)) >= 0:
        starts = range(max(done + 1, command - LONGEST), command + 1)
        readings = [one for start in starts for one in _readings(line, done, start, command)]
        if not readings:
            return []
        found.append(max(readings, key=lambda reading: reading.end - reading.start))
        done = found[-1].end
    return found


def _readings(line: str, done: int, start: int, command: int) -> Iterator[Doubled]:
    """Each LaTeX from `start` on whose rendered text stands right before it."""
    before = _counted(line[max(done, start - LONGEST) : start])
    if _UNCOUNTED.match(line, start) or line[start - 1] == " ":
        return
    shown, depth = "", 0
    for token in _TOKEN.finditer(line, start, start + LONGEST):
        shown += _shown(token[0])
        depth += (token[0] == "{") - (token[0] == "}")
        if shown not in before:
            return
        if shown and before.endswith(shown) and token.end() > command and not depth:
            first = start - _length(line[done:start][::-1], len(shown))
            end = _after_copy(line, token.end(), shown)
            is_whole = not (first and _GOES_ON.match(line, first - 1)) and not _GOES_ON.match(
                line, end
            )
            if is_whole and token[0].strip():
                yield Doubled(first, end, line[start : token.end()])


def _shown(token: str) -> str:
    if not token.startswith("\\"):
        return _counted(token)
    if _SHOWS_NOTHING.fullmatch(token):
        return ""
    if name := _SHOWS_NAME.fullmatch(token):
        return name[1]
    return _counted(_SYMBOLS.get(token[1:]) or html5.get(f"{token[1:]};", "\0"))


def _after_copy(line: str, start: int, shown: str) -> int:
    """Where the second copy ends, if one starts here."""
    end = start + _length(line[start : start + LONGEST], len(shown))
    if line[start : start + 1] == " " or sorted(_counted(line[start:end])) != sorted(shown):
        return start
    return len(line) - len(line[end:].lstrip("\u200b\u20d7^ˉ~"))


def _length(text: str, count: int) -> int:
    """Of the shortest start of the text that has so many characters that count."""
    for index, char in enumerate(text, 1):
        count -= not _UNCOUNTED.match(char)
        if not count:
            return index
    return 0


def _counted(text: str) -> str:
    return _UNCOUNTED.sub("", text).translate(_RESPELLED)
