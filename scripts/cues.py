"""Write cues.txt, beside the forms: for each built-in form, literals that every match holds.

Run `python scripts/cues.py` after changing a form's expression, a term or a word list. A form that
has a written `cue` is left out.

`outline` keeps what an expression spells out, and puts a break wherever it cannot tell. A literal
is a stretch of the outline that crosses no break, so every match holds its cue. The estimates only
choose among such cues: a bad estimate costs time, and never a finding.

A pattern's literals are sought in the text as it is. A phrase's are sought in `plain` text, which
is respelled one character at a time, so the outline is respelled in the same way.
"""

import gc
import re
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from itertools import combinations, product, takewhile
from math import fsum, sqrt
from os.path import commonprefix
from pathlib import Path
from typing import Any, TypeAlias

from llm_residue.formats.fold import plain
from llm_residue.model.form import Form
from llm_residue.rules.forms.catalog import FOLDER, catalog
from llm_residue.rules.forms.notation import group_numbers, translate

PATH = Path(FOLDER, "cues.txt")
HEADER = """\
Written by scripts/cues.py. Edit the forms, not this file.
A form runs on a text that matches one of its lines. With an &, the text must match both sides."""

# Each step of an outline is a literal, a break (None), or a fork into several outlines.
Outline: TypeAlias = tuple["str | tuple[Outline, ...] | None", ...]
Literals: TypeAlias = frozenset[str]
Joint: TypeAlias = tuple[Literals, Literals]  # one of the first, and straight after it a second
Choice: TypeAlias = frozenset[Joint]  # a match holds one of these
Cue: TypeAlias = tuple[Choice, ...]  # a match satisfies all of these

# In a literal, these stand for more than one character.
DIGIT, GAP, OPTIONAL_GAP, WORD_START = "0", "\x01", "\x02", "\x03"
CASELESS = 0xF0000  # added to the code of a character that matches in either case
ANY, NO_LETTER = re.compile("(?s)."), re.compile("[^A-Za-z]")
NOTHING = frozenset([""])

WIDEST_CLASS = 16
MOST_LITERALS = 80
LENGTHS = (1, 4, 7, 11)  # how far a literal may reach on each side of a place
PAGE = 2_000  # words
NEEDLESS_RUN = 900  # running a form on every page costs as much as this many bytes of cues
# A rough order of frequency in technical writing, as the bits that each word of a row takes.
COMMON = {
    0: "http https com org io www github",
    4: "the a to of is in and for you it",
    5: """that this with be are as can if or an on by not will use from have all link url here
    readthedocs""",
    7: """image also any more see when which we but they there code file name set new data value
    example function class method module object python import return default""",
    8: """other some same only first following should would could may must need want like make add
    create update provide provided include require request message error test list page path your
    text type user version project document documentation section content config source download
    edit remaining similarly rest shields before ability insert based above below sure
    copy description existing previous original generate complete continue help specify replace
    write let know tell me my do does has was what how so now just one no out run get note options
    support application change changes available because""",
}
WORD_BITS = {word: bits for bits, words in reversed(COMMON.items()) for word in words.split()}


# From an expression to its outline.


def parsed(pattern: str) -> Any:
    """Python's parser reads RE2's syntax too, once a few escapes are respelled."""

    def respelled(escape: re.Match[str]) -> str:
        if escape["code"]:
            return f"\\U{int(escape['code'], 16):08x}"
        return r"\w" if escape["letters"] else r"\Z" if escape[0] == r"\z" else escape[0]

    if unlike := re.search(r"\[:\^?[a-z]+:\]|\{,\d*\}", pattern):
        raise ValueError(f"Python and RE2 read {unlike[0]} differently.")
    escapes = r"\\(?:x\{(?P<code>\w+)\}|(?P<letters>[pP](?:\{\w+\}|\w))|.)"
    pattern = re.sub(r"\(\?P<\w+>", "(?:", re.sub(escapes, respelled, pattern))
    return import_module("re._parser").parse(pattern)


def outline(nodes: Any, spell: Callable[[str], str]) -> Outline:
    steps: list[Any] = []
    for step in (step for kind, value in nodes for step in _steps(str(kind), value, spell)):
        if steps and isinstance(step, str) and isinstance(steps[-1], str):
            steps[-1] = _one_gap(steps[-1] + step)
        elif step or steps[-1:] != [None]:
            steps.append(step)
    return tuple(steps)


def _exact(char: str) -> str:
    return DIGIT if char in "0123456789" else char


