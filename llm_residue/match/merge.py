"""Report each piece of residue once, however many forms match it."""

from bisect import bisect_left
from collections.abc import Iterator

from llm_residue.match.hit import Hit


def merged(hits: list[Hit]) -> Iterator[Hit]:
    return _one_per_sentence(_without_overlaps(hits))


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
