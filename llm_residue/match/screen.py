"""One pass over the text says which forms can be in it. Most files end here, unparsed."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

import re2

from llm_residue.match.fold import Folded
from llm_residue.match.forms import Form, catalog
from llm_residue.match.notation import compile_form, group_numbers, options, translate

_SHORTER_TRIES = 8


class Candidate(NamedTuple):
    """A form's pattern matched here. Offsets are the passage's own."""

    form: Form
    start: int
    end: int
    text: str  # folded
    groups: dict[str, tuple[int, int]]


class Screen:
    """RE2 builds its automaton as it reads, at a cost that grows steeply with the number of cues.

    So the cues are searched in a few groups, which starts many times faster than one would.
    """

    def __init__(self, forms: tuple[Form, ...]) -> None:
        self.forms = forms
        groups: dict[tuple[bool, ...], dict[str, list[int]]] = {}
        for index, form in enumerate(forms):
            cue = translate(form, cue=True)
            key = (True, form.rule == "chat-phrase", cue.isascii()) if form.phrase else (False,)
            groups.setdefault(key, {}).setdefault(cue, []).append(index)
        self._groups = [
            (key[0], _search_set(cues), list(cues.values())) for key, cues in groups.items()
        ]

    def cued_forms(self, folded: Folded) -> list[Form]:
        cued: list[int] = []
        for are_phrases, cues, forms in self._groups:
            for cue in cues.Match(folded.phrase_data if are_phrases else folded.data) or ():
                cued += forms[cue]
        return [self.forms[index] for index in sorted(cued)]


def _search_set(patterns: Iterable[str]) -> Any:
    cues = re2.Set.SearchSet(options())
    for pattern in patterns:
        cues.Add(pattern)
    cues.Compile()
    return cues


@cache
def screen_for(user_forms: tuple[Form, ...]) -> Screen:
    return Screen(user_forms + catalog().forms)


def matches(form: Form, folded: Folded, offset: int = 0) -> Iterator[Candidate]:
    """A group named `hit` narrows the match to what is reported; the rest only has to be there."""
    data = folded.phrase_data if form.phrase else folded.data
    byte = char = 0
    for match in _whole_words(form, data) if form.phrase else compile_form(form).finditer(data):
        # RE2 counts bytes. Convert from one match to the next, so that the text is decoded once.
        char += len(data[byte : match.start()].decode())
        byte = match.start()
        spans = {
            name: [char + len(data[byte:edge].decode()) for edge in span]
            for name, index in group_numbers(form).items()
            if (span := match.span(index))[0] >= 0
        }
        start, end = spans.get("hit", spans[""])
        if start == end:
            continue
        source = {
            name: (offset + folded.source_offset(first), offset + folded.source_offset(last))
            for name, (first, last) in spans.items()
        }
        whole = source.pop("")
        yield Candidate(form, *source.pop("hit", whole), folded.text[start:end], source)


def _whole_words(form: Form, data: bytes) -> Iterator[Any]:
    """RE2's own word boundary knows only ASCII, and takes `_emphasis_` for part of the word."""
    regex = compile_form(form)
    reported = group_numbers(form).get("hit", 0)
    for match in regex.finditer(data):
        for _ in range(_SHORTER_TRIES):
            start, end = match.span(reported)
            if _splits_word(data, start):
                break
            if not _splits_word(data, end):
                yield match
                break
            # The longest match ran into the next word, and a shorter one may not.
            if not (match := regex.match(data, match.start(), end - 1)):
                break


def _splits_word(data: bytes, edge: int) -> bool:
    before = data[max(edge - 4, 0) : max(edge, 0)].decode(errors="ignore")[-1:]
    after = data[edge : edge + 4].decode(errors="ignore")[:1]
    return _is_word_letter(before) and _is_word_letter(after)


def _is_word_letter(char: str) -> bool:
    # Scripts without letter case mostly have no spaces between words either.
    return char.isdigit() or char.lower() != char.upper()
