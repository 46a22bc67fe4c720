"""Choose the few words that lead the scorer to most residue and to little else."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from llm_residue.formats.sentences import sentences
from llm_residue.rules.wording.features import read_sentence
from llm_residue.rules.wording.scorer import gate_words, needs_gate
from training.corpus import Paragraph

_LITERAL = re.compile(r"[^\W\d_A-Z](?:[^\W\d_A-Z]|[ ',!])+")  # none of the scorer's own names
MOST_CUES = 360


def choose_cues(residue: list[Paragraph], clean: list[Paragraph], leaning: set[str]) -> list[str]:
    """`leaning` has the runs of words that speak for residue."""
    usable = {run for run in leaning if _LITERAL.fullmatch(run) and _is_distinct(run)}

    def runs_in(paragraph: Paragraph) -> set[str]:
        spans = sentences(paragraph.text, 0, len(paragraph.text))
        return set().union(*(read_sentence(paragraph.text, *s).runs & usable for s in spans))

    return _cover(residue, clean, runs_in, MOST_CUES, free_hits=10, least_gain=0.15)


def choose_gate(residue: list[Paragraph], clean: list[Paragraph], leaning: set[str]) -> list[str]:
    def words_in(paragraph: Paragraph) -> set[str]:
        return {word.decode() for word in gate_words(paragraph.text)} & leaning

    residue, clean = ([one for one in some if needs_gate(one.text)] for some in (residue, clean))
    return _cover(residue, clean, words_in, 2000, free_hits=20, least_gain=0.015)


def _is_distinct(run: str) -> bool:
    """A short word is common in its language, however seldom our clean text has it."""
    return len(run.encode()) >= 7 or (run.isascii() and " " in run)


def _cover(
    residue: list[Paragraph],
    clean: list[Paragraph],
    keys_in: Callable[[Paragraph], Iterable[str]],
    most: int,
    free_hits: int,
    least_gain: float,
) -> list[str]:
    """Again and again, the key that finds most new residue for the clean text that it lets in."""
    costs = Counter(key for paragraph in clean for key in keys_in(paragraph))
    finds: dict[str, set[int]] = defaultdict(set)
    for index, paragraph in enumerate(residue):
        for key in keys_in(paragraph):
            finds[key].add(index)
    worth = [5 if paragraph.source == "pinned" else 1 for paragraph in residue]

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
            worth[index] = 0
    return sorted(chosen)
