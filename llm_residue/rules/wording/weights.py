"""The learned table, which `training/` writes. A score is a sum of its integers."""

import os
from functools import cache
from typing import NamedTuple

PATH = os.path.join(os.path.dirname(__file__), "weights.tsv")

# A unit whose score reaches zero is a finding. These entries are not features.
BIAS = "[always]"
DOUBT = "[doubtful from]"  # the least score of a note
LEAST_FOR_WORDS = "[least for words]"  # no place makes up for words that score less
LEAST_ALONE = "[least when alone]"  # in mid-page with no sign from the page, less is doubtful
# The signs from the rest of the page.
TAGS = "[page has tags]"
LINKS = "[page has local links]"
BOLD = "[page has much bold]"
BREAKS = "[page has breaks]"
COMPANY = "[page has more]"
COMPANY_FROM = "[more from]"  # the least score at which a paragraph is such a sign
FEWEST_BREAKS = 3


class Screens(NamedTuple):
    cues: list[str]  # away from the edges, only a sentence with one of these is scored
    gate: frozenset[bytes]  # at the edges, a paragraph needs one of these words


@cache
def screens() -> Screens:
    cues, gate = _parts()[1:3]
    return Screens(cues.decode().split("\n")[1:], frozenset(gate.split(b"\n")[1:]))


@cache
def weights(is_ascii: bool) -> dict[str, int]:
    """Those for a sentence in ASCII, with all that are not words; or else every one."""
    cells = _parts()[3 if is_ascii else 4].decode().replace("\t", "\n").split("\n")[1:]
    own = dict(zip(cells[1::2], map(int, cells[::2]), strict=True))
    return own if is_ascii else own | weights(True)


@cache
def _parts() -> list[bytes]:
    with open(PATH, "rb") as file:
        return file.read().replace(b"\r", b"").strip().split(b"\n\n")
