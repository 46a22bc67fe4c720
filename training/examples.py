"""Our own examples, in `examples/`, each put in a place where real wording of its kind stands."""

import random
import re
from collections.abc import Iterator
from string import ascii_lowercase

from llm_residue.formats.outline import MID_PAGE, Place
from training.corpus import FOLDER, Paragraph

PLAIN_SHARE = 0.3
FILLER = "qq"  # starts each of the made-up words that stand for a topic, and get no weight
OPENS = {"opener", "hand-over", "refers-to-asker", "narration", "apology", "disclaimer"}
CLOSES = {"closing-offer", "follow-up-question"}

_CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_TOPIC = "<topic>"
_KINDS = ("text",) * 6 + ("item", "quote")
# Real residue mostly stands beside a break. These places keep the words from leaning on that.
_PLAIN_OPENING = [
    Place("text", above, below)
    for above in ("start", "title start", "heading start", "text")
    for below in ("end", "text end", "text", "item end", "heading", "title", "table")
]
_PLAIN_CLOSING = [
    Place("text", above, below)
    for above in ("text start", "heading start", "text", "item")
    for below in ("end", "end", "item end", "text")
]
_LAST = Place("text", "text start", "end")
_PINNED = {
    "anywhere": [MID_PAGE, _LAST],
    "first": [Place("text", "start", "heading"), Place("text", "start", "title")],
    "last": [_LAST],
    "to-readers": [MID_PAGE, _LAST, Place("text", "start", "end")],
}


def examples(real: list[Paragraph]) -> Iterator[Paragraph]:
    opening, closing = (
        [one.place for one in real if one.label and one.label.kind in kinds]
        for kinds in (OPENS, CLOSES)
    )
    for path in sorted((FOLDER / "examples").glob("*.txt")):
        kind = ""
        for line in filter(None, path.read_text("utf-8").splitlines()):
            if re.fullmatch(r"\[[a-z-]+\]", line):
                kind = line[1:-1]
                continue
            seeded = random.Random(line)
            for text in _variants(line, seeded, is_dense=path.stem in ("zh", "ja", "ko")):
                is_opening = kind in {*OPENS, "first", "to-readers-start"}
                real_place = seeded.choice(opening if is_opening else closing)
                plain_place = seeded.choice(_PLAIN_OPENING if is_opening else _PLAIN_CLOSING)
                plain_place = plain_place._replace(kind=seeded.choice(_KINDS))
                places = [plain_place if seeded.random() < PLAIN_SHARE else real_place]
                is_residue = not kind.startswith("to-readers")
                source = "pinned" if kind in _PINNED else "example"
                for place in _PINNED.get(kind, places):
                    yield Paragraph(text, place, "", source, is_residue, kind)


def _variants(line: str, seeded: random.Random, is_dense: bool) -> Iterator[str]:
    """A line with choices is drawn often enough for most of them to come up."""

    def topic(_: re.Match[str]) -> str:
        letters = ascii_lowercase[: seeded.randint(2, 16 if is_dense else 9)]
        return " " + " ".join(FILLER + letter for letter in letters) + " "

    widest = max((choice.count("|") + 1 for choice in _CHOICE.findall(line)), default=1)
    for _ in range(2 * widest - 1):
        chosen = _CHOICE.sub(lambda choice: seeded.choice(choice[1].split("|")), line)
        yield re.sub(_TOPIC, topic, chosen).strip()
