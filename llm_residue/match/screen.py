"""One pass over the text says which forms can be in it. Most files end here, unparsed."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import re2

from llm_residue.match.fold import Folded
from llm_residue.match.forms import Form, catalog
from llm_residue.match.notation import compile_form, options, translate


class Candidate(NamedTuple):
    """A form's pattern matched here. Offsets are the passage's own."""

    form: Form
    start: int
    end: int
    text: str  # folded
    groups: dict[str, tuple[int, int]]


class Screen:
    def __init__(self, forms: tuple[Form, ...]) -> None:
        self.forms = forms
        self._cues = re2.Set.SearchSet(options())
        for form in forms:
            self._cues.Add(translate(form, cue=True))
        self._cues.Compile()

    def cued_forms(self, folded: Folded) -> list[Form]:
        return [self.forms[index] for index in sorted(self._cues.Match(folded.data) or ())]


@cache
def screen_for(user_forms: tuple[Form, ...]) -> Screen:
    return Screen(user_forms + catalog().forms)


def matches(form: Form, folded: Folded, offset: int = 0) -> Iterator[Candidate]:
    """A group named `hit` narrows the match to what is reported; the rest only has to be there."""
    regex = compile_form(form)
    names = None
    for match in regex.finditer(folded.text):
        names = regex.groupindex if names is None else names
        spans = {name: span for name, index in names.items() if (span := match.span(index))[0] >= 0}
        start, end = spans.pop("hit", match.span())
        if start == end or (form.phrase and _splits_word(folded.text, start, end)):
            continue
        source = {
            name: (offset + folded.source_offset(first), offset + folded.source_offset(last))
            for name, (first, last) in {**spans, "hit": (start, end)}.items()
        }
        yield Candidate(form, *source.pop("hit"), folded.text[start:end], source)


def _splits_word(text: str, start: int, end: int) -> bool:
    """RE2's own word boundary knows only ASCII, and takes `_emphasis_` for part of the word."""
    return any(
        0 < edge < len(text) and _is_word_letter(text[edge - 1]) and _is_word_letter(text[edge])
        for edge in (start, end)
    )


def _is_word_letter(char: str) -> bool:
    # Scripts without letter case mostly have no spaces between words either.
    return char.isdigit() or char.lower() != char.upper()
