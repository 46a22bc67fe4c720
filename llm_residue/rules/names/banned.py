"""`banned-phrase`: the phrases in `banned_phrases`, taken literally."""

from functools import cache

import re2

from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
from llm_residue.rules.drafts.phrases import DRAFT_FORMS
from llm_residue.rules.forms.matcher import find_matches, problem_of
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule


def find(page: Page, rule: Rule) -> list[Problem]:
    forms = _forms(page.settings.banned_phrases) + (DRAFT_FORMS if page.is_draft else ())
    return [problem_of(match, rule) for match in find_matches(page, rule, page.screen(forms))]


@cache
def _forms(phrases: tuple[str, ...]) -> tuple[Form, ...]:
    # Where two overlap the earlier form wins, so the longest goes first.
    return tuple(
        Form(phrase, "banned-phrase", phrase=_literal(phrase), what="a banned phrase")
        for phrase in sorted(phrases, key=len, reverse=True)
    )


def _literal(phrase: str) -> str:
    return " ".join(
        "".join('["“”]' if char in '"“”' else re2.escape(char) for char in word)
        for word in Folded(phrase).text.split()
    )
