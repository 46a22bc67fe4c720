"""`retired-name`: a name that `retired_names` replaces with another."""

from bisect import bisect_right

from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import Problem, quote
from llm_residue.model.settings import Settings
from llm_residue.rules.addresses import links
from llm_residue.rules.names.occurrences import occurrences


def check(source: Source, settings: Settings) -> list[Problem]:
    retired = settings.retired_names
    # The new names take part, so that an old name is not found inside a new one.
    names = (*retired, *retired.values())
    problems = []
    for passage in source.passages:
        found = [old for old in occurrences(passage, names) if old.name in retired]
        link_edges = [edge for link in links(passage) for edge in link[:2]] if found else []
        for start, end, name in found:
            in_address = bisect_right(link_edges, start) % 2 and not _is_address(name)
            if not in_address and _is_shown(passage, start):
                message = f"{quote(name)} is a retired name. Write {quote(retired[name])}."
                problems.append(Problem(passage, start, end, "retired-name", message))
    return problems


def _is_address(name: str) -> bool:
    """A host or a repository that moved is worth finding in links; a word in a slug is not."""
    return "." in name or "/" in name


def _is_shown(passage: Passage, offset: int) -> bool:
    """A source file's own code may well keep the old name alive, so only its comments count."""
    if passage.format.startswith("code:") and not passage.cell:
        return passage.document.block_at(offset).role == "comment"
    return passage.document.zone_at(offset) not in ("hidden", "metadata")
