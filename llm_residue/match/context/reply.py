"""Context tests about where a chat reply puts its opener and its offer."""

import re
from collections.abc import Iterator
from itertools import islice

from llm_residue.match.hit import Hit
from llm_residue.read.document import Block

_NEARBY = 30  # blocks
_UNSEEN = ("marker", "hidden", "metadata", "target")
_DRAWN_RULE = r"\s*[⸻—─━_=-]+\s*"
_TITLE = r"\s*(?:# |<h1\b)|.+\n=+\s*\Z"
_PICTURE = r"\s*(?:\[?!\[|<img|<p[^<>]*>\s*<img|\.\. (?:image|figure))"


def sentence_start(hit: Hit) -> bool:
    """The match begins a sentence, wherever the line was wrapped."""
    if re.search(r"(?:\A|[.!?]\s|[。！？])\W*\Z", hit.before[-80:]):
        return True
    # A paste can be glued on, or follow a line or a label that has no full stop.
    is_capitalised = hit.text[0].isupper() and not re.match(r"I\b", hit.text)
    is_caseless = hit.text[0].upper() == hit.text[0].lower()
    return (is_capitalised or is_caseless) and bool(re.search(r"[^\w\s,]\s*\Z|\n\W*\Z", hit.before))


def opens_paragraph(hit: Hit) -> bool:
    """No word comes before the match in its paragraph, or on its line if it has a capital."""
    if hit.block.kind in ("cell", "control"):
        return False
    before = hit.before.rpartition("\n")[2] if hit.text[0].isupper() else hit.before
    return not re.search(r"\w", before)


def ends_sentence(hit: Hit) -> bool:
    """The sentence stops where the match does."""
    return not re.match(r"(?!, and )[\s,]*\w", hit.after) or bool(
        re.match(r" *\n\s*[A-Z]", hit.after)
    )


def part_of_sentence(hit: Hit) -> bool:
    """The match's `as` belongs to the verb before it, as in "use it as"."""
    verbs = r"such|it|this|them|act\w*|us(?:e|ed|ing)|serv\w+|known|work\w*|well"
    return hit.text.startswith("as") and bool(re.search(rf"\b(?:{verbs})\s+\Z", hit.before))


def opens_reply(hit: Hit) -> bool:
    """The block is first in the page, under its title, or set off by a thematic break."""
    earlier = list(islice(_seen(hit.document.before(hit.block)), _NEARBY))
    if all(block.kind == "heading" for block in earlier) and (hit.passage.cell or 1) == 1:
        return True
    following = _next(hit)
    return _follows_rule(hit) or bool(
        following and (_is_rule(hit, following) or _is_title(hit, following))
    )


def above_title(hit: Hit) -> bool:
    """The page's title, or a thematic break, follows the match's block."""
    following = _next(hit)
    if not following or (hit.passage.cell or 1) > 1:
        return False
    introduces = hit.after.rstrip().endswith(":")
    return _is_title(hit, following) or (introduces and _is_rule(hit, following))


def closes_reply(hit: Hit) -> bool:
    """At most a list or a short line follows, up to a thematic break or the page's end."""
    if re.search(r"[?？!]\s*[\U0001f300-\U0001faff]\s*\Z", hit.after):  # a parting emoji
        return True
    remarks = 0
    for block in islice(_seen(hit.document.after(hit.block)), _NEARBY):
        if _is_rule(hit, block) or _is_title(hit, block):
            return True
        if not block.listed:
            remarks += 1
            if remarks > 1 or block.kind != "paragraph" or block.end - block.start > 60:
                return _follows_rule(hit) and block.kind == "heading"
    return True


def leads_into_example(hit: Hit) -> bool:
    """Code, a picture or a link follows, so the author is showing something of their own."""
    if hit.block.kind == "comment":
        return False
    if re.search(r"\]\(|https?://|<a\s|`_|::\s*\Z", hit.text + hit.raw_after):
        return True
    following = _next(hit)
    if not following:
        return False
    return following.kind == "code" or bool(re.match(_PICTURE, hit.document.text_of(following)))


def step_of_task(hit: Hit) -> bool:
    """The match is a step of some instructions: a list item, or the second half of an order."""
    first_half = r"(?i)\b(?:copy|generate|click|run|select)\b[^.!?]+(?:and|then)\s+\Z"
    return hit.block.listed or bool(re.search(first_half, hit.before))


def in_title(hit: Hit) -> bool:
    """The match is in a heading, a term or a link to one, which speak in the reader's voice."""
    is_link = re.search(r"\[[^\[\]]*\Z", hit.before) and re.match(r"[^\[\]]*\]", hit.after)
    return hit.block.kind in ("heading", "term") or bool(is_link)


def form_label(hit: Hit) -> bool:
    """The match labels a field or a button of a form."""
    return hit.block.kind == "control"


def answered(hit: Hit) -> bool:
    """The match is a question that the page goes on to answer."""
    answer = hit.after.partition("?")[2].strip()
    if re.search(r"\w", answer):  # a model goes on with another question, or with its offer
        return not re.search(r"(?i)\?|\b(?:i|me|just)\b", answer)
    following = _next(hit)
    answer = hit.plain_text(following) if following else ""
    replies = r"yes|no|a:|see|then|check|read|visit|try|use|go|head|click|take|have a look|you can"
    return bool(re.match(rf"(?i)\W*(?:{replies})(?!\w)", answer))


def _seen(blocks: Iterator[Block]) -> Iterator[Block]:
    return (block for block in blocks if block.kind not in _UNSEEN)


def _next(hit: Hit) -> Block | None:
    return next(_seen(hit.document.after(hit.block)), None)


def _follows_rule(hit: Hit) -> bool:
    return any(_is_rule(hit, block) for block in islice(_seen(hit.document.before(hit.block)), 1))


def _is_rule(hit: Hit, block: Block) -> bool:
    return block.kind == "rule" or bool(re.fullmatch(_DRAWN_RULE, hit.document.text_of(block)))


def _is_title(hit: Hit, block: Block) -> bool:
    return block.kind == "heading" and bool(re.match(_TITLE, hit.document.text_of(block)))
