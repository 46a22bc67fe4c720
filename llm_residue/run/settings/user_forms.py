"""Check the forms that a user wrote, and run them on their own examples."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import re2

from llm_residue.formats.source import Source
from llm_residue.formats.table import excerpt_format
from llm_residue.model.block import Zone
from llm_residue.model.errors import FileError
from llm_residue.model.form import Form
from llm_residue.model.settings import Settings
from llm_residue.rules.context import TESTS
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.fixes import FIXES, NEEDED_GROUPS
from llm_residue.rules.forms.matcher import find_matches
from llm_residue.rules.forms.notation import compile_form, group_numbers
from llm_residue.rules.forms.screen import screen_for
from llm_residue.rules.page import Page
from llm_residue.rules.table import RULES
from llm_residue.run.settings.values import flag, items, one_of, string, table


def user_forms(entries: object) -> tuple[Form, ...]:
    """Raises ValueError with the cause."""
    forms = tuple(map(_form, items(entries)))
    for form in forms:
        try:
            # An example that names no file may be a comment in either of the common styles.
            files = [form.file] + ["code.py", "code.js"] * (form.file == Form("", "").file)
            if form.hit and not any(_finds(form._replace(file=name), form.hit) for name in files):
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
    return forms


def _form(entry: object) -> Form:
    rules = sorted({form.rule for form in catalog().forms})
    parsers: dict[str, Callable[[object], Any]] = {
        **dict.fromkeys(("name", "pattern", "phrase", "cue", "vendor", "what", "advice"), string),
        **dict.fromkeys(("hit", "miss", "fixed", "file"), string),
        **dict.fromkeys(("require", "unless"), lambda value: _names(value, TESTS, "context test")),
        "rule": lambda value: one_of(value, rules, "rule"),
        "within": lambda value: _names(value, get_args(Zone), "zone"),
        "fix": lambda value: one_of(value, FIXES, "fix"),
        "in_code_blocks": flag,
    }
    fields = {
        key: parsers[one_of(key, parsers, "key")](value) for key, value in table(entry).items()
    }
    if not {"name", "rule"} <= fields.keys() or ("pattern" in fields) == ("phrase" in fields):
        raise ValueError('each form needs "name", "rule", and either "pattern" or "phrase".')
    form = Form(**fields)
    try:
        regex = compile_form(form)
        compile_form(form, cue=True)
    except (re2.error, ValueError) as error:
        cause = error.args[0].decode() if isinstance(error.args[0], bytes) else error
        raise ValueError(f'"{form.name}" has a bad pattern: {cause}') from error
    if "C" in re.findall(r"\\(.)", form.pattern + form.phrase):
        raise ValueError(f'"{form.name}" uses \\C, which can split a character. Write "." instead.')
    if regex.match(b""):
        raise ValueError(f'"{form.name}" has a pattern that matches empty text.')
    for group in NEEDED_GROUPS.get(form.fix, ()):
        if group not in group_numbers(form):
            raise ValueError(f'"{form.name}" needs a group (?P<{group}>...) for its fix.')
    return form


def _finds(form: Form, example: str) -> bool:
    source = Source(example, Path(form.file), excerpt_format(form.file, example))
    settings = Settings(code_blocks=form.in_code_blocks)
    page = Page(source, settings, {form.rule})
    return any(find_matches(page, RULES[form.rule], page.screen((form,))))


def _names(value: object, valid: Any, what: str) -> tuple[str, ...]:
    return tuple(one_of(name, valid, what) for name in items(value))
