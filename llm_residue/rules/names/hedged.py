"""`hedged-name`: a name with words beside it that admit it is a guess."""

import re
from collections.abc import Iterator

from llm_residue.formats.samples import code_span_at
from llm_residue.formats.source import Passage
from llm_residue.model.finding import quote
from llm_residue.model.form import Form
from llm_residue.model.regex import regex
from llm_residue.model.text import Span
from llm_residue.rules.forms.match import Match
from llm_residue.rules.forms.matcher import find_matches
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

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

# What may stand between the name and the hedge: a link's tail, emphasis and one noun.
_NOUN = r"hook|function|method|class|option|flag|setting|prop(?:erty)?|component|parameter|field"
_GAP_BEFORE = regex(rf"(?:\]\([^()\s]*\))?[*_]*(?:\s+(?:{_NOUN}))?[\s>,;(*_—–-]*\Z")
_GAP_AFTER = regex(r"[\s>*_\[]*")
# "`-v` or the equivalent option `--verbose`" names both, so it guesses at neither.
_ALTERNATIVE = regex(
    r"[*_]*(?:[\s>]+(?!(?:to|in|on|for|of|from|with|and|if)\b)[\w-]+){0,2}?"
    r"[\s>:,*\[]+(?=[`<])"
)
_NAME = regex(r"\s*(?:[-@$.]*[^\W\d][\w./:-]*(?:\(.*\))?|<\w.*>)\s*", re.DOTALL)
_BARE_NAME = (
    r"(?<![\w.])(?:\w+\.)*"
    r"(?:[a-z]{2,}(?:[A-Z][a-z0-9]+)+|[a-z0-9]+(?:_[a-z0-9]+)+|\w+(?=\(\)))(?:\(\))?"
)
_BARE_BEFORE, _BARE_AFTER = regex(rf"{_BARE_NAME}\Z"), regex(_BARE_NAME)


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    """Only the name is reported, as its markup differs between a source and the built page."""
    for phrases, name_beside in ((_AFTER_NAME, _name_before), (_BEFORE_NAME, _name_after)):
        form = Form(rule.name, rule.name, phrase="|".join(phrases), unless=("quoted",))
        for hedge in find_matches(page, rule, page.screen((form,))):
            if span := name_beside(hedge):
                name, words = quote(hedge.passage.text[slice(*span)]), quote(hedge.written)
                message = f"{name} is offered as a guess, with {words}. {rule.advice}"
                yield Problem(hedge.passage, *span, rule.name, message)


def _name_before(hedge: Match) -> Span | None:
    text, first = hedge.passage.text, max(hedge.block.start, hedge.start - REACH)
    gap = _GAP_BEFORE.search(text, first, hedge.start)
    if not gap or gap.start() == first:
        return None
    alternative = _ALTERNATIVE.match(text, hedge.end, hedge.block.end)
    if alternative and code_span_at(hedge.document, alternative.end()):
        return None
    return _name(hedge.passage, gap.start() - 1, _BARE_BEFORE.search(text, first, gap.start()))


def _name_after(hedge: Match) -> Span | None:
    text, last = hedge.passage.text, hedge.block.end
    gap = _GAP_AFTER.match(text, hedge.end, last)
    if not gap or gap.end() == last:
        return None
    return _name(hedge.passage, gap.end(), _BARE_AFTER.match(text, gap.end(), last))


def _name(passage: Passage, offset: int, bare: re.Match[str] | None) -> Span | None:
    """A code span that holds one name, not a command; or a word that only code spells so."""
    if code := code_span_at(passage.document, offset):
        return (code.start, code.end) if _NAME.fullmatch(code.text) else None
    return bare.span() if bare else None
