"""Decide which candidates are residue: by zone, by context and by the settings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from urllib.parse import urlsplit

from llm_residue.formats.document import Document
from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Passage
from llm_residue.model.finding import Problem, quote
from llm_residue.model.settings import Settings
from llm_residue.rules.context import TESTS
from llm_residue.rules.forms.candidates import Candidate, matches
from llm_residue.rules.forms.fixes import plan_edits
from llm_residue.rules.forms.match import Match
from llm_residue.rules.forms.merge import merged
from llm_residue.rules.forms.zones import counts_in, document_as_meant, zone_of
from llm_residue.rules.table import RULES
from llm_residue.run.fix.guard import guarded

# A host's say: by start offset, whether a candidate is prose. Our reader decides those left out.
Verdict = Callable[[Passage, Sequence[Candidate]], Mapping[int, bool]]


def find_problems(
    passage: Passage, candidates: list[Candidate], settings: Settings, verdict: Verdict | None
) -> list[Problem]:
    document = document_as_meant(passage, candidates)
    is_prose = verdict(passage, candidates) if verdict else {}
    hits = []
    for candidate in candidates:
        zone = zone_of(document, candidate.start, is_prose.get(candidate.start))
        if counts_in(zone, candidate, document, settings):
            for match in _within_block(candidate, passage, document):
                if _fits_context(match) and not _allowed(match, settings):
                    hits.append(match)
    return guarded([_problem(match) for match in merged(hits)], document)


def _within_block(candidate: Candidate, passage: Passage, document: Document) -> Iterator[Match]:
    """A phrase may wrap, but it may not run on into the next block."""
    match = Match(candidate, passage, document)
    if not candidate.form.phrase or match.end <= match.block.end:
        yield match
        return
    rest = Folded(passage.text[match.start : match.block.end])
    for shorter in matches(candidate.form, rest, match.start):
        yield Match(shorter, passage, document)


def _fits_context(match: Match) -> bool:
    return all(TESTS[name](match) for name in match.form.require) and not any(
        TESTS[name](match) for name in match.form.unless
    )


def _allowed(match: Match, settings: Settings) -> bool:
    if match.form.rule != "tracking-param" or not settings.tracking_allow_hosts:
        return False
    try:
        host = urlsplit(f"//{(match.url_before or match.text).split('//', 1)[-1]}").hostname
    except ValueError:
        return False
    return any(f".{host}".endswith(f".{name.lower()}") for name in settings.tracking_allow_hosts)


def _problem(match: Match) -> Problem:
    form = match.form
    vendor = f" from {form.vendor}" if form.vendor else ""
    message = (
        f"{quote(match.text)} is {form.what}{vendor}. {form.advice or RULES[form.rule].advice}"
    )
    place = match.passage, match.start, match.end
    link = match.url_before and match.url_before + match.text
    return Problem(*place, form.rule, message, form.vendor or None, plan_edits(match), link)
