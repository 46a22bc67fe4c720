"""A word that a package does not have, and what to say about it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

from llm_residue.model.finding import quote
from llm_residue.rules.names.occurrences import Word


class Invented(NamedTuple):
    word: Word
    form: str  # name, keyword, flag or extra
    what_it_is_not: str
    nearest: str | None

    @property
    def message(self) -> str:
        advice = f"Did you mean {quote(self.nearest)}?" if self.nearest else "Look it up."
        return f"{quote(self.word.text)} is not {self.what_it_is_not}. {advice}"


def closest(name: str, known: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, list(known), n=1)), None)
