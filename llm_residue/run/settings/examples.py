"""Run a user's forms on their own examples."""

from pathlib import Path

import re2

from llm_residue.formats.source import Source
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError
from llm_residue.model.form import Form
from llm_residue.model.settings import Settings
from llm_residue.rules.forms.matcher import find_matches
from llm_residue.rules.forms.screen import screen_for
from llm_residue.rules.page import Page
from llm_residue.rules.table import RULES


def check_examples(forms: tuple[Form, ...]) -> None:
    """Raises ValueError with the cause."""
    for form in forms:
        try:
            if form.hit and not _finds(form, form.hit):
                cue = ' Every match must hold its "cue".' if form.cue else ""
                raise ValueError(f'"{form.name}" does not find its own "hit".{cue}')
            if _finds(form, form.miss):  # without one, this still compiles the form
                raise ValueError(f'"{form.name}" finds its own "miss".')
        except FileError as error:
            raise ValueError(f'"{form.name}" has a "file" that {error.message}') from error
        except re2.error as error:
            raise ValueError(f'"{form.name}" cannot be compiled: {error}') from error
    try:
        screen_for(forms)
    except re2.error as error:
        raise ValueError(f"they are too large to be compiled together: {error}") from error


def _finds(form: Form, example: str) -> bool:
    is_cell = format_of(form.file) == "notebook" and not example.lstrip().startswith("{")
    source = Source(example, Path(form.file), "markdown" if is_cell else None)
    settings = Settings(code_blocks=form.in_code_blocks)
    page = Page(source, settings, {form.rule})
    return any(find_matches(page, RULES[form.rule], page.screen((form,))))
