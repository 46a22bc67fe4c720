"""Decide which candidates are residue: by zone, by context and by the settings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from urllib.parse import urlsplit

from llm_residue.finding import Problem, quote
from llm_residue.fix.guard import guarded
from llm_residue.fix.plans import plan_edits
from llm_residue.match.candidates import Candidate, matches
from llm_residue.match.context import TESTS
from llm_residue.match.fold import Folded
from llm_residue.match.hit import Hit
from llm_residue.match.merge import merged
from llm_residue.match.zones import counts_in, document_as_meant, zone_of
from llm_residue.read.document import Document
from llm_residue.read.source import Passage
from llm_residue.rules import RULES
from llm_residue.settings.schema import Settings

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
            for hit in _within_block(candidate, passage, document):
                if _fits_context(hit) and not _allowed(hit, settings):
                    hits.append(hit)
    return guarded([_problem(hit) for hit in merged(hits)], document)


def _within_block(candidate: Candidate, passage: Passage, document: Document) -> Iterator[Hit]:
    """A phrase may wrap, but it may not run on into the next block."""
    hit = Hit(candidate, passage, document)
    if not candidate.form.phrase or hit.end <= hit.block.end:
        yield hit
        return
    rest = Folded(passage.text[hit.start : hit.block.end])
    for shorter in matches(candidate.form, rest, hit.start):
        yield Hit(shorter, passage, document)


def _fits_context(hit: Hit) -> bool:
    return all(TESTS[name](hit) for name in hit.form.require) and not any(
        TESTS[name](hit) for name in hit.form.unless
    )


def _allowed(hit: Hit, settings: Settings) -> bool:
    if hit.form.rule != "tracking-param" or not settings.tracking_allow_hosts:
        return False
    try:
        host = urlsplit(f"//{(hit.url_before or hit.text).split('//', 1)[-1]}").hostname
    except ValueError:
        return False
    return any(f".{host}".endswith(f".{name.lower()}") for name in settings.tracking_allow_hosts)


def _problem(hit: Hit) -> Problem:
    form = hit.form
    vendor = f" from {form.vendor}" if form.vendor else ""
    message = f"{quote(hit.text)} is {form.what}{vendor}. {form.advice or RULES[form.rule].advice}"
    place = hit.passage, hit.start, hit.end
    link = hit.url_before and hit.url_before + hit.text
    return Problem(*place, form.rule, message, form.vendor or None, plan_edits(hit), link)
