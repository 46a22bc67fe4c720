"""Score the paragraphs of a passage that are worth it, from raw text. Nothing is parsed yet."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import repeat
from typing import Any, NamedTuple

import re2

from llm_residue.formats.fold import Folded
from llm_residue.formats.outline import Outline, Piece, Place
from llm_residue.formats.sentences import DENSE_FROM, EMOJI_FROM, other_spellings
from llm_residue.rules.forms.notation import options
from llm_residue.rules.wording import weights as table
from llm_residue.rules.wording.features import (
    Sentence,
    Unit,
    has_local_links,
    has_much_bold,
    setting,
    share,
    units,
)
from llm_residue.rules.wording.weights import screens, weights

_SPLITS_WORDS = bytes(c if chr(c).isalpha() or c > 127 else 32 for c in range(256))
# In UTF-8, the bytes that start no letter outside ASCII. Dashes, quotes and emoji are among them.
_NO_FOREIGN_LETTER = bytes([*range(0xC3), 0xE2, *range(0xEE, 0x100)])


class Suspect(NamedTuple):
    unit: Unit
    piece: Piece
    place: Place
    score: int  # before the signs from the page


class Verdict(NamedTuple):
    suspect: Suspect
    score: int  # below zero, it is only doubtful
    has_company: bool
    has_breaks: bool
    has_bold: bool


class Screening:
    """A passage's suspects: the units whose words speak for residue."""

    def __init__(self, folded: Folded, outline: Outline, is_thorough: bool) -> None:
        self.outline = outline
        self.cues = list(cue_offsets(folded))
        self.suspects = list(_suspects(outline, self.cues))
        self._is_thorough = is_thorough

    def passing(self, suspects: list[Suspect], others: Collection[int] = ()) -> list[Verdict]:
        """With the signs from the page. `others` has the offsets of its other findings."""
        if not suspects:
            return []
        weight = weights(True)
        least = weight[table.DOUBT] if self._is_thorough else 0
        high = (one for one in suspects if one.score >= weight[table.COMPANY_FROM])
        # By text, as a paragraph's own copies say nothing new of it.
        text = self.outline.text
        at_edges = {text[one.piece.start : one.piece.end] for one in high if one.place.is_edge}
        company = sorted(others)
        has_breaks = self.outline.break_count >= table.FEWEST_BREAKS
        has_bold = has_much_bold(text)
        verdicts = []
        for suspect in suspects:
            start, end, _ = suspect.piece
            has_company = bool(company) and (company[0] < start or company[-1] >= end)
            has_company |= any(other != text[start:end] for other in at_edges)
            score = suspect.score + has_breaks * weight[table.BREAKS]
            score += has_company * weight[table.COMPANY] + has_bold * weight[table.BOLD]
            score += self._against if score >= least else 0
            is_alone = not (suspect.place.is_edge or has_company or has_breaks or has_bold)
            if is_alone and suspect.piece.kind != "comment" and score < weight[table.LEAST_ALONE]:
                score = min(score, -1)
            if score >= least:
                verdicts.append(Verdict(suspect, score, has_company, has_breaks, has_bold))
        return verdicts

    @cached_property
    def _against(self) -> int:
        """The signs that only count against residue. Each takes a search of the whole page."""
        weight, has_links = weights(True), has_local_links(self.outline.text)
        return self.outline.has_tags * weight[table.TAGS] + has_links * weight[table.LINKS]


def word_score(sentence: Sentence) -> int:
    return sum(map(weights("".join(sentence.words).isascii()).get, sentence.runs, repeat(0)))


def gate_words(paragraph: str) -> list[bytes]:
    """A rough reading, many times faster than the scorer's."""
    return paragraph.lower().encode(errors="replace").translate(_SPLITS_WORDS).split()


def needs_gate(paragraph: str) -> bool:
    """Not if it asks or exclaims, or has emoji or a script whose words the gate cannot tell."""
    is_spaced = paragraph.isascii() or max(paragraph) < EMOJI_FROM
    return is_spaced and "?" not in paragraph and "! " not in f"{paragraph} "


def _cue_pattern(cue: str, is_foreign: bool) -> str:
    """A run of words, as it stands in the screen's plain text."""
    pattern = ""
    last = ""
    for word in cue.split():
        is_spaced = last[-1:].isalpha() and word[0].isalpha() and max(last, word) < DENSE_FROM
        pattern += (" +" if is_spaced else " *" if last else "") + word
        last = word
    start, end = (r"\b" if edge.isascii() and edge.isalpha() else "" for edge in (cue[0], cue[-1]))
    if not is_foreign:
        return start + pattern + end
    # That text is in lower case only where it is ASCII, and a capital mostly opens a sentence.
    capital = cue[0].upper() * (not cue[0].isascii())
    rest = re.sub("[,!е]", lambda char: f"[{char[0]}{other_spellings(char[0])}]", pattern[1:]) + end
    openers = dict.fromkeys([start + cue[0], *capital, *other_spellings(cue[0])])
    return "|".join(opener + rest for opener in openers)


def _suspects(outline: Outline, cues: list[int]) -> Iterator[Suspect]:
    text = outline.text
    for piece, found in _units(text, outline, cues):
        weight, place = weights(True), None
        for unit in found:
            score = sum(map(word_score, unit.sentences)) * share(unit.size) // 100
            if score >= weight[table.LEAST_FOR_WORDS]:
                place = place or outline.place(piece)
                facts = [table.BIAS, *setting(unit, place, text[piece.start : piece.end])]
                yield Suspect(unit, piece, place, score + sum(map(weight.get, facts, repeat(0))))


def _is_promising(sentence: Sentence) -> bool:
    """Its neighbours are read only if it goes half of the way by itself."""
    score = word_score(sentence) * share(len(sentence.runs)) // 100
    return 2 * score >= weights(True)[table.LEAST_FOR_WORDS]


def _units(text: str, outline: Outline, cues: list[int]) -> Iterator[tuple[Piece, Iterator[Unit]]]:
    for piece in sorted(outline.edges()):
        paragraph = text[piece.start : piece.end]
        if not needs_gate(paragraph) or not screens().gate.isdisjoint(gate_words(paragraph)):
            yield piece, units(text, piece.start, piece.end, None, _is_promising)
    cued: dict[Piece, list[int]] = defaultdict(list)
    last = None
    for offset in cues:
        if last := last if last and offset < last.end else outline.at(offset):
            cued[last].append(offset)
    yield from (
        (piece, units(text, piece.start, piece.end, at, _is_promising))
        for piece, at in cued.items()
    )


def cue_offsets(folded: Folded) -> Iterator[int]:
    data = folded.word_data
    byte = char = 0
    is_foreign = not data.isascii() and bool(data.translate(None, _NO_FOREIGN_LETTER))
    for found in _cues(is_foreign).finditer(data):
        # RE2 counts bytes. Convert from one match to the next, so that the text is decoded once.
        char += len(data[byte : found.start()].decode())
        byte = found.start()
        yield folded.source_offset(char)


@cache
def _cues(is_foreign: bool) -> Any:
    cues = (cue for cue in screens().cues if is_foreign or cue.isascii())
    return re2.compile("|".join(_cue_pattern(cue, is_foreign) for cue in cues).encode(), options())