def _caseless(char: str) -> str:
    return chr(CASELESS + ord(char.lower())) if char.lower() != char.upper() else _exact(char)


def _plain(char: str) -> str:
    if not char.isascii():
        return _caseless(char)
    return plain(_exact(char).encode()).decode().replace(" ", GAP)


def _one_gap(text: str) -> str:
    gaps = f"[{GAP}{OPTIONAL_GAP}]{{2,}}"
    return re.sub(gaps, lambda run: GAP if GAP in run[0] else OPTIONAL_GAP, text)


def _steps(kind: str, value: Any, spell: Callable[[str], str]) -> Outline:
    def any_of(chars: Iterable[str]) -> Outline:
        return _fork([(spell(char),) for char in chars])

    if kind == "AT":
        return (WORD_START,) if str(value) in ("AT_BOUNDARY", "AT_BEGINNING") else ()
    if kind == "LITERAL":
        return any_of(chr(value))
    if kind == "SUBPATTERN":
        return outline(value[-1], _caseless if value[1] & re.I and spell is _exact else spell)
    if kind == "BRANCH":
        return _fork([outline(nodes, spell) for nodes in value[1]])
    if kind == "IN":
        ways = _fork([outline([member], spell) for member in value])
        return ways if 0 < len(_starts(ways, 1)) <= WIDEST_CLASS else (None,)
    if kind == "RANGE" and value[1] - value[0] < WIDEST_CLASS:
        return any_of(map(chr, range(value[0], value[1] + 1)))
    if kind == "CATEGORY" and str(value) in ("CATEGORY_DIGIT", "CATEGORY_SPACE"):
        return any_of(DIGIT if str(value) == "CATEGORY_DIGIT" else " \t\n\r\f")
    if kind.endswith("REPEAT"):
        least, most, nodes = value
        body = outline(nodes, spell)
        if body in ((GAP,), (OPTIONAL_GAP,)):
            return body if least else (OPTIONAL_GAP,)
        body *= max(least, 1)
        # What comes before meets the first rounds, and what comes after meets the last ones.
        body = (*body, None, *body) if most > max(least, 1) else body
        return body if least else _fork([(), body])
    return (None,)


def _fork(ways: list[Outline]) -> Outline:
    ways = list(dict.fromkeys(ways))
    if any(way and not any(way) for way in ways):
        return (None,)
    flat = [way[0] if len(way) == 1 and isinstance(way[0], tuple) else (way,) for way in ways]
    return ways[0] if len(ways) == 1 else (tuple(dict.fromkeys(sum(flat, ()))),)


@cache
def _backwards(steps: Outline) -> Outline:
    return tuple(
        tuple(map(_backwards, step)) if isinstance(step, tuple) else step and step[::-1]
        for step in reversed(steps)
    )


@cache
def _starts(steps: Outline, length: int, whole_words: bool = False) -> Literals:
    """Every match starts with one of these. Empty if they are too many."""
    if not steps or steps[0] is None or not (length or whole_words):
        return NOTHING
    first, rest = steps[0], steps[1:]
    if isinstance(first, str):
        if cut := (NO_LETTER if whole_words else ANY).search(first, max(length - 1, 0)):
            return frozenset([first[: cut.end()]])
        more = _starts(rest, max(length - len(first), 0), whole_words)
        return frozenset(first + start for start in more)
    starts: set[str] = set()
    for way in first:
        starts |= (more := _starts(way + rest, length, whole_words))
        if not more or len(starts) > MOST_LITERALS:
            return frozenset()
    return frozenset([""] if "" in starts else starts)


# Estimates.


@cache
def _bits(literal: str) -> float:
    """How much a literal says. A mark that repeats counts once."""
    text = re.sub(r"([\W0])\1+", r"\1", "".join(chr(ord(char) % CASELESS) for char in literal))
    return fsum(map(_word_bits, re.findall("[A-Z]?[a-z]+|[A-Z]+|.", text, re.DOTALL)))


@cache
def _word_bits(word: str) -> float:
    if not (word.isascii() and word.isalpha()):
        return _character_bits(word)
    part = min(
        bits for whole, bits in [*WORD_BITS.items(), (word.lower(), 13)] if word.lower() in whole
    )
    bits = WORD_BITS.get(word.lower(), min(2.5 * len(word), part))
    return bits + 2 * word[0].isupper() + 2 * word[1:].isupper()


