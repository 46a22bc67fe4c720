"""Decide which of a form's candidates are residue: by zone, by context and by the settings."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from llm_residue.formats.fold import Folded
from llm_residue.formats.samples import in_sample_comment
from llm_residue.model.finding import quote
from llm_residue.rules.context import TESTS
from llm_residue.rules.forms.candidates import Candidate, matches
from llm_residue.rules.forms.fixes import plan_edits
from llm_residue.rules.forms.match import Match
from llm_residue.rules.page import Page, Screened
from llm_residue.rules.rule import Problem, Rule


def find(page: Page, rule: Rule) -> Iterable[Problem]:
    return (problem_of(match, rule) for match in find_matches(page, rule, page.screened))


def find_matches(page: Page, rule: Rule, passages: list[Screened]) -> Iterator[Match]:
    """In each passage, by form and then by position. Of two that overlap, the first stays."""
    for screened in passages:
        kept: list[Match] = []  # by position
        for candidate in screened.candidates:
            if candidate.form.rule != rule.name:
                continue
            for match in _residue(candidate, screened, page, rule):
                index = bisect_left(kept, match.end, key=lambda other: other.start)
                if not index or kept[index - 1].end <= match.start:
                    kept.insert(index, match)
                    yield match


def problem_of(match: Match, rule: Rule) -> Problem:
    form = match.form
    vendor = f" from {form.vendor}" if form.vendor else ""
    return Problem(
        match.passage,
        match.start,
        match.end,
        rule.name,
        f"{quote(match.text)} is {form.what}{vendor}. {form.advice or rule.advice}",
        form.vendor or None,
        plan_edits(match),
        form=form.name,
    )


def _residue(candidate: Candidate, screened: Screened, page: Page, rule: Rule) -> list[Match]:
    match = Match(candidate, screened.passage, page)
    # A host's say costs a rendering, so it comes last. Our own reader's is the cheapest test.
    if not screened.prose_test and not _counts(match, rule, None):
        return []
    fitting = [found for found in _within_block(match) if _fits_context(found)]
    if fitting and screened.prose_test:
        return fitting if _counts(match, rule, screened.is_prose.get(match.start)) else []
    return fitting


def _counts(match: Match, rule: Rule, is_prose: bool | None) -> bool:
    form, zone = match.form, match.document.zone_at(match.start)
    if is_prose is not None and zone != "fence":
        zone = "prose" if is_prose else "code" if zone == "prose" else zone
    if zone in form.within:
        return True
    if zone != "code" or match.block.role != "code":
        return False
    if not match.page.settings.code_blocks:
        is_token = rule.trails_samples and form.in_code_blocks and bool(form.vendor)
        return is_token and TESTS["trails-sample-comment"](match)
    reads_comments = "comment" in form.within and rule.in_samples
    return form.in_code_blocks or (
        reads_comments and in_sample_comment(match.document, match.start)
    )


def _within_block(match: Match) -> list[Match]:
    """A phrase may wrap, but it may not run on into the next block."""
    if not match.form.phrase or match.end <= match.block.end:
        return [match]
    passage = match.passage
    rest = Folded(passage.text, match.start, match.block.end, passage.is_program)
    return [Match(shorter, passage, match.page) for shorter in matches(match.form, rest)]


def _fits_context(match: Match) -> bool:
    return all(TESTS[name](match) for name in match.form.require) and not any(
        TESTS[name](match) for name in match.form.unless
    )
