"""What the model was given to write from."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from llm_residue.formats.source import read_source
from llm_residue.model.errors import ResidueError
from llm_residue.model.finding import quote
from llm_residue.model.text import BOM
from llm_residue.rules.addresses import Address, normalise

_SHAPE = '{"url": "https://…" or null, "text": "…"}'


class Given(NamedTuple):
    """One source. The engine's `Source` is the file that is checked."""

    address: Address | None
    text: str


def read_sources(path: Path) -> list[Given]:
    text = read_source(path, "markdown").text.removeprefix(BOM)
    try:
        return parse_sources(json.loads(text), path)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ResidueError(f"is not valid JSON: {error.msg} ({where}).", path) from error
    except (RecursionError, ValueError) as error:
        raise ResidueError(f"cannot be read as JSON: {error}.", path) from error


def parse_sources(entries: object, path: Path | None = None) -> list[Given]:
    if not isinstance(entries, list | tuple):
        raise ResidueError(f"the sources must be a list of {_SHAPE}.", path)
    sources = []
    for number, entry in enumerate(entries, 1):
        try:
            sources.append(_given(entry))
        except ValueError as error:
            raise ResidueError(f"source {number} {error}", path) from error
    return sources


def _given(entry: object) -> Given:
    if not isinstance(entry, Mapping):
        raise ValueError(f"must be {_SHAPE}.")
    url, text = entry.get("url"), entry.get("text")
    if not isinstance(text, str):
        raise ValueError('needs a "text" that is a string.')
    if url is None or url == "":
        return Given(None, text)
    if not isinstance(url, str) or not (address := normalise(url)):
        raise ValueError(f'has the "url" {quote(str(url))}. Give an http(s) address, or null.')
    return Given(address, text)
