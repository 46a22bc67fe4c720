"""`hedged-name`: a name with words beside it that admit it is a guess."""

import re
from collections.abc import Iterator

from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import Problem, quote
from llm_residue.model.settings import Settings
from llm_residue.rules.forms.catalog import Form
from llm_residue.rules.names.code import span_at
from llm_residue.rules.table import RULES
from llm_residue.run.check import form_problems

RULE = "hedged-name"
REACH = 80

_AFTER_NAME = (
    "or (?:(?:the|an|its|their|some|your) )?equivalent",
    "or (?:(?:a|some|something) )?similar(?:ly named)?",
    "or something (?:like (?:that|it|this)|along (?:those|these) lines|equivalent)",
    "or whatever (?:it(?:'s| is)|(?:the|that|your)(?: \\w+){1,2} is) (?:called|named)",
    "or whatever the equivalent",
    "(?:the )?(?:exact )?name (?:may|might) (?:vary|differ|be different)",
    "if I (?:recall|remember)(?: (?:correctly|rightly|right))?",
)
_BEFORE_NAME = (
    "(?:probably|likely|possibly|presumably|perhaps|maybe|(?:may|might) be) (?:called|named)",
    "(?:called|named) something like",
    "I (?:think|believe|guess) (?:it|that|the \\w+)(?:'s| is) (?:called|named)",
)
_FOLLOWING, _LEADING = (
    (Form(RULE, RULE, phrase="|".join(phrases), unless=("quoted",)),)
    for phrases in (_AFTER_NAME, _BEFORE_NAME)
)

# What may stand between the name and the hedge: a link's tail, emphasis and one noun.
_NOUN = r"hook|function|method|class|option|flag|setting|prop(?:erty)?|component|parameter|field"
_GAP_BEFORE = re.compile(rf"(?:\]\([^()\s]*\))?[*_]*(?:\s+(?:{_NOUN}))?[\s>,;(*_—–-]*\Z")
_GAP_AFTER = re.compile(r"[\s>*_\[]*")
# "`-v` or the equivalent option `--verbose`" names both, so it guesses at neither.
_ALTERNATIVE = re.compile(
    r"[*_]*(?:[\s>]+(?!(?:to|in|on|for|of|from|with|and|if)\b)[\w-]+){0,2}?"
    r"[\s>:,*\[]+(?=[`<])"
)
_NAME = re.compile(r"\s*(?:[-@$.]*[^\W\d][\w./:-]*(?:\(.*\))?|<\w.*>)\s*", re.DOTALL)
_BARE_NAME = (
    r"(?<![\w.])(?:\w+\.)*"
    r"(?:[a-z]{2,}(?:[A-Z][a-z0-9]+)+|[a-z0-9]+(?:_[a-z0-9]+)+|\w+(?=\(\)))(?:\(\))?"
)
_BARE_BEFORE, _BARE_AFTER = re.compile(rf"{_BARE_NAME}\Z"), re.compile(_BARE_NAME)


def check(source: Source, settings: Settings) -> list[Problem]:
    return [*_hedged_after(source, settings), *_hedged_before(source, settings)]


def _hedged_after(source: Source, settings: Settings) -> Iterator[Problem]:
    for hedge in form_problems(source, settings, ["hedged-name"], forms=_FOLLOWING):
        passage, text = hedge.passage, hedge.passage.text
        block = passage.document.block_at(hedge.start)
        first = max(block.start, hedge.start - REACH)
        gap = _GAP_BEFORE.search(text, first, hedge.start)
        if not gap or gap.start() == first:
            continue
        alternative = _ALTERNATIVE.match(text, hedge.end, block.end)
        if alternative and span_at(passage.document, alternative.end()):
            continue
        if name := _name(passage, gap.start() - 1, _BARE_BEFORE.search(text, first, gap.start())):
            yield _problem(hedge, *name)


def _hedged_before(source: Source, settings: Settings) -> Iterator[Problem]:
    for hedge in form_problems(source, settings, ["hedged-name"], forms=_LEADING):
        passage, text = hedge.passage, hedge.passage.text
        last = passage.document.block_at(hedge.start).end
        gap = _GAP_AFTER.match(text, hedge.end, last)
        if not gap or gap.end() == last:
            continue
        if name := _name(passage, gap.end(), _BARE_AFTER.match(text, gap.end(), last)):
            yield _problem(hedge, *name)


def _name(passage: Passage, offset: int, bare: re.Match[str] | None) -> tuple[int, int] | None:
    """A code span that holds one name, not a command; or a word that only code spells so."""
    if code := span_at(passage.document, offset):
        return (code.start, code.end) if _NAME.fullmatch(code.text) else None
    return bare.span() if bare else None


def _problem(hedge: Problem, start: int, end: int) -> Problem:
    """Only the name is reported, as its markup differs between a source and the built page."""
    text = hedge.passage.text
    name, words = quote(text[start:end]), quote(text[hedge.start : hedge.end])
    message = f"{name} is offered as a guess, with {words}. {RULES[RULE].advice}"
    return hedge._replace(start=start, end=end, message=message)
