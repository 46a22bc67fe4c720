"""The cues in a text say which forms can be in it. Most files end here, unparsed."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from typing import Any

import re2

from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
from llm_residue.rules.forms.catalog import catalog, read
from llm_residue.rules.forms.notation import options, translate

Cue = list[list[str]]  # a text must match one expression from each of the inner lists

_VIEWS: dict[str, Callable[[Folded], bytes]] = {
    "pattern": lambda folded: folded.data,
    # RE2's warm-up grows steeply with a set's size, so phrases as written make two sets.
    "phrase": lambda folded: folded.phrase_data,
    "foreign phrase": lambda folded: folded.phrase_data,
    "words": lambda folded: folded.word_data,  # RE2 warms up far sooner on this
}


class Screen:
    """A form runs on a text that holds one of its cues. Each view of the text is read once."""

    def __init__(self, forms: tuple[Form, ...]) -> None:
        self.forms = forms
        # In each view, an expression leads to the cues that have it.
        views: dict[str, dict[str, list[tuple[int, Cue]]]] = {}
        for index, form in enumerate(forms):
            view, cues = _cues(form)
            for cue in cues:
                for expression in chain(*cue):
                    views.setdefault(view, {}).setdefault(expression, []).append((index, cue))
        self._passes = [(_VIEWS[v], _search_set(led), list(led), led) for v, led in views.items()]

    def cued_forms(self, folded: Folded) -> list[Form]:
        cued = set()
        for view, search, expressions, leads in self._passes:
            found = {expressions[number] for number in search.Match(view(folded)) or ()}
            reached = (lead for expression in found for lead in leads[expression])
            cued |= {index for index, cue in reached if not any(map(found.isdisjoint, cue))}
        return [self.forms[index] for index in sorted(cued)]


def _cues(form: Form) -> tuple[str, list[Cue]]:
    """A view of the text, and the cues to seek in it: the derived ones, or else the form's own."""
    if lines := _derived().get(form):
        cues = [[part.split(" | ") for part in line.split(" & ")] for line in lines]
        return "words" if form.phrase else "pattern", cues
    cue = translate(form, cue=True)
    view = "pattern" if not form.phrase else "phrase" if cue.isascii() else "foreign phrase"
    return view, [[[cue]]]


@cache
def _derived() -> dict[Form, list[str]]:
    entries = (entry.splitlines() for entry in read("cues.txt").split("\n\n"))
    cues = {name: lines for name, *lines in entries}
    return {form: cues.get(form.name, []) for form in catalog().forms}


def _search_set(patterns: Iterable[str]) -> Any:
    cues = re2.Set.SearchSet(options())
    for pattern in patterns:
        cues.Add(pattern)
    cues.Compile()
    return cues


screen_of = cache(Screen)


@cache
def screen_for(user_forms: tuple[Form, ...]) -> Screen:
    return Screen(user_forms + catalog().forms)
