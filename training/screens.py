"""Choose the few words that lead the scorer to most residue and to little else."""

import heapq
import re
from collections import Counter, defaultdict

from llm_residue.formats.sentences import sentences
from llm_residue.rules.wording.features import read_sentence
from llm_residue.rules.wording.scorer import gate_words, needs_gate
from training.corpus import Paragraph

_LITERAL = re.compile(r"[^\W\d_A-Z](?:[^\W\d_A-Z]|[ ',!])+")  # none of the scorer's own names
MOST_CUES = 360
# Residue that a key has found keeps this share of its worth, so common wording gets a second key.
STILL_WORTH = 0.25


def choose_cues(residue: list[Paragraph], clean: list[Paragraph], leaning: set[str]) -> list[str]:
    """`leaning` has the runs of words that speak for residue."""
    usable = {run for run in leaning if _LITERAL.fullmatch(run) and _is_distinct(run)}

    costs = Counter(run for one in clean for run in _runs(one) & usable)
    keys = [_runs(one) & usable for one in residue]
    return _cover(residue, keys, costs, MOST_CUES, free_hits=8, least_gain=0.15, pinned=5)


def choose_gate(residue: list[Paragraph], clean: list[Paragraph], leaning: set[str]) -> list[str]:
    """A paragraph's keys are the words of its leaning runs."""
    residue, clean = ([one for one in some if needs_gate(one.text)] for some in (residue, clean))
    costs = Counter(word for one in clean if one.place.is_edge for word in _words(one.text))
    keys = [_words(" ".join(_runs(one) & leaning)) & _words(one.text) for one in residue]
    return _cover(residue, keys, costs, 2000, free_hits=5, least_gain=0.12, pinned=35)


def _runs(paragraph: Paragraph) -> set[str]:
    spans = sentences(paragraph.text, 0, len(paragraph.text))
    return set().union(*(read_sentence(paragraph.text, *span).runs for span in spans))


def _words(text: str) -> set[str]:
    return {word.decode() for word in gate_words(text)}


def _is_distinct(run: str) -> bool:
    """A short word is common in its language, however seldom our clean text has it."""
    return len(run.encode()) >= 7 or (run.isascii() and " " in run)


def _cover(
    residue: list[Paragraph],
    keys: list[set[str]],
    costs: Counter[str],
    most: int,
    free_hits: int,
    least_gain: float,
    pinned: float,  # the worth of an example that must be found
) -> list[str]:
    """Again and again, the key that finds most new residue for the clean text that it lets in."""
    finds: dict[str, set[int]] = defaultdict(set)
    for index, own in enumerate(keys):
        for key in own:
            finds[key].add(index)
    worth = [pinned if paragraph.source == "pinned" else 1.0 for paragraph in residue]

    def loss(key: str) -> float:
        return -sum(worth[index] for index in finds[key]) / (costs[key] + free_hits)

    queue = sorted((loss(key), key) for key in finds)
    chosen: list[str] = []
    while queue and len(chosen) < most and -queue[0][0] >= least_gain:
        earlier, key = heapq.heappop(queue)
        if loss(key) > earlier:  # other keys have found some of its residue since
            heapq.heappush(queue, (loss(key), key))
            continue
        chosen.append(key)
        for index in finds[key]:
            worth[index] = min(worth[index], 1) * STILL_WORTH
    return sorted(chosen)
