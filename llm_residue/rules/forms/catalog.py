"""The forms of residue, as the TOML files in `llm_residue/forms` describe them."""

import os
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import rtoml  # tomllib would take a third of a short run to read the forms

FOLDER = os.path.join(os.path.dirname(__file__), "data")


class Form(NamedTuple):
    name: str
    rule: str
    pattern: str = ""  # RE2, exactly as written
    phrase: str = ""  # RE2, caseless, where a space is any gap between words
    cue: str = ""  # a shorter pattern that every match holds; the screen looks for this
    vendor: str = ""
    what: str = "residue"  # completes "... is"
    advice: str = ""
    within: tuple[str, ...] = ("prose", "comment")
    in_code_blocks: bool = False  # also counts in code when `code_blocks` is set
    campaign: bool = False  # people's own tag, which `tracking = "assistants"` leaves alone
    require: tuple[str, ...] = ()  # context tests that must all hold
    unless: tuple[str, ...] = ()  # context tests that each excuse a match
    fix: str = ""
    hit: str = ""  # examples, for the tests and the docs
    fixed: str = ""
    miss: str = ""
    file: str = "page.md"


class Catalog(NamedTuple):
    forms: tuple[Form, ...]  # where two matches of a rule overlap, the earlier form wins
    terms: Mapping[str, str]  # shared pieces of pattern, used as {name}


@cache
def catalog() -> Catalog:
    forms = []
    terms = {}
    for name in sorted(os.listdir(FOLDER)):
        with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
            data = rtoml.loads(file.read())
        terms.update(data.get("terms", {}))
        for entry in data.get("forms", ()):
            fields = data["defaults"] | entry
            lists = {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
            forms.append(Form(**(fields | lists)))
    return Catalog(tuple(forms), terms)
