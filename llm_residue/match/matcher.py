"""Decide which candidates are residue: by zone, by context and by the settings."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from urllib.parse import urlsplit

from llm_residue.finding import Problem, quote
from llm_residue.fix.guard import guarded
from llm_residue.fix.plans import plan_edits
from llm_residue.match.context import TESTS
from llm_residue.match.fold import Folded
from llm_residue.match.forms import Form
from llm_residue.match.hit import Hit
from llm_residue.match.screen import Candidate, matches
from llm_residue.read.document import Block, Document, Zone
from llm_residue.read.readers import read_document
from llm_residue.read.source import Passage
from llm_residue.rules import RULES
from llm_residue.settings.schema import Settings

# A host's say: by start offset, whether a candidate is prose. Our reader decides those left out.
Verdict = Callable[[Passage, Sequence[Candidate]], Mapping[int, bool]]

_FENCE = re.compile(r"[ \t>]*(?:```|~~~)[`~]*[ \t]*")


def find_problems(
    passage: Passage, candidates: list[Candidate], settings: Settings, verdict: Verdict | None
) -> list[Problem]:
    document = _document(passage, candidates)
    is_prose = verdict(passage, candidates) if verdict else {}
    hits = []
    for candidate in candidates:
        zone = _zone(document, candidate.start, is_prose.get(candidate.start))
        if _counts_in(zone, candidate, document, settings):
            for hit in _within_block(candidate, passage, document):
                if _fits_context(hit) and not _allowed(hit, settings):
                    hits.append(hit)
    kept = _one_per_sentence(_without_overlaps(hits))
    return guarded([_problem(hit) for hit in kept], document)


def _document(passage: Passage, candidates: list[Candidate]) -> Document:
    """A token after a closing fence keeps the fence open. Read the page as it was meant."""
    pieces: list[str] = []
    position = 0
    if passage.format in ("markdown", "mdx", "quarto"):
        for start, end in sorted((c.start, c.end) for c in candidates if "fence" in c.form.within):
            line_start, line_end = passage.line_span(start)
            follows_token = position > line_start and start <= position + 1
            if end <= line_end and (
                follows_token or _FENCE.fullmatch(passage.text, line_start, start)
            ):
                pieces += [passage.text[position:start], " " * (end - max(start, position))]
                position = max(position, end)
    if not pieces:
        return passage.document
    return read_document("".join([*pieces, passage.text[position:]]), passage.format)


def _zone(document: Document, offset: int, is_prose: bool | None) -> Zone:
    zone = document.zone_at(offset)
    if is_prose is None or zone == "fence":
        return zone
    return "prose" if is_prose else "code" if zone == "prose" else zone


def _counts_in(zone: Zone, candidate: Candidate, document: Document, settings: Settings) -> bool:
    form = candidate.form
    if zone in form.within:
        return True
    if zone != "code" or not settings.code_blocks:
        return False
    block = document.block_at(candidate.start)
    if block.kind != "code":
        return False
    # In a sample, a note that code was left out is the author's own.
    checks_comments = "comment" in form.within and form.rule != "elision" and block.language
    return form.in_code_blocks or bool(
        checks_comments and _in_comment(document, block, candidate.start)
    )


def _in_comment(document: Document, block: Block, offset: int) -> bool:
    body = document.span_at(offset)
    sample = _read_sample(document.text_of(body), block.language.lower())
    return sample.zone_at(offset - body.start) == "comment"


@lru_cache(maxsize=16)
def _read_sample(code: str, language: str) -> Document:
    return read_document(code, f"code:{language}")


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


def _without_overlaps(hits: list[Hit]) -> list[Hit]:
    """Hits come in the order of their forms, so the more exact form keeps the place."""
    kept: dict[str, list[Hit]] = {}
    for hit in hits:
        others = kept.setdefault(hit.form.rule, [])
        index = bisect_left(others, hit.end, key=lambda other: other.start)
        if not index or others[index - 1].end <= hit.start:
            others.insert(index, hit)
    return [hit for others in kept.values() for hit in others]


def _one_per_sentence(hits: list[Hit]) -> Iterator[Hit]:
    """A chat sentence is deleted whole, however many phrases it holds."""
    sentences = set()
    for hit in hits:
        if hit.form.rule != "chat-phrase":
            yield hit
        elif hit.sentence not in sentences:
            sentences.add(hit.sentence)
            yield hit


def _problem(hit: Hit) -> Problem:
    form: Form = hit.form
    vendor = f" from {form.vendor}" if form.vendor else ""
    message = f"{quote(hit.text)} is {form.what}{vendor}. {form.advice or RULES[form.rule].advice}"
    edits = plan_edits(hit)
    return Problem(hit.passage, hit.start, hit.end, form.rule, message, form.vendor or None, edits)
