"""What a sentence of a chat does. One that does none of these things may carry content."""

import re
from functools import cache
from pathlib import Path
from typing import Literal

import rtoml

from llm_residue.formats.sentences import EMOJI_RANGES
from llm_residue.model.regex import regex

Act = Literal["offer", "handover", "courtesy"]

_UNSPACED = ("zh", "ja", "ko")  # Korean glues its endings on
_LONGEST_COURTESY = 50  # characters
_LONGEST = 320  # a longer sentence says more than its act
_BEFORE_WORDS = regex(r"^[\W_]+")
_AFTER_WORDS = regex(r"[\W_]+$")
_CLAUSE_END = regex(rf"(?:[,，、!！。—–{EMOJI_RANGES}]|\.(?= )| -+ )[^\w`\"'“«(\[$]*")
_EXCLAMATION = regex(
    rf"¡?(?:[^\W\d_\u3040-\uffff]|[ ,'’]){{,40}}[!{EMOJI_RANGES}]\W*|[^\W\d_]{{,10}}！\W*"
)
_INTRODUCES = regex(r"[:：👇]\W*$")
_ONLY_EMOJI = regex(rf"[{EMOJI_RANGES}\ufe0f\u200d\s]+")
_ASKS = regex(r"[?？؟]\W*$")
# Before an offer: the step in "Open it and tell me", or a sentence that a small letter follows.
_OWN_PART = regex(r"[^\W\d]{2}(?<!etc)(?<!vs)\. |\band $")
# After a colon or in a long aside, a hand-over goes on to the matter itself.
_GOES_ON = regex(r"(?:: |：|; |；|\bbecause\b).{25}|\([^()]{45}")


def act_of(sentence: str) -> Act | None:
    """`sentence` is prose, without markup."""
    cut = courtesy_end(sentence)
    rest = _plain(sentence[cut:])
    if not rest:  # marks alone, such as those that open a formula, are no courtesy
        return "courtesy" if cut or _ONLY_EMOJI.fullmatch(sentence) else None
    if len(rest) > _LONGEST:
        return None
    offer = _wording("offer").search(rest) or (is_question(rest) and _wording("wish").search(rest))
    if offer:
        return None if _OWN_PART.search(rest, 0, offer.start()) else "offer"
    return "handover" if _wording("handover").search(rest) and not _GOES_ON.search(rest) else None


def courtesy_end(sentence: str) -> int:
    """Where the sentence goes on, after clauses such as "Sure," and "Good question —"."""
    done = 0
    for end in (*(found.end() for found in _CLAUSE_END.finditer(sentence)), len(sentence)):
        clause = _AFTER_WORDS.sub("", _plain(sentence[done:end]))
        if clause and (len(clause) > _LONGEST_COURTESY or not _wording("courtesy").search(clause)):
            break
        done = end
    return done if _plain(sentence[:done]) else 0


def introduces(sentence: str) -> bool:
    return bool(_INTRODUCES.search(sentence))


def is_question(sentence: str) -> bool:
    return bool(_ASKS.search(sentence))


def is_exclamation(sentence: str) -> bool:
    """A few plain words and a flourish, which have no room for content in any language."""
    return bool(_EXCLAMATION.fullmatch(sentence)) and len(sentence.split()) <= 4


def is_shout(sentence: str) -> bool:
    """People write a cheer in capitals, and models do not."""
    return sum(map(str.isupper, sentence)) > max(sum(map(str.islower, sentence)), 6)


def is_sequel(sentence: str) -> bool:
    """Whether it would be left hanging without the sentence before it."""
    return bool(_wording("sequel").search(_plain(sentence)))


def is_aside(sentence: str) -> bool:
    """Whether it only says more about a hand-over."""
    return len(sentence) <= _LONGEST and bool(_wording("aside").search(_plain(sentence)))


def is_alternative(sentence: str) -> bool:
    return bool(_wording("alternative").search(_plain(sentence)))


def heads_offer(heading: str) -> bool:
    return bool(_wording("next").search(_plain(heading)))


def offers_outright(sentence: str) -> bool:
    """A question about a wish may also be a character's, or one that the page goes on to answer."""
    return bool(_wording("offer").search(_plain(sentence[courtesy_end(sentence) :])))


def speaks_of_reply(sentence: str) -> bool:
    return bool(_wording("reply").search(_plain(sentence)))


def _plain(text: str) -> str:
    return _BEFORE_WORDS.sub("", " ".join(text.replace("’", "'").lower().split()))


@cache
def _wording(name: str) -> re.Pattern[str]:
    languages = _acts()[name]
    spaced = "|".join(e for key in languages if key not in _UNSPACED for e in languages[key])
    unspaced = "|".join(e for key in _UNSPACED for e in languages[key])
    return re.compile(rf"\b(?:{spaced})(?!(?<=\w)\w)|{unspaced}")


@cache
def _acts() -> dict[str, dict[str, list[str]]]:
    return rtoml.load(Path(__file__).with_name("acts.toml"))
