"""Run one form's pattern over folded text. Nothing is parsed yet."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
from llm_residue.model.text import Span
from llm_residue.rules.forms.notation import compile_form, group_numbers

_SHORTER_TRIES = 8


class Candidate(NamedTuple):
    """A form's pattern matched here. Offsets are the passage's own."""

    form: Form
    start: int
    end: int
    text: str  # folded
    groups: dict[str, Span]


def matches(form: Form, folded: Folded) -> Iterator[Candidate]:
    """A group named `hit` narrows the match to what is reported; the rest only has to be there."""
    data = folded.phrase_data if form.phrase else folded.data
    byte = char = 0
    is_ascii = len(data) == len(folded.text)
    for match in _whole_words(form, data) if form.phrase else compile_form(form).finditer(data):
        # RE2 counts bytes. Convert from one match to the next, so that the text is decoded once.
        char += match.start() - byte if is_ascii else len(data[byte : match.start()].decode())
        byte = match.start()
        spans = {
            name: [char + len(data[byte:edge].decode()) for edge in span]
            for name, index in group_numbers(form).items()
            if (span := match.span(index))[0] >= 0
        }
        start, end = spans.get("hit", spans[""])
        if start == end:
            continue
        source = {name: folded.source_span(first, last) for name, (first, last) in spans.items()}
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
