"""What the scorer sees in a paragraph. Training calls this very code."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from llm_residue.formats.fold import Folded
from llm_residue.formats.outline import Place
from llm_residue.formats.sentences import has_address, has_bold, sentences, words
from llm_residue.model.regex import regex

START, END = "^", "$"  # of a sentence
_FEWEST_WORDS = 3  # with its marks. Anything shorter is a label
_FEWEST_BOLD, _CHARACTERS_TO_A_BOLD = 6, 600
_LOCAL_LINK = regex(r"\]\((?!#|http)")


class Sentence(NamedTuple):
    start: int
    end: int
    words: list[str]
    runs: set[str]


class Unit(NamedTuple):
    """One sentence, or two in a row, which are scored together."""

    sentences: tuple[Sentence, ...]
    opens: bool  # its paragraph
    closes: bool

    @property
    def size(self) -> int:
        return sum(len(sentence.runs) for sentence in self.sentences)


def read_sentence(text: str, start: int, end: int) -> Sentence:
    written = text[start:end]
    found = words(Folded(written).text if "&" in written or "\\" in written else written)
    return Sentence(start, end, found, runs(found))


def runs(found: list[str]) -> set[str]:
    """Each run of one to three words, and the first word with the closing mark."""
    if not found:
        return set()
    padded = [START, *found, END]
    pairs = list(map(" ".join, pairwise(padded)))
    triples = map(" ".join, zip(pairs, padded[2:], strict=False))
    mark = closing_mark(found)
    return {*found, *pairs, *triples, *([f"{found[0]} ... {mark}"] if mark else ())}


def closing_mark(found: list[str]) -> str:
    last = next((word for word in reversed(found) if word != "EMOJI"), "")
    return last if last in ("?", ":", "!") else ""


def units(
    text: str,
    start: int,
    end: int,
    cues: list[int] | None = None,
    is_promising: Callable[[Sentence], bool] = bool,
) -> Iterator[Unit]:
    """Those round a paragraph's first and last sentence, or round the sentences with the cues."""
    spans = sentences(text, start, end)
    last = len(spans) - 1
    if cues is None:
        keys = {0, last} if spans else set()
    else:
        starts = [first for first, _ in spans]
        keys = {bisect_right(starts, cue) - 1 for cue in cues} - {-1}
    read = {index: read_sentence(text, *spans[index]) for index in keys}
    windows = set()
    for key in filter(lambda index: is_promising(read[index]), keys):
        for other in range(max(key - 1, 0), min(key + 1, last) + 1):
            read[other] = read.get(other) or read_sentence(text, *spans[other])
            windows |= {(other,), tuple(sorted({key, other}))}
    for window in sorted(windows):
        counts = [len(read[index].words) for index in window]
        if all(counts) and sum(counts) >= _FEWEST_WORDS:
            yield Unit(tuple(read[index] for index in window), window[0] == 0, window[-1] == last)


def share(size: int) -> int:
    """In hundredths, how much each run counts. The more runs a unit has, the less each says."""
    return isqrt(500_000 // (size + 20))


def setting(unit: Unit, place: Place, paragraph: str) -> list[str]:
    """What is known of a unit besides its words."""
    above, below = place.above, place.below
    part = ("inside", "closes", "opens", "fills")[2 * unit.opens + unit.closes]
    facts = [
        f"in {place.kind}",
        f"under {above}",
        f"over {below}",
        f"between {above.split()[-1]} and {below.split()[-1]}",
        f"{len(unit.sentences)} {part} paragraph",
        f"size {unit.size.bit_length()}",
    ]
    if mark := unit.closes and closing_mark(unit.sentences[-1].words):
        facts.append(f"{mark} over {below}")
    if has_bold(paragraph):
        facts.append("has bold")
    if has_address(paragraph):
        facts.append("has link")
    return [f"[{fact}]" for fact in facts]


def has_much_bold(page: str) -> bool:
    """As a chat reply has."""
    return page.count("**") // 2 >= max(_FEWEST_BOLD, len(page) / _CHARACTERS_TO_A_BOLD)


def has_local_links(page: str) -> bool:
    """A chat model knows none of the site's other pages or pictures."""
    return bool(_LOCAL_LINK.search(page))
