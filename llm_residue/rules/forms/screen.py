"""The cues in a text say which forms can be in it. Most files end here, unparsed."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import re2

from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.notation import options, translate


class Screen:
    """RE2 builds its automaton as it reads, at a cost that grows steeply with the number of cues.

    So the cues are searched in a few groups, which starts many times faster than one would.
    """

    def __init__(self, forms: tuple[Form, ...]) -> None:
        self.forms = forms
        groups: dict[tuple[bool, ...], dict[str, list[int]]] = {}
        for index, form in enumerate(forms):
            cue = translate(form, cue=True)
            key = (True, form.rule == "chat-phrase", cue.isascii()) if form.phrase else (False,)
            groups.setdefault(key, {}).setdefault(cue, []).append(index)
        self._groups = [
            (key[0], _search_set(cues), list(cues.values())) for key, cues in groups.items()
        ]

    def cued_forms(self, folded: Folded) -> list[Form]:
        cued: list[int] = []
        for are_phrases, cues, forms in self._groups:
            for cue in cues.Match(folded.phrase_data if are_phrases else folded.data) or ():
                cued += forms[cue]
        return [self.forms[index] for index in sorted(cued)]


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
