"""The matches of a damage rule's forms, apart from those inside a vendor's token."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from llm_residue.rules.forms.candidates import Candidate
from llm_residue.rules.forms.match import Match
from llm_residue.rules.forms.matcher import find_matches
from llm_residue.rules.page import Page, Screened
from llm_residue.rules.rule import Rule


def own_matches(
    page: Page,
    rule: Rule,
    passages: list[Screened],
    wanted: Callable[[Candidate], bool] = lambda candidate: True,
) -> Iterator[Match]:
    """`wanted` sees only text, so a candidate that it refuses costs no parse."""
    everything = {screened.passage: screened.candidates for screened in page.screened}
    for screened in passages:
        others = everything.get(screened.passage, ())
        # A token is reported whole, and its fix takes what clings to it.
        tokens = sorted(
            (c.start, c.end) for c in others if c.form.vendor and c.form.rule != rule.name
        )
        reach = [-1, *accumulate((end for _, end in tokens), max)]
        own = [
            candidate
            for candidate in screened.candidates
            if candidate.form.rule == rule.name
            and reach[bisect_right(tokens, candidate.end, key=lambda span: span[0])]
            < candidate.start
            and wanted(candidate)
        ]
        yield from find_matches(page, rule, [Screened(screened.passage, own, screened.prose_test)])
