"""Translate a form's `pattern`, `phrase` or `cue` into RE2, which matches in linear time."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import re2

from llm_residue.model.form import Form
from llm_residue.model.regex import regex
from llm_residue.rules.forms.catalog import catalog

_LAYOUT = regex(r"\n[ \t]*")
_TERM = regex(r"(?>[^\\{]+|\\[pPx]\{\w+\}|\\.)++|\{([a-z][a-z_]*)\}")
_SPACE = regex(r"(?>[^\\\[ ]+|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\])++|( \??)")

# Between two words: emphasis, and the quote or comment marker of a wrapped line.
_FILLER = r"(?:[\s*_~>#/]|--)"
_GAPS = {" ": rf"(?:[*_~]*\s{_FILLER}*)", " ?": f"(?:{_FILLER}*)"}
# A cue may match more than its phrase does, and the screen starts faster on a plainer gap.
_CUE_GAPS = {" ": r"(?:[\s*_~>#/-]+)", " ?": r"(?:[\s*_~>#/-]*)"}


def translate(form: Form, cue: bool = False, gaps: Mapping[str, str] = _GAPS) -> str:
    wordings = "|".join(expression for _, expression in form.wordings)
    source = _expand((cue and form.cue) or form.pattern or form.phrase, wordings)
    if not form.phrase:
        return f"(?m){source}"
    gaps = _CUE_GAPS if cue else gaps
    return "(?im)" + _SPACE.sub(lambda match: gaps.get(match[1], match[0]), source)


@cache
def compile_form(form: Form, cue: bool = False) -> Any:
    settings = options()
    settings.longest_match = bool(form.phrase)
    return re2.compile(translate(form, cue).encode(), settings)


@cache
def group_numbers(form: Form) -> dict[str, int]:
    """The whole match has the empty name."""
    return {"": 0} | {name.decode(): n for name, n in compile_form(form).groupindex.items()}


@cache
def needs_text_edge(form: Form) -> bool:
    """Whether a match can depend on where the whole text starts or ends."""
    return any(anchor in translate(form) for anchor in (r"\A", r"\z"))


def options() -> Any:
    settings = re2.Options()
    settings.log_errors = False
    settings.max_mem = 64 << 20
    return settings


@cache
def _expand(source: str, wordings: str) -> str:
    def term(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        if match[1] == "wording" and wordings:
            return f"(?:{_expand(wordings, wordings)})"
        if match[1] not in catalog().terms:
            raise ValueError(f"unknown term {match[0]}; write a literal brace as \\{{")
        return f"(?:{_expand(catalog().terms[match[1]], wordings)})"

    return _TERM.sub(term, _LAYOUT.sub("", source))
