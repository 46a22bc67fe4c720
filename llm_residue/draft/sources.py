"""What the model was given to write from."""

import json
from collections.abc import Mapping
from pathlib import Path

from llm_residue.formats.notebook import invalid_json
from llm_residue.formats.source import read_source
from llm_residue.model.errors import ResidueError
from llm_residue.model.finding import quote
from llm_residue.model.text import BOM
from llm_residue.rules.addresses import DraftSource, normalise

_SHAPE = '{"url": "https://…" or null, "text": "…"}'


def read_sources(path: Path) -> list[DraftSource]:
    text = read_source(path, "markdown").text.removeprefix(BOM)
    try:
        return parse_sources(json.loads(text), path)
    except json.JSONDecodeError as error:
        raise ResidueError(invalid_json(error), path) from error
    except (RecursionError, ValueError) as error:
        raise ResidueError(f"cannot be read as JSON: {error}.", path) from error


def parse_sources(entries: object, path: Path | None = None) -> list[DraftSource]:
    if not isinstance(entries, list | tuple):
        raise ResidueError(f"the sources must be a list of {_SHAPE}.", path)
    sources = []
    for number, entry in enumerate(entries, 1):
        try:
            sources.append(_source(entry))
        except ValueError as error:
            raise ResidueError(f"source {number} {error}", path) from error
    return sources


def _source(entry: object) -> DraftSource:
    if not isinstance(entry, Mapping):
        raise ValueError(f"must be {_SHAPE}.")
    url, text = entry.get("url"), entry.get("text")
    if not isinstance(text, str):
        raise ValueError('needs a "text" that is a string.')
    if url is None or url == "":
        return DraftSource(None, text)
    if not isinstance(url, str) or not (address := normalise(url)):
        raise ValueError(f'has the "url" {quote(str(url))}. Give an http(s) address, or null.')
    return DraftSource(address, text)
