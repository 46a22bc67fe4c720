"""Context tests about where a chat reply puts its opener and its offer."""

import re
from collections.abc import Iterator
from itertools import islice

from llm_residue.formats import markup
from llm_residue.model.block import Block
from llm_residue.rules.forms.match import Match

_NEARBY = 30  # blocks
_UNSEEN = ("marker", "hidden", "metadata", "target")
_DRAWN_RULE = r"\s*[⸻—─━_=-]+\s*"


def sentence_start(match: Match) -> bool:
    """The match begins a sentence, wherever the line was wrapped."""
    if re.search(r"(?:\A|[.!?]\s|[。！？])\W*\Z", match.before[-80:]):
        return True
    # A paste can be glued on, or follow a line or a label that has no full stop.
    is_capitalised = match.text[0].isupper() and not re.match(r"I\b", match.text)
    is_caseless = match.text[0].upper() == match.text[0].lower()
    return (is_capitalised or is_caseless) and bool(
        re.search(r"[^\w\s,]\s*\Z|\n\W*\Z", match.before)
    )


def opens_paragraph(match: Match) -> bool:
    """No word comes before the match in its paragraph, or on its line if it has a capital."""
    if match.block.role in ("cell", "control"):
        return False
    before = match.before.rpartition("\n")[2] if match.text[0].isupper() else match.before
    return not re.search(r"\w", before)


def ends_sentence(match: Match) -> bool:
    """The sentence stops where the match does."""
    return not re.match(r"(?!, and )[\s,]*\w", match.after) or bool(
        re.match(r" *\n\s*[A-Z]", match.after)
    )


def part_of_sentence(match: Match) -> bool:
    """The match's `as` belongs to the verb before it, as in "use it as"."""
    verbs = r"such|it|this|them|act\w*|us(?:e|ed|ing)|serv\w+|known|work\w*|well"
    return match.text.startswith("as") and bool(re.search(rf"\b(?:{verbs})\s+\Z", match.before))


def opens_reply(match: Match) -> bool:
    """The block is first in the page, under its title, or set off by a thematic break."""
    earlier = list(islice(_seen(match.document.before(match.block)), _NEARBY))
    if all(block.role == "heading" for block in earlier) and (match.passage.cell or 1) == 1:
        return True
    following = _next(match)
    return _follows_rule(match) or bool(
        following and (_is_rule(match, following) or following.is_title)
    )


def above_title(match: Match) -> bool:
    """The page's title, or a thematic break, follows the match's block."""
    following = _next(match)
    if not following or (match.passage.cell or 1) > 1:
        return False
    introduces = match.after.rstrip().endswith(":")
    return following.is_title or (introduces and _is_rule(match, following))


def closes_reply(match: Match) -> bool:
    """At most a list or a short line follows, up to a thematic break or the page's end."""
    if re.search(r"[?？!]\s*[\U0001f300-\U0001faff]\s*\Z", match.after):  # a parting emoji
        return True
    remarks = 0
    for block in islice(_seen(match.document.after(match.block)), _NEARBY):
        if _is_rule(match, block) or block.is_title:
            return True
        if not block.listed:
            remarks += 1
            if remarks > 1 or block.role != "paragraph" or block.end - block.start > 60:
                return _follows_rule(match) and block.role == "heading"
    return True


def leads_into_example(match: Match) -> bool:
    """Code, a picture or a link follows, so the author is showing something of their own."""
    if match.block.role == "comment":
        return False
    if markup.has_link(match.text + match.raw_after):
        return True
    following = _next(match)
    if not following:
        return False
    return following.role == "code" or markup.starts_with_picture(match.document.text_of(following))


def step_of_task(match: Match) -> bool:
    """The match is a step of some instructions: a list item, or the second half of an order."""
    first_half = r"(?i)\b(?:copy|generate|click|run|select)\b[^.!?]+(?:and|then)\s+\Z"
    return match.block.listed or bool(re.search(first_half, match.before))


def in_title(match: Match) -> bool:
    """The match is in a heading, a term or a link to one, which speak in the reader's voice."""
    is_link = re.search(r"\[[^\[\]]*\Z", match.before) and re.match(r"[^\[\]]*\]", match.after)
    return match.block.role in ("heading", "term") or bool(is_link)


def form_label(match: Match) -> bool:
    """The match labels a field or a button of a form."""
    return match.block.role == "control"


def answered(match: Match) -> bool:
    """The match is a question that the page goes on to answer."""
    answer = match.after.partition("?")[2].strip()
    if re.search(r"\w", answer):  # a model goes on with another question, or with its offer
        return not re.search(r"(?i)\?|\b(?:i|me|just)\b", answer)
    following = _next(match)
    answer = match.plain_text(following) if following else ""
    replies = r"yes|no|a:|see|then|check|read|visit|try|use|go|head|click|take|have a look|you can"
    return bool(re.match(rf"(?i)\W*(?:{replies})(?!\w)", answer))


def _seen(blocks: Iterator[Block]) -> Iterator[Block]:
    return (block for block in blocks if block.role not in _UNSEEN)


def _next(match: Match) -> Block | None:
    return next(_seen(match.document.after(match.block)), None)


def _follows_rule(match: Match) -> bool:
    return any(
        _is_rule(match, block) for block in islice(_seen(match.document.before(match.block)), 1)
    )


def _is_rule(match: Match, block: Block) -> bool:
    return block.role == "rule" or bool(re.fullmatch(_DRAWN_RULE, match.document.text_of(block)))
