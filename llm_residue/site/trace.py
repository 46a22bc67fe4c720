"""Find where a problem in published text was written.

Hosts lose or shift lines, so we search the possible origins for the text itself. Among copies,
the one with the same words round it wins.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from llm_residue.formats.fold import Folded
from llm_residue.formats.markup import SHORT_TAG, TAG
from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.rules.rule import Problem
from llm_residue.site.published import Origin, Published

_REACH = 400
_TWINS = 100
_WORD = regex(r"[^\W_]+")
_PIECE = regex(r"%[0-7][0-9A-F]|(?:%[89A-F][0-9A-F])+|.", re.DOTALL)
_TYPED = dict.fromkeys('"„«»', '["“”]') | {"‘": "'", "…": r"\.\.\.", "–": "--", "—": "---"}
_MAY_BE_RESPELLED = regex(rf"[^\W\d]\W*\s\W*[^\W\d]|[\n<%{''.join(_TYPED)}]")
_GAP = rf"(?:{SHORT_TAG}|[\W_]){{1,80}}?"


class Copy(NamedTuple):
    """A problem's text, where an origin has it too."""

    origin: Origin
    problem: Problem  # in one of the origin's passages
    twins: tuple["Copy", ...] = ()  # lines with the same words, to which nothing else was traced


class _Surroundings(NamedTuple):
    before: tuple[str, ...]
    after: tuple[str, ...]
    line_before: tuple[str, ...]
    line_after: tuple[str, ...]

    @property
    def line(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self.line_before, self.line_after


# From the strongest likeness to the weakest. An empty key says nothing.
_LIKENESSES: tuple[Callable[[_Surroundings], Hashable], ...] = (
    lambda words: words,
    lambda words: any(words.line) and (words.line, words.before[-len(words.line_before) - 2 :]),
    lambda words: any(words.line) and (words.line, words.after[: len(words.line_after) + 2]),
    lambda words: any(words.line) and words.line,
    lambda words: words.before[-8:],
    lambda words: words.after[:8],
    lambda words: words.line_before[-3:],
    lambda words: words.line_after[:3],
    lambda words: words.before[-1:],
    lambda words: words.after[:1],
    lambda words: True,
)


def trace(problems: list[Problem], text: Published) -> Iterator[tuple[Problem, Copy | None]]:
    origins = text.origins() if text.origins else ()
    fold = cache(lambda passage: Folded(passage.text))
    alike: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    for problem in problems:
        alike[problem.rule, problem.text].append(problem)
    for same in alike.values():
        yield from _paired(same, _copies(same[0], origins, fold), text.repeats)


def _paired(
    problems: list[Problem], copies: list[Copy], repeats: bool
) -> Iterator[tuple[Problem, Copy | None]]:
    """With `repeats`, a problem that has no copy of its own is taken to repeat the first."""
    wanted = [_surroundings(problem) for problem in problems]
    offered = [_surroundings(copy.problem) for copy in copies]
    chosen: dict[int, int] = {}
    by_line: dict[Hashable, int] = {}
    for likeness in _LIKENESSES:
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        taken = set(chosen.values())
        for index, words in enumerate(offered):
            if index not in taken and (key := likeness(words)):
                free[key].append(index)
        for index, words in enumerate(wanted):
            if index not in chosen and (queue := free.get(likeness(words))):
                # A file that is included twice gives the same line twice, and no other line.
                twin = by_line.get(words.line, queue[0]) if any(words.line) else queue[0]
                if offered[twin].line == offered[queue[0]].line:
                    chosen[index] = by_line[words.line] = queue.popleft()
    fallback = next(iter(chosen.values()), None) if repeats else None
    spare: dict[Hashable, list[Copy]] = defaultdict(list)
    for index in sorted(set(range(len(copies))) - set(chosen.values())):
        spare[offered[index].line].append(copies[index])
    for index, problem in enumerate(problems):
        found = chosen.get(index, by_line.get(wanted[index].line, fallback))
        if found is None:
            yield problem, None
        else:
            twins = (_moved(problem, twin) for twin in spare[offered[found].line][:_TWINS])
            yield problem, _moved(problem, copies[found])._replace(twins=tuple(twins))


def _moved(problem: Problem, copy: Copy) -> Copy:
    passage, start, end, *_ = copy.problem
    return Copy(copy.origin, problem._replace(passage=passage, start=start, end=end, inner=None))


def _copies(
    problem: Problem, origins: Sequence[Origin], fold: Callable[[Passage], Folded]
) -> list[Copy]:
    search = _searcher(problem)
    copies: dict[tuple[Passage, int], Copy] = {}
    for origin in origins:
        for passage in origin.passages:
            folded = fold(passage)
            for span in search(folded.text):
                start, end = map(folded.source_offset, span)
                found = problem._replace(passage=passage, start=start, end=end)
                copies.setdefault(passage.lifted(start, end)[:2], Copy(origin, found))
    return sorted(copies.values(), key=lambda copy: is_example(copy.problem))


def is_example(problem: Problem) -> bool:
    """The text stands in a page's code or comment. Strings in source code can be published."""
    passage = problem.passage
    return not passage.is_program and passage.document.zone_at(problem.start) in ("code", "hidden")


def _searcher(problem: Problem) -> Callable[[str], Iterator[tuple[int, int]]]:
    text = Folded(problem.text).text
    ends_word = text[-1:].isalnum() and not _WORD.match(problem.passage.text, problem.end)
    # Tokens can come in thousands, all different, and `str.find` is far faster than a pattern.
    pattern = _pattern(text) if _MAY_BE_RESPELLED.search(text) else None

    def search(origin: str) -> Iterator[tuple[int, int]]:
        spans = (
            (m.span() for m in pattern.finditer(origin))
            if pattern
            else _literal_spans(text, origin)
        )
        return (span for span in spans if not (ends_word and _WORD.match(origin, span[1])))

    return search


def _literal_spans(text: str, origin: str) -> Iterator[tuple[int, int]]:
    start = -1
    while (start := origin.find(text, start + 1)) >= 0:
        yield start, start + len(text)


def _pattern(text: str) -> re.Pattern[str]:
    """The text itself or, for a phrase, its words with other markup between them."""
    spellings = [_as_written(text)]
    reading = TAG.sub("", text)
    words = list(_WORD.finditer(reading))
    if len(words) > 1 and any(char.isspace() for char in reading):
        head, tail = reading[: words[0].start()], reading[words[-1].end() :]
        middle = _GAP.join(re.escape(word[0]) for word in words)
        spellings.append(f"{_as_written(head)}{middle}(?:{_as_written(tail)})?")
    return re.compile("|".join(spellings))


def _as_written(text: str) -> str:
    """A pattern that also undoes a host's typography and its percent-encoding of addresses."""
    pieces = []
    for piece in _PIECE.findall(text):
        other = _TYPED.get(piece) or re.escape(unquote(piece))
        pieces.append(other if other == re.escape(piece) else f"(?:{re.escape(piece)}|{other})")
    return "".join(pieces)


def _surroundings(problem: Problem) -> _Surroundings:
    text = problem.passage.text
    before = text[max(0, problem.start - _REACH) : problem.start]
    after = text[problem.end : problem.end + _REACH]
    return _Surroundings(
        _words(before)[-10:],
        _words(after)[:10],
        _words(before.rpartition("\n")[2])[-8:],
        _words(after.partition("\n")[0])[:8],
    )


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(Folded(TAG.sub(" ", text)).text))
