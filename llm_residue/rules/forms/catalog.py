"""The forms of residue, as the TOML files in `data` describe them."""

import os
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import rtoml  # tomllib would take a third of a short run to read the forms

from llm_residue.model.form import Form

FOLDER = os.path.join(os.path.dirname(__file__), "data")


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
