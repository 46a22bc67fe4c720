"""Context tests that tell a maintainer who addresses readers from a model that addresses one."""

import re
from itertools import islice

from llm_residue.formats import markup
from llm_residue.rules.forms.match import REACH, Match

_CHANNEL = (
    r"\w@\w|(?<!\S)@\w|mailto:|https?://|\b(?:(?:open|file|create|raise|submit|in|via"
    r"|through|an) (?:an? |the |new |github )*(?:issues?|ticket|pull request|pr|discussions?)"
    r"|(?:by|via|an|over) e-?mail|e-?mail me|(?:on|via|in|join) (?:the |our |my )?(?:discord|slack"
    r"|twitter|gitter|irc|matrix|telegram|linkedin|mastodon|forums?|chat|mailing list|comments?)"
    r"|comments? below|(?:dm|contact|message|ping) me|drop me)\b|\bissue\b(?![ -~]{4})"
    r"|联系|留言|评论区|邮件|連絡|お問い合わせ|プルリク|이슈|메일|문의|PR[로을でを]"
)
_JOINING_IN = (
    r"\b(?:(?<!happy )(?<!glad )(?<!here )(?<!me )to (?:help(?! you)|contribute|join"
    r"|collaborate|take (?:it |this )?over|participate"
    r"|maintain|volunteer|sponsor|become|get involved|be (?:added|a|listed|credited|removed)"
    r"|work (?:on|together)|use (?:it|this|my)|talk|chat|meet|hire|receive)"
    r"|maintainers?|co-maintain\w*|(?:commit|write|push) access|your (?:first )?(?:pr|pull request)"
    r"|your patch"
    r"|bug reports?|(?:next|future|another) (?:post|article|release|video)"
    r"|when i (?:have|get) time|your \w+ (?:listed|removed|added)|a (?:new )?feature|need access"
    r"|\w+ rights"
    r"|(?:if|should) you (?:encounter|come across|hit|spot|notice|find) (?:any|an?|some)\w*"
    r"|commercial|consulting)\b|参与|贡献"
)
_CONTACT = (
    r"@|\b(?:us|we|our|me|team|authors?|maintainers?|community|support|issues?"
    r"|pull requests?|prs?|e-?mail|mail|discord|slack|forums?|chat|twitter|linkedin|github|irc"
    r"|contribut\w+|collaborat\w+|contact|connect|channels?|discussions?|via|through|below"
    r"|feedback|suggestions)\b"
)


def ordinary_wording(match: Match) -> bool:
    """A group of the pattern whose name starts with `ordinary` took part in the match."""
    return any(name.startswith("ordinary") for name in match.groups)


def invites_people(match: Match) -> bool:
    """The sentence names a channel, or asks readers to join in."""
    rest = re.split(r"[.!?]\s|[。！？]", match.after, maxsplit=1)[0]
    sentence = match.passage.text[max(match.sentence, match.start - REACH) : match.end] + rest
    return bool(re.search(f"(?i){_CHANNEL}|{_JOINING_IN}", " ".join(sentence.split())))


def aside_in_comment(match: Match) -> bool:
    """The match is a later clause of a remark in parentheses, in a source comment."""
    return match.block.role == "comment" and bool(re.search(r"\([^()]*,\s*\Z", match.before))


def names_contact(match: Match) -> bool:
    """The paragraph, its heading or the list under it says whom to reach, or where else to turn."""
    if _offers_another_way(match):
        return True
    if re.match(r"\s+(?:to|on|at|in)\s", match.after) or match.after.rstrip().endswith(":"):
        return True
    heading = (b for b in islice(match.document.before(match.block), 6) if b.role == "heading")
    links = (b for b in islice(match.document.after(match.block), 1) if b.role != "heading")
    nearby = [
        match.raw_before,
        match.raw_after,
        *map(match.plain_text, [*islice(heading, 1), *links]),
    ]
    text = " ".join(nearby)
    return markup.has_link(text) or bool(re.search(f"(?i){_CHANNEL}|{_CONTACT}", text))


def _offers_another_way(match: Match) -> bool:
    """A chat has one way to ask. A page gives its readers a choice."""
    follows_one = re.search(
        r"(?i)\b(?:or|otherwise|alternatively),?\s+(?:please\s+|just\s+)?\Z", match.before
    )
    return bool(follows_one or re.match(r",?\s+(?:and/)?or\s", match.after))
