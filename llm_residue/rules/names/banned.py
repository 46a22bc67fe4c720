"""`banned-phrase`: those in `banned_phrases`, taken literally, and what a bot must not say."""

from functools import cache

import re2

from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
from llm_residue.rules.forms.matcher import find_matches, problem_of
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_CANNOT = "(?:cannot|can not|can't|couldn't|could not|am (?:not able|unable) to)"
_I_CANNOT = f"(?:I (?:(?:unfortunately|currently|still) )?{_CANNOT}|I'm (?:not able|unable) to)"
_I_LACK = "I (?:(?:do not|don't) (?:currently )?have|have no|lack)"
_THREAD = (
    r"(?:[\w']+ ){0,4}(?:threads?|conversation|discussion|chat history|comments|replies|messages"
    r"|(?:previous|earlier|prior|original) (?:message|comment|reply|post))"
)
_REPORT = r"(?:issues?|bug reports?|reports?|tickets?)"
# Only for drafts, since people may write these. By the form's name, and what a match is.
_DRAFT_PHRASES = {
    ("unseen-thread", "a claim that the bot cannot see the thread"): (
        f"{_I_CANNOT} (?:see|read|view|access) {_THREAD}",
        f"{_I_LACK} (?:access to|visibility (?:into|of)) {_THREAD}",
        "I can only see (?:your|the|this) (?:latest|last|current|most recent) (?:message|comment)",
        "(?:thread|conversation|comments|replies|messages) (?:is|are)(?: not|n't) "
        "(?:visible|available) to me",
    ),
    ("own-limits", "talk about the bot's own limits"): (
        "(?:as|I am|I'm) (?:just |only )?an? (?:AI|bot|(?:AI |large )?language model"
        "|(?:AI|automated) assistant)(?:,|[.]| I| and| so)",
        f"{_I_LACK} (?:(?:direct|live|real-time) )?(?:access to|the ability to|visibility into)",
        f"{_I_LACK} (?:enough|sufficient) (?:context|information)",
        f"{_I_CANNOT} (?:browse|access|(?:run|execute|test) (?:the |your |this )?code"
        "|(?:open|follow) (?:the |external )?links?|read the source)",
        "my (?:training data|knowledge cut-?off|knowledge base|context window)",
        "(?:beyond|outside) (?:of )?my (?:capabilities|abilities|knowledge)",
        "(?:sources|documentation|docs|context) (?:(?:available|provided|given) to me|I was given)",
    ),
    ("issue-coaching", "advice on how to write an issue"): (
        "(?:when|next time) (?:you )?(?:fil(?:e|ing)|open(?:ing)?|writ(?:e|ing)|submit(?:ting)?"
        f"|creat(?:e|ing)|report(?:ing)?) (?:an? |new |future )*{_REPORT},? "
        "(?:please |always |try to )?(?:include|provide|add|attach|describe|make sure|be sure)",
        f"(?:in|for) future {_REPORT}",
        "(?:in (?:the )?future|next time),? please (?:include|provide|attach)",
        f"how to write an? (?:(?:good|better|clear|useful) )?{_REPORT}",
        f"an? (?:good|better|well-written) {_REPORT} (?:should|would|includes|has|contains)",
        "please (?:follow|use|fill (?:in|out)) (?:the|our) (?:issue|bug report) template",
    ),
}


def find(page: Page, rule: Rule) -> list[Problem]:
    forms = _forms(rule.name, page.settings.banned_phrases, page.is_draft)
    return [problem_of(match, rule) for match in find_matches(page, rule, page.screen(forms))]


@cache
def _forms(rule: str, phrases: tuple[str, ...], is_draft: bool) -> tuple[Form, ...]:
    # Where two overlap the earlier form wins, so the longest goes first.
    return tuple(
        Form(phrase, rule, phrase=_literal(phrase), what="a banned phrase")
        for phrase in sorted(phrases, key=len, reverse=True)
    ) + tuple(
        Form(name, rule, phrase="|".join(wordings), what=what, unless=("quoted",))
        for (name, what), wordings in _DRAFT_PHRASES.items()
        if is_draft
    )


def _literal(phrase: str) -> str:
    return " ".join(
        "".join('["“”]' if char in '"“”' else re2.escape(char) for char in word)
        for word in Folded(phrase).text.split()
    )
