"""Whether a candidate stands in prose, a comment or code, and whether it counts there."""

import re
from functools import lru_cache

from llm_residue.formats.document import Block, Document, Zone
from llm_residue.formats.readers import read_document
from llm_residue.formats.source import Passage
from llm_residue.formats.table import MARKDOWN
from llm_residue.model.settings import Settings
from llm_residue.rules.forms.candidates import Candidate

_FENCE = re.compile(r"[ \t>]*(?:```|~~~)[`~]*[ \t]*")


def document_as_meant(passage: Passage, candidates: list[Candidate]) -> Document:
    """A token after a closing fence keeps the fence open. Read the page as it was meant."""
    pieces: list[str] = []
    position = 0
    if passage.format in MARKDOWN:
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
    return read_document(
        "".join([*pieces, passage.text[position:]]), passage.format, bool(passage.cell)
    )


def zone_of(document: Document, offset: int, is_prose: bool | None) -> Zone:
    zone = document.zone_at(offset)
    if is_prose is None or zone == "fence":
        return zone
    return "prose" if is_prose else "code" if zone == "prose" else zone


def counts_in(zone: Zone, candidate: Candidate, document: Document, settings: Settings) -> bool:
    form = candidate.form
    if zone in form.within:
        return True
    if zone != "code" or not settings.code_blocks:
        return False
    block = document.block_at(candidate.start)
    if block.role != "code":
        return False
    # In a sample, a note that code was left out is the author's own.
    checks_comments = "comment" in form.within and form.rule != "elision" and block.language
    return form.in_code_blocks or bool(
        checks_comments and _in_comment(document, block, candidate.start)
    )


def _in_comment(document: Document, block: Block, offset: int) -> bool:
    body = document.region_at(offset)
    sample = _read_sample(document.text_of(body), block.language.lower())
    return sample.zone_at(offset - body.start) == "comment"


@lru_cache(maxsize=16)
def _read_sample(code: str, language: str) -> Document:
    return read_document(code, f"code:{language}")
