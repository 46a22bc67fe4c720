"""`broken-math`: LaTeX that readers see as source."""

from collections.abc import Iterator

from llm_residue.formats import signs
from llm_residue.formats.math import (
    Kind,
    delimited,
    delimiters,
    is_spaced,
    stray_formulas,
    undoubled,
)
from llm_residue.formats.source import Passage
from llm_residue.model.finding import quote
from llm_residue.model.regex import regex
from llm_residue.rules.damage.subject import is_headed
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_MESSAGES: dict[Kind, str] = {
    "brackets": "shows as LaTeX source, since {renderer} does not know these delimiters.",
    "lost": "shows as LaTeX source, since its delimiters lost their backslashes.",
    "doubled": "shows as LaTeX source beside its own rendered text. Delete that text.",
    "bare": "shows as LaTeX source, since its formula has no delimiters.",
    "nested": "has two pairs of delimiters, so it shows as an error or in brackets.",
}
_ABOUT_LATEX = regex(r"(?i)\b(?:la|ka)?tex\b|mathjax|\bcommands?\b|\bmacros?\b")
_ABOUT_BITS = regex(r"(?i)\bxor|exclusive.or\b|bitwise")
_TITLED_FOR_LATEX = regex(r"(?i)\b(?:(?:la|ka)?tex|mathjax)\b")
_SOURCE_COLUMN = regex(r"(?i)\b(?:(?:la|ka)?tex|code|source|syntax|commands?|macros?)\b")


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    for passage in page.passages_with(signs.of_stray_math):
        renderer = page.renderer_of(passage)
        has_math = not renderer.lacks("dollar math")
        for formula in stray_formulas(passage, renderer.lacks("bracket math")):
            kind, start, end = formula[:3]
            # People leave plain LaTeX in docstrings for those who read the source.
            if signs.is_docstring(passage) and kind != "doubled" and not is_spaced(formula.latex):
                continue
            near = max(passage.line_span(start)[0], start - 200), end
            if kind != "brackets" and _ABOUT_LATEX.search(passage.text, *near):
                continue
            if kind == "lost" and "\\" not in formula.latex and _is_about_bits(passage, start):
                continue
            if kind == "bare" and _is_taught(passage, start):
                continue
            said = _MESSAGES[kind].format(renderer=renderer.name)
            advice = f"Write it in {delimiters(passage, formula.is_display)}."
            advice += "" if has_math else f" {renderer.math_advice}"
            message = f"{quote(passage.text[start:end])} {said} {advice}"
            edits = delimited(passage, formula, safe=kind == "brackets") if has_math else ()
            if has_math and kind in ("doubled", "bare"):
                edits = undoubled(passage, formula)
            yield Problem(passage, start, end, rule.name, message, None, edits, form=f"{kind}-math")


def _is_about_bits(passage: Passage, offset: int) -> bool:
    """There, a caret is an operator."""
    document = passage.document
    block = document.block_at(offset)
    near = max(block.start, offset - 200), min(block.end, offset + 200)
    return bool(_ABOUT_BITS.search(passage.text, *near)) or is_headed(document, block, _ABOUT_BITS)


def _is_taught(passage: Passage, offset: int) -> bool:
    document = passage.document
    block = document.block_at(offset)
    is_source = bool(_SOURCE_COLUMN.search(block.header))
    return is_source or is_headed(document, block, _TITLED_FOR_LATEX)
