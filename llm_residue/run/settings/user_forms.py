"""Check a form that a user wrote. It has the shape of the built-in ones."""

import re
from collections.abc import Callable
from typing import Any, get_args

import re2

from llm_residue.model.block import Zone
from llm_residue.model.form import Form
from llm_residue.rules.context import TESTS
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.fixes import FIXES, NEEDED_GROUPS
from llm_residue.rules.forms.notation import compile_form, group_numbers
from llm_residue.run.settings.values import flag, items, one_of, string, table


def user_form(entry: object) -> Form:
    parsers: dict[str, Callable[[object], Any]] = {
        **dict.fromkeys(("name", "pattern", "phrase", "cue", "vendor", "what", "advice"), string),
        **dict.fromkeys(("hit", "miss", "fixed", "file"), string),
        **dict.fromkeys(("require", "unless"), lambda value: _names(value, TESTS, "context test")),
        "rule": lambda value: one_of(
            value, sorted({form.rule for form in catalog().forms}), "rule"
        ),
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


def _names(value: object, valid: Any, what: str) -> tuple[str, ...]:
    return tuple(one_of(name, valid, what) for name in items(value))