def _character_bits(char: str) -> float:
    if char.isascii():
        return 0 if char <= " " else 3.5
    if char.isalpha():
        return 3.5 if "а" <= char <= "я" else 4.5 if "ぁ" <= char <= "ヿ" else 6
    return 5 if char in "…—–“”。，！：（）" else 16


@cache
def _odds(literals: Literals) -> float:
    return fsum(2 ** -_bits(literal) for literal in literals)


@cache
def _size(literals: Literals) -> int:
    """The characters, with each shared start counted once."""
    return len({one[: end + 1] for one in literals for end in range(len(one))}) + len(literals)


@cache
def _warm_up(literals: Literals) -> int:
    """RE2 warms up more slowly for each letter that can start a match within a word."""
    letters = {one[0] for one in literals if one[0].isalpha()}
    return sum(40 if letter.isascii() else 5 for letter in letters)


@cache
def _weight(choice: Choice) -> tuple[float, float]:
    """A guess at how often a page holds the choice, and its size."""
    count = fsum(PAGE * _odds(ends) * _odds(starts) for ends, starts in choice)
    parts = (part for joint in choice for part in _anchored(joint))
    return count, sum(15 + _warm_up(lead) + _size(lead) + _size(tail) for lead, tail in parts)


def _cost(cue: Cue) -> float:
    chance, size = 1.0, 0.0
    for place, (count, literals) in enumerate(map(_weight, cue)):
        share = min(count, sqrt(count))
        # Words that belong together come together, so later choices help less than they seem to.
        chance *= min(1, sqrt(share)) if place else share
        size += literals
    return round(NEEDLESS_RUN * chance + size, 6)


# From an outline to its cues.


@cache
def _choices(steps: Outline) -> list[Choice]:
    """The best literals across each place between two steps, and within each fork. Best first."""
    found = []
    for place in range(len(steps) + 1):
        ends = _reaches(_backwards(steps[:place]), whole_words=True)
        pairs = list(product(map(_forwards, ends), starts := _reaches(steps[place:])))
        if _ends_between_words(steps[:place]):
            pairs += ((NOTHING, frozenset(WORD_START + one for one in own)) for own in starts)
        if joints := [frozenset([joint]) for joint in pairs if any(map(_says, joint))]:
            found.append(min(joints, key=_alone))
    for place, step in enumerate(steps):
        mark = (WORD_START,) * _ends_between_words(steps[:place])
        ways = [mark + way for way in step] if isinstance(step, tuple) else []
        if ways and all(map(_choices, ways)):
            found.append(frozenset(joint for way in ways for joint in _choices(way)[0]))
    return sorted(dict.fromkeys(found), key=_alone)


@cache
def _ends_between_words(steps: Outline) -> bool:
    """Whether a letter that comes next must start a word."""
    if not steps or not (last := steps[-1]):
        return False
    if isinstance(last, tuple):
        return all(_ends_between_words(steps[:-1] + way) for way in last)
    if not (last := last.rstrip(OPTIONAL_GAP)):
        return _ends_between_words(steps[:-1])
    return not re.match(r"\w", chr(ord(last[-1]) % CASELESS))


def _alone(choice: Choice) -> float:
    return _cost((choice,))


def _reaches(steps: Outline, whole_words: bool = False) -> list[Literals]:
    reaches = takewhile(bool, (_starts(steps, length, whole_words) for length in LENGTHS))
    return list(dict.fromkeys([NOTHING, *reaches]))


@cache
def _forwards(literals: Literals) -> Literals:
    return frozenset(literal[::-1] for literal in literals)


@cache
def _says(literals: Literals) -> bool:
    return "" not in _openings(literals)


@cache
def _overlap(one: Choice, other: Choice) -> bool:
    """Two choices that spell the same words say no more than one of them does."""

    def pieces(choice: Choice) -> set[str]:
        texts = (text for joint in choice for side in joint for text in side)
        return {text[i : i + 3] for text in texts for i in range(max(1, len(text) - 2)) if text}

    small, large = sorted(map(pieces, (one, other)), key=len)
    return len(small & large) > 0.5 * len(small)


