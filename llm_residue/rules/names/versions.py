"""`version-mix`: a code block whose names fit no single one of `versions`."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from llm_residue.formats.samples import Code, code_blocks, comments_of
from llm_residue.formats.source import Passage
from llm_residue.model.finding import quote
from llm_residue.model.regex import regex
from llm_residue.rules.names.occurrences import Word, occurrences
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_REMOVED_LINE = regex(r"^[ \t>]*-.*", re.MULTILINE)

Homes = Mapping[str, list[str]]  # the versions that have each name


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    homes: dict[str, list[str]] = {}
    for version, names in page.settings.versions.items():
        for name in names:
            homes.setdefault(name, []).append(version)
    for passage in page.source.cued_texts(lambda text: sum(name in text for name in homes) > 1):
        for clash in _clashes(passage, homes):
            earlier, later = (f"{quote(name)} ({', '.join(homes[name])})" for _, _, name in clash)
            message = f"{later} shares a code block with {earlier}. Use the names of one version."
            yield Problem(passage, clash[1].start, clash[1].end, rule.name, message)


def _clashes(passage: Passage, homes: Homes) -> Iterator[tuple[Word, Word]]:
    found = list(occurrences(passage, tuple(homes)))
    if not _clash(found, homes):
        return
    for block in code_blocks(passage):
        named = _between(found, block.start, block.end)
        if _clash(named, homes) and (clash := _clash(_in_use(named, block), homes)):
            yield clash


def _clash(named: list[Word], homes: Homes) -> tuple[Word, Word] | None:
    """The first name that leaves no version possible, after the last that narrowed the choice."""
    if not named:
        return None
    narrowest, possible = named[0], set(homes[named[0].text])
    for occurrence in named:
        left = possible.intersection(homes[occurrence.text])
        if not left:
            return narrowest, occurrence
        if left != possible:
            narrowest, possible = occurrence, left
    return None


def _in_use(named: list[Word], block: Code) -> list[Word]:
    """A comment only mentions a name, and a diff's removed lines are what it replaces."""
    if block.language in ("diff", "patch"):
        removed = _REMOVED_LINE.finditer(block.text)
        idle = [(block.start + line.start(), block.start + line.end()) for line in removed]
    else:
        idle = comments_of(block)
    mentions = {mention for span in idle for mention in _between(named, *span)}
    return [occurrence for occurrence in named if occurrence not in mentions]


def _between(found: list[Word], start: int, end: int) -> list[Word]:
    return found[bisect_left(found, (start,)) : bisect_left(found, (end,))]
