"""A paragraph's sentences, each with what it does in the chat, if anything."""

from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.document import Document
from llm_residue.formats.sentences import sentences
from llm_residue.model.block import Block
from llm_residue.model.text import Span
from llm_residue.rules.wording.acts import (
    Act,
    act_of,
    introduces,
    is_aside,
    is_exclamation,
    is_question,
    is_sequel,
    is_shout,
)
from llm_residue.rules.wording.features import read_sentence
from llm_residue.rules.wording.scorer import word_score
from llm_residue.rules.wording.weights import BIAS, weights


class Utterance(NamedTuple):
    start: int
    end: int
    text: str  # as it reads
    act: Act | None  # None if it may carry content


def talk_in(document: Document, block: Block, found: Span = (0, 0)) -> Iterator[Utterance]:
    act: Act | None = None
    text = ""
    for first, last in sentences(document.text, block.start, block.end):
        prose = document.prose(block, first, last)
        if prose.text.strip():
            # What follows a colon is what the sentence introduced, and no remark on it.
            earlier, text = None if introduces(text) else act, prose.text.strip()
            lead = prose.text.index(text)
            start, end = prose.source_span(lead, lead + len(text))
            act = _act(text, earlier, is_found=start < found[1] and end > found[0])
            yield Utterance(start, end, text, act)


def _act(text: str, earlier: Act | None, is_found: bool) -> Act | None:
    """Beside the finding, a sentence has an act only if the scorer's words agree."""
    if text.isascii() and is_shout(text):
        return None
    act = act_of(text)
    if act and (is_found or act == "courtesy" or sounds_chatty(text, share=0)):
        return act
    if earlier == "offer" and not introduces(text):  # it may remark on the offer
        return earlier if is_question(text) or is_sequel(text) or sounds_chatty(text) else None
    if earlier == "handover" and is_aside(text):
        return earlier
    return "courtesy" if is_found and is_exclamation(text) and sounds_chatty(text) else None


def sounds_chatty(text: str, share: float = 0.5) -> bool:
    """Whether its words have more than this share of the score that makes a finding."""
    return word_score(read_sentence(text, 0, len(text))) > -weights(True)[BIAS] * share
