"""`retired-name`: a name that `retired_names` replaces with another."""

from collections.abc import Iterator

from llm_residue.formats.source import Passage
from llm_residue.model.finding import quote
from llm_residue.rules.addresses import normalise
from llm_residue.rules.names.occurrences import occurrences
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    retired = page.settings.retired_names
    # The new names take part, so that an old name is not found inside a new one.
    names = (*retired, *retired.values())
    for passage in page.source.cued_texts(
        lambda text: any(name.split()[0] in text for name in retired)
    ):
        for start, end, name in occurrences(passage, names):
            if name in retired and _is_shown(passage, start) and not _in_slug(passage, start, name):
                message = f"{quote(name)} is a retired name. Write {quote(retired[name])}."
                yield Problem(passage, start, end, rule.name, message)


def _in_slug(passage: Passage, offset: int, name: str) -> bool:
    """A host or a repository that moved is worth finding in links; a word in a slug is not."""
    link = passage.document.link_at(offset) if passage.document.zone_at(offset) == "prose" else None
    return bool(link and normalise(link.url)) and "." not in name and "/" not in name


def _is_shown(passage: Passage, offset: int) -> bool:
    """A source file's own code may well keep the old name alive, so only its comments count."""
    if passage.is_program and not passage.cell:
        return passage.document.block_at(offset).role == "comment"
    return passage.document.zone_at(offset) not in ("hidden", "metadata")
