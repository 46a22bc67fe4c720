"""Context tests about who is speaking."""

import re

from llm_residue.match.hit import Hit

_QUESTION = re.compile(r"[?？][\"\s]*(?:\{[^{}]*\})?\s*\Z")
_SENTENCE_END = re.compile(r"(?:\A|[.!?。！？]\s)\W*\Z")


def sentence_start(hit: Hit) -> bool:
    """The match begins a sentence, wherever the line was wrapped."""
    return bool(_SENTENCE_END.search(hit.before[-80:]))


def quoted(hit: Hit) -> bool:
    """The match stands between quotation marks in its paragraph, so it is a mention."""
    if hit.before.count('"') % 2 and '"' in hit.after:
        return True
    return any(
        hit.before.rfind(opening) > hit.before.rfind(closing) and closing in hit.after
        for opening, closing in ("“”", "«»", "「」")
    )


def faq_answer(hit: Hit) -> bool:
    """A question comes straight before the match."""
    previous = (b for b in hit.document.before(hit.block) if b.kind != "marker")
    text = hit.before.strip() or next(map(hit.plain_text, previous), "")
    return bool(_QUESTION.search(text))
