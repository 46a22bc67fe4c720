"""`banned-phrase`: the phrases in `banned_phrases`, taken literally."""

from functools import cache

import re2

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Source
from llm_residue.model.finding import Problem
from llm_residue.model.settings import Settings
from llm_residue.rules.forms.catalog import Form
from llm_residue.run.check import form_problems


def check(source: Source, settings: Settings, more: tuple[Form, ...] = ()) -> list[Problem]:
    return form_problems(
        source, settings, ["banned-phrase"], forms=_forms(settings.banned_phrases) + more
    )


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
