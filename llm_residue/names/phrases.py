"""Match forms that are not in the catalog, because only some users and drafts need them."""

from functools import cache

from llm_residue.finding import Problem
from llm_residue.match.fold import Folded
from llm_residue.match.forms import Form
from llm_residue.match.screen import Screen, matches
from llm_residue.read.source import Source
from llm_residue.settings.schema import Settings

_screen = cache(Screen)


def phrase_problems(source: Source, forms: tuple[Form, ...], settings: Settings) -> list[Problem]:
    problems = []
    for passage in source.passages:
        folded = Folded(passage.text)
        cued = _screen(forms).cued_forms(folded)
        if candidates := [candidate for form in cued for candidate in matches(form, folded)]:
            from llm_residue.match.matcher import find_problems

            problems += find_problems(passage, candidates, settings, None)
    return problems