@cache
def cues(steps: Outline, depth: int = 2) -> tuple[Cue, ...]:
    """Every match satisfies one of these."""
    choices = _choices(steps)[:8]
    pairs = (pair for pair in combinations(choices, 2) if not _overlap(*pair))
    cue = min([tuple(choices[:1]), *pairs], key=_cost)
    forks = [(place, step) for place, step in enumerate(steps) if isinstance(step, tuple)]
    if not forks or not depth or _cost(cue) < 60:
        return (cue,)
    place, ways = max(forks, key=lambda fork: len(repr(fork[1])))
    parts = (cues(steps[:place] + way + steps[place + 1 :], depth - 1) for way in ways)
    apart = tuple(dict.fromkeys(sum(parts, ())))
    return apart if not cue or _total_cost(apart) < _cost(cue) else (cue,)


def _total_cost(cues: tuple[Cue, ...]) -> float:
    return round(sum(map(_cost, cues)), 6)


# From cues to the file.


def lines(form: Form) -> list[str]:
    nodes = parsed(translate(form))
    flag = "(?i)" if nodes.state.flags & re.I and not form.phrase else ""
    if not form.phrase:
        steps = outline(nodes, (lambda char: _exact(char.lower())) if flag else _exact)
    else:  # What a phrase reports never starts within a word.
        steps = outline(
            [("LITERAL", ord(WORD_START))] * ("hit" not in group_numbers(form)) + [*nodes], _plain
        )
    if not all(best := cues(steps)):
        raise ValueError(f"{form.name} can match without any literal text.")
    return sorted({" & ".join(_part(choice, flag) for choice in cue) for cue in best})


def _part(choice: Choice, flag: str) -> str:
    return " | ".join(sorted({flag + text for joint in choice for text in _written(joint)}))


def _written(joint: Joint) -> list[str]:
    texts = (_either(lead) + _either(tail) for lead, tail in _anchored(joint))
    return [re.sub(r"^ \+| [+*]$", lambda gap: "[ ]" * ("+" in gap[0]), text) for text in texts]


def _anchored(joint: Joint) -> list[Joint]:
    """The joint, split by its opening marks. RE2 shares a mark among all that open with it."""
    lead, tail = joint if _says(joint[0]) else (joint[1], NOTHING)
    tail = frozenset(one.replace(WORD_START, "") for one in tail)
    return [(group, tail) for group in _by_mark(lead)]


@cache
def _by_mark(lead: Literals) -> list[Literals]:
    groups: dict[str, set[str]] = {}
    for one in _openings(lead):
        groups.setdefault(one[0] if one[0] <= "~" and not one[0].isalpha() else "", set()).add(one)
    return list(map(frozenset, groups.values()))


@cache
def _openings(literals: Literals) -> Literals:
    """RE2's word boundary only stands for the start of a word before an ASCII letter."""
    idle = f"^(?:{WORD_START}(?![A-Za-z])|{OPTIONAL_GAP})+|(?<!^){WORD_START}"
    return frozenset(re.sub(idle, "", _one_gap(literal)) for literal in literals)


@cache
def _either(literals: Literals) -> str:
    """An expression for any one of the literals, in which each shared start is written once."""
    tails: dict[str, set[str]] = {}
    for literal in sorted(literals - {""}):
        tails.setdefault(literal[0], set()).add(literal)
    ways = []
    for group in tails.values():
        shared = commonprefix(list(group))  # noqa: RUF071, these are not paths
        ways.append(expression(shared) + _either(frozenset(one[len(shared) :] for one in group)))
    if "" in literals:
        return f"(?:{'|'.join(ways)})?" if ways else ""
    return ways[0] if len(ways) == 1 else f"(?:{'|'.join(ways)})"


def expression(literal: str) -> str:
    """A literal in RE2's syntax."""
    meanings = {DIGIT: r"\d", GAP: " +", OPTIONAL_GAP: " *", WORD_START: r"\b", " ": "[ ]"}

    def spelled(piece: re.Match[str]) -> str:
        if piece["caseless"]:
            return f"(?i:{''.join(chr(ord(char) - CASELESS) for char in piece[0])})"
        char = piece[0]
        if not char.isprintable():
            return meanings.get(char, f"\\x{{{ord(char):X}}}")
        return meanings.get(char, f"\\{char}" if char in "\\.+*?()[]{}|^$&" else char)

    return re.sub(
        r"(?P<caseless>[\U000f0000-\U000fffff]+)|.", spelled, _one_gap(literal), flags=re.S
    )


def text() -> str:
    entries = ("\n".join([form.name, *lines(form)]) for form in catalog().forms if not form.cue)
    return "\n\n".join([HEADER, *entries]) + "\n"


if __name__ == "__main__":
    gc.disable()  # the caches are large, and nothing in them is garbage
    PATH.write_text(text(), "utf-8", newline="\n")
