"""Report each piece of residue once, however many forms match it."""

from bisect import bisect_left
from collections.abc import Iterator

from llm_residue.rules.forms.match import Match


def merged(hits: list[Match]) -> Iterator[Match]:
    return _one_per_sentence(_without_overlaps(hits))


def _without_overlaps(hits: list[Match]) -> list[Match]:
    """Hits come in the order of their forms, so the more exact form keeps the place."""
    kept: dict[str, list[Match]] = {}
    for match in hits:
        others = kept.setdefault(match.form.rule, [])
        index = bisect_left(others, match.end, key=lambda other: other.start)
        if not index or others[index - 1].end <= match.start:
            others.insert(index, match)
    return [match for others in kept.values() for match in others]


def _one_per_sentence(hits: list[Match]) -> Iterator[Match]:
    """A chat sentence is deleted whole, however many phrases it holds."""
    sentences = set()
    for match in hits:
        if match.form.rule != "chat-phrase":
            yield match
        elif match.sentence not in sentences:
            sentences.add(match.sentence)
            yield match
