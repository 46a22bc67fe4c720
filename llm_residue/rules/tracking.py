"""`tracking-param`: one finding for each link, however many tags it has."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from llm_residue.formats.source import Passage
from llm_residue.rules.addresses import normalise
from llm_residue.rules.forms.fixes import plan_edits
from llm_residue.rules.forms.match import Match
from llm_residue.rules.forms.matcher import find_matches, problem_of
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    # A link has two addresses where its label repeats its target. Each keeps its first match.
    links: dict[tuple[Passage, int], dict[int, Match]] = defaultdict(dict)
    for match in find_matches(page, rule, page.screened):
        if not page.allows(match.written) and not _on_allowed_host(match):
            link = match.link
            anchor, start = (link.anchor, link.start) if link else (match.start, match.start)
            links[match.passage, anchor].setdefault(start, match)
    for addresses in links.values():
        first = next(iter(addresses.values()))
        edits = sorted(chain.from_iterable(map(plan_edits, addresses.values())))
        url = first.link.url if first.link else ""
        yield problem_of(first, rule)._replace(edits=tuple(edits), link=url)


def _on_allowed_host(match: Match) -> bool:
    allowed = match.page.settings.tracking_allow_hosts
    address = allowed and normalise(match.link.url if match.link else f"//{match.text}")
    host = address.host.partition(":")[0] if address else ""
    return any(f".{host}".endswith(f".{name.lower()}") for name in allowed)
