"""Context tests about where a chat reply puts its opener and its offer."""

import re

from llm_residue.match.hit import Hit

_SENTENCE_END = re.compile(r"(?:\A|[.!?。！？]\s)\W*\Z")


def sentence_start(hit: Hit) -> bool:
    """The match begins a sentence, wherever the line was wrapped."""
    return bool(_SENTENCE_END.search(hit.before[-80:]))
