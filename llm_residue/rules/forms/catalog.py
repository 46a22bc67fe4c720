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
    terms: dict[str, str] = {}
    for name in sorted(name for name in os.listdir(FOLDER) if name.endswith(".toml")):
        data = rtoml.loads(read(name))
        terms |= {key: "|".join(words) for key, words in data.get("words", {}).items()}
        terms |= data.get("terms", {})
        for entry in data.get("forms", ()):
            if wordings := list(entry.get("wordings", {}).items()):
                entry |= {"wordings": wordings, "hit": wordings[0][0]}
            fields = data["defaults"] | entry
            lists = {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
            forms.append(Form(**(fields | lists)))
    return Catalog(tuple(forms), terms)


def read(name: str) -> str:
    with open(os.path.join(FOLDER, name), encoding="utf-8") as file:
        return file.read()
