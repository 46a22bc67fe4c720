"""Translate a form's `pattern`, `phrase` or `cue` into RE2, which matches in linear time."""

import re
from functools import cache
from typing import Any

import re2

from llm_residue.match.forms import Form, catalog

_LAYOUT = re.compile(r"\n[ \t]*")
_TERM = re.compile(r"\\[pPx]\{\w+\}|\\.|\{([a-z][a-z_]*)\}")
_SPACE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|( \??)")

# Between two words: emphasis, inline tags, and the quote or comment marker of a wrapped line.
_TAG = r"</?[a-z][^<>]*>"
_FILLER = rf"(?:[\s*_~>#/]|--|{_TAG})"
_GAPS = {" ": rf"(?:(?:[*_~]|{_TAG})*(?:\s|<br ?/?>){_FILLER}*)", " ?": f"(?:{_FILLER}*)"}
# A cue may match more than its phrase does, and the screen starts faster on a plainer gap.
_CUE_GAPS = dict.fromkeys(_GAPS, r"(?:(?:[\s*_~>#/-]|<[^<>]*>)*)")


def translate(form: Form, cue: bool = False) -> str:
    source = _expand((cue and form.cue) or form.pattern or form.phrase)
    if not form.phrase:
        return f"(?m){source}"
    gaps = _CUE_GAPS if cue else _GAPS
    return "(?im)" + _SPACE.sub(lambda match: gaps.get(match[1], match[0]), source)


@cache
def compile_form(form: Form, cue: bool = False) -> Any:
    settings = options()
    settings.longest_match = bool(form.phrase)
    return re2.compile(translate(form, cue), settings)


def options() -> Any:
    settings = re2.Options()
    settings.log_errors = False
    settings.max_mem = 64 << 20
    return settings


def _expand(source: str) -> str:
    def term(match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        if match[1] not in catalog().terms:
            raise ValueError(f"unknown term {match[0]}; write a literal brace as \\{{")
        return f"(?:{_expand(catalog().terms[match[1]])})"

    return _TERM.sub(term, _LAYOUT.sub("", source))
