"""Say which words and which place decided."""

from llm_residue.formats.outline import Place
from llm_residue.formats.sentences import DENSE_FROM, word_spans, words
from llm_residue.model.text import Span
from llm_residue.rules.wording.features import END, START, Sentence
from llm_residue.rules.wording.scorer import Verdict
from llm_residue.rules.wording.weights import weights

_WINDOW = 5  # words, or twice as many characters of a script without spaces
_UNSPOKEN = ("LINK", "CODE", "QUOTE")  # their text has no weight, and an address can hold a secret


def telling_words(text: str, sentence: Sentence) -> Span:
    """The few words in a row that carry most of the sentence's weight."""
    spans = list(word_spans(text[sentence.start : sentence.end]))
    found = sentence.words
    if len(spans) != len(found):  # entities were decoded, so read the words as they are written
        found = words(text[sentence.start : sentence.end])
    padded = [START, *found, END]
    table = weights("".join(found).isascii())
    carried = [0] * len(padded)
    for first in range(len(padded)):
        for stop in range(first + 1, min(first + 3, len(padded)) + 1):
            weight = table.get(" ".join(padded[first:stop]), 0)
            inside = [i for i in range(first, stop) if 0 < i <= len(found)]
            for index in inside:
                carried[index] += weight // len(inside)
    width = _WINDOW * (2 if any(word >= DENSE_FROM for word in found) else 1)
    windows = [
        (first, stop)
        for first in range(len(found))
        for stop in range(first + 1, min(first + width, len(found)) + 1)
        if found[first][0].isalpha()
        and found[first] != "EMOJI"
        and not any(word in _UNSPOKEN for word in found[first:stop])
    ]
    if not windows:
        return sentence.start, sentence.start
    first, stop = max(windows, key=lambda window: sum(carried[window[0] + 1 : window[1] + 1]))
    return sentence.start + spans[first][0], sentence.start + spans[stop - 1][1]


def grounds(verdict: Verdict) -> str:
    """Completes a sentence that has named the words."""
    signs = [
        *(["more such wording"] if verdict.has_company else ()),
        *(["breaks between its sections"] if verdict.has_breaks else ()),
        *(["much bold text"] if verdict.has_bold else ()),
    ]
    where = _where(verdict.suspect.place)
    return f"{where}, on a page with {' and '.join(signs)}" if signs else where


def _where(place: Place) -> str:
    if place.below.endswith("end"):
        return "at the end of the page"
    if place.above.endswith("start"):
        return "at the start of the page"
    if place.above.endswith("rule"):
        return "after a thematic break"
    return "before a thematic break" if "rule" in place.below else "in mid-page"
