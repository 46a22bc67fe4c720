"""What a bot's reply should not say, although a page written by people may."""

from llm_residue.model.form import Form

_CANNOT = "(?:cannot|can not|can't|couldn't|could not|am (?:not able|unable) to)"
_I_CANNOT = f"(?:I (?:(?:unfortunately|currently|still) )?{_CANNOT}|I'm (?:not able|unable) to)"
_I_LACK = "I (?:(?:do not|don't) (?:currently )?have|have no|lack)"
_THREAD = (
    r"(?:[\w']+ ){0,4}(?:threads?|conversation|discussion|chat history|comments|replies|messages"
    r"|(?:previous|earlier|prior|original) (?:message|comment|reply|post))"
)
_REPORT = r"(?:issues?|bug reports?|reports?|tickets?)"


def _form(name: str, what: str, *phrases: str) -> Form:
    return Form(name, "banned-phrase", phrase="|".join(phrases), what=what, unless=("quoted",))


DRAFT_FORMS = (
    _form(
        "unseen-thread",
        "a claim that the bot cannot see the thread",
        f"{_I_CANNOT} (?:see|read|view|access) {_THREAD}",
        f"{_I_LACK} (?:access to|visibility (?:into|of)) {_THREAD}",
        "I can only see (?:your|the|this) (?:latest|last|current|most recent) (?:message|comment)",
        "(?:thread|conversation|comments|replies|messages) (?:is|are)(?: not|n't) "
        "(?:visible|available) to me",
    ),
    _form(
        "own-limits",
        "talk about the bot's own limits",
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
    _form(
        "issue-coaching",
        "advice on how to write an issue",
        "(?:when|next time) (?:you )?(?:fil(?:e|ing)|open(?:ing)?|writ(?:e|ing)|submit(?:ting)?"
        f"|creat(?:e|ing)|report(?:ing)?) (?:an? |new |future )*{_REPORT},? "
        "(?:please |always |try to )?(?:include|provide|add|attach|describe|make sure|be sure)",
        f"(?:in|for) future {_REPORT}",
        "(?:in (?:the )?future|next time),? please (?:include|provide|attach)",
        f"how to write an? (?:(?:good|better|clear|useful) )?{_REPORT}",
        f"an? (?:good|better|well-written) {_REPORT} (?:should|would|includes|has|contains)",
        "please (?:follow|use|fill (?:in|out)) (?:the|our) (?:issue|bug report) template",
    ),
)
