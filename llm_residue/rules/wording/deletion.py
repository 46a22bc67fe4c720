"""The unsafe fix for chat wording: delete what only talks to the asker, and keep all content."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import takewhile

from llm_residue.formats.document import Document
from llm_residue.formats.fold import spelling
from llm_residue.formats.removal import shown_after, shown_before, without_blocks
from llm_residue.formats.sentences import with_emphasis
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Drop, Edit, Edits, Span
from llm_residue.rules.forms.match import REACH
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem
from llm_residue.rules.wording.acts import (
    courtesy_end,
    heads_offer,
    introduces,
    is_alternative,
    is_question,
    is_sequel,
    offers_outright,
    speaks_of_reply,
)
from llm_residue.rules.wording.talk import Utterance, sounds_chatty, talk_in

LONGEST_PARAGRAPH = 3000  # characters. A longer one is a page that has lost its line ends
LONGEST_OPTIONS = 900  # an offer's list names topics, and a longer list has content
LONGEST_HEADING = 40  # of one such as "Next steps", which goes with the offer under it
LONGEST_POINTER = 45  # bytes of a hand-over such as "Here is a breakdown:", which names no subject

_MARK_GAPS = ("placeholder", "elision")  # deleting one would hide that content is missing
_ENDS = regex(r"[.!?。！？؟\u2600-\u27bf\U0001f000-\U0001faff]\W*$")
_SPEECH = regex(r"[—–«“「]")  # opens a line of a story's dialogue
_KEPT_MARKUP = regex(r"%%|\[\[|\]\(")  # a wiki's comment or link, or what is left of a link
_TICKED = regex(r"(?:[✅✔☑🔹👉][^\n]{1,90}(?:\n|\Z)){2,8}")  # a list with emoji for bullets
_FORMULA = regex(r"\$|\\[(\[]")
# After a comma, only these surely start a clause that can stand alone.
_NEW_CLAUSE = regex(r"(?:the|an?|there|you|your|if|when|to)\b")


def with_deletions(page: Page, passage: Passage, problems: Iterable[Problem]) -> Iterator[Problem]:
    """A problem keeps the edits that a user's form has given it."""
    candidates = [one for s in page.screened if s.passage is passage for one in s.candidates]
    askers = {passage.document.block_at(one.start) for one in candidates if "asker" in one.groups}
    gaps = sorted((one.start, one.end) for one in candidates if one.form.rule in _MARK_GAPS)
    for problem in problems:
        document = passage.document
        if askers and shown_before(document, document.block_at(problem.start)) in askers:
            yield problem  # under "You said:", the words are a person's
            continue
        edits = () if problem.edits else deletion(document, (problem.start, problem.end))
        if edits and not any(_takes_too_much(page, passage, edit, gaps) for edit in edits):
            problem = problem._replace(edits=edits)
        yield problem


def deletion(document: Document, span: Span) -> Edits:
    """The plan for a chat sentence. It is empty if the sentence needs rewording instead."""
    block = document.block_at(span[0])
    if not _is_paragraph(document, block) or block.end - block.start > LONGEST_PARAGRAPH:
        return ()
    if _SPEECH.match(document.text, block.start):
        return ()
    said = list(talk_in(document, block, span))
    own = [i for i, one in enumerate(said) if one.start < span[1] and one.end > span[0]]
    if not own:
        return ()
    if not said[own[0]].act:
        return _without_courtesy(document, block, said[own[0]])
    first, stop = _run(said, own[0])
    while stop > own[0] and not _can_go(document, block, said, first, stop):
        stop -= 1
    if stop == own[0]:
        return _without_courtesy(document, block, said[own[0]])
    run = said[first:stop]
    options = _options(document, block, run) if stop == len(said) else []
    if len(run) < len(said):
        start, end = with_emphasis(document.text, run[0].start, run[-1].end)
        if document.own_line(start, end):  # with the spaces that break the line
            end = document.line_span(end)[1]
        rest = without_blocks(document, options[0], options[-1]) if options else ()
        return () if options and not rest else (Drop(start, end, safe=False), *rest)
    if block.role == "comment":
        line = document.own_line(run[0].start, run[-1].end)
        return (Drop(*line, safe=False),) if line else ()
    return _without_paragraph(document, block, [block, *options][-1], run)


def _is_paragraph(document: Document, block: Block) -> bool:
    """A break directly under a paragraph makes it a heading."""
    is_underlined = block.level == 2 and "\n" in document.text_of(block)
    return block.role in ("paragraph", "comment") or is_underlined


def _run(said: list[Utterance], index: int) -> tuple[int, int]:
    """The chat sentences on both sides of one."""
    first, stop = index, index + 1
    while first and said[first - 1].act:
        first -= 1
    while stop < len(said) and said[stop].act:
        stop += 1
    return first, stop


def _can_go(document: Document, block: Block, said: list[Utterance], first: int, stop: int) -> bool:
    """Whether the text round these sentences stands without them."""
    last = said[stop - 1]
    if first and not _follows_whole_sentence(block, said[first - 1], said[first]):
        return False
    if last.act == "courtesy":
        return True
    if stop < len(said):
        # Only a paste that was glued on follows an offer without being part of it.
        is_glued = "\n" in document.text[last.end : said[stop].start] and _ENDS.search(last.text)
        return bool(is_glued) and last.act == "offer" and not is_sequel(said[stop].text)
    below = shown_after(document, block)
    if not below or block.role == "comment":
        return True
    if last.act == "handover":
        return _only_hands_over(document, block, said, first, below)
    if below.role in ("heading", "rule"):
        return True
    goes_on = below.listed and not block.listed and not document.links(below)  # not its sources
    if goes_on or introduces(last.text) or not _ENDS.search(last.text):
        return bool(_options(document, block, said[first:stop]))
    # No reply is seen to end here, so the words alone must show that one does.
    is_sure = any(offers_outright(one.text) or sounds_chatty(one.text, 1) for one in said[first:])
    return is_sure or _only_offers(document, below)


def _only_hands_over(
    document: Document, block: Block, said: list[Utterance], first: int, below: Block
) -> bool:
    """In mid-page, an author leads on in the same words, and may say what the next part is."""
    last, above = said[-1], shown_before(document, block)
    is_at_top = not first and (not above or above.role == "rule")
    opens_reply = is_at_top or any(courtesy_end(one.text) for one in said[first:])
    if any(_FORMULA.search(one.text) for one in said[first:]):
        return False
    if below.role in ("heading", "rule"):
        names_subject = introduces(last.text) and len(last.text.encode()) > LONGEST_POINTER
        return opens_reply or not names_subject or speaks_of_reply(last.text)
    # Over a list, a table or code, it says what that is.
    is_plain = below.role == "paragraph" and below.parent == block.parent
    is_whole = not (first or above) if introduces(last.text) else bool(_ENDS.search(last.text))
    return opens_reply and is_plain and is_whole and not is_sequel(document.prose(below).text[:80])


def _follows_whole_sentence(block: Block, earlier: Utterance, own: Utterance) -> bool:
    """A line can end in mid-sentence. A list item needs no full stop, if a capital follows."""
    if introduces(earlier.text):
        return False
    return bool(_ENDS.search(earlier.text)) or (block.listed and own.text[0].isupper())


def _options(document: Document, block: Block, run: list[Utterance]) -> list[Block]:
    """The blocks of the list that an offer introduces."""
    below = next(document.after(block), None)
    is_open = introduces(run[-1].text) or is_question(run[-1].text)
    if not (below and is_open and run[-1].act == "offer"):
        return []
    if not below.listed:
        is_near = below.role == "paragraph" and below.parent == block.parent
        is_ticked = (
            is_near and introduces(run[-1].text) and _TICKED.fullmatch(document.text_of(below))
        )
        return [below] if is_ticked else []
    own = {None, *block.containers()}
    whole = next((c for c in below.containers() if c.parent in own and c not in own), None)
    if not whole or whole.role != "list":
        return []
    items = list(takewhile(lambda later: whole in later.containers(), document.after(block)))
    is_short = items[-1].end - items[0].start <= LONGEST_OPTIONS
    is_plain = all(item.role == "paragraph" and not document.links(item) for item in items)
    # Under a question, whole statements are the page going on.
    states = not introduces(run[-1].text) and any(
        document.prose(item).text.rstrip().endswith((".", "。")) for item in items
    )
    return items if is_short and is_plain and not states else []


def _without_paragraph(
    document: Document, first: Block, last: Block, run: list[Utterance]
) -> Edits:
    if run[-1].act == "offer":
        last = [last, *takewhile(lambda b: _only_offers(document, b), document.after(last))][-1]
    above, below = shown_before(document, first), shown_after(document, last)
    if above and above.role == "paragraph" and introduces(document.prose(above).text):
        return ()
    is_offer = any(one.act == "offer" for one in run)
    if is_offer and below and is_alternative(document.prose(below).text[:80]):
        return ()
    is_subheading = above and (above.level > 1 or (above.level and shown_before(document, above)))
    if is_offer and above and is_subheading:
        heading = document.prose(above).text
        is_label = len(heading) <= LONGEST_HEADING and heads_offer(heading)
        is_all = _ends_section(below, above.level)
        if is_label or is_all:  # or else a heading might be left with nothing of its own
            return without_blocks(document, above, last) if is_label and is_all else ()
    return without_blocks(document, first, last)


def _ends_section(below: Block | None, level: int) -> bool:
    return not below or below.role == "rule" or 0 < below.level <= level


def _only_offers(document: Document, block: Block) -> bool:
    """Such as "Just tell me", after an offer's list."""
    if block.role != "paragraph" or block.parent or block.end - block.start > LONGEST_OPTIONS:
        return False
    said = list(talk_in(document, block))
    below = shown_after(document, block)
    closes = not below or below.role in ("rule", "heading")
    if len(said) == 1 and is_alternative(said[0].text) and is_question(said[0].text):
        return closes
    return closes and bool(said) and all(one.act == "offer" for one in said)


def _without_courtesy(document: Document, block: Block, sentence: Utterance) -> Edits:
    """Of "You're right, the lock is taken twice", the second half stays."""
    cut = courtesy_end(sentence.text)
    rest = sentence.text[cut:]
    if not (cut and rest[:1].isalpha()) or is_sequel(rest) or sentence.act or sounds_chatty(rest):
        return ()
    if sentence.text[:cut].rstrip().endswith((",", "，", "、")) and not _NEW_CLAUSE.match(rest):
        return ()
    end = document.prose(block, sentence.start, sentence.end).source_offset(cut)
    is_plain = document.text[sentence.start : end] == sentence.text[:cut]
    is_name = not rest.split()[0].islower()  # as in iOS
    first = rest[0] if is_name else rest[0].upper()
    return (Edit(sentence.start, end + 1, first, safe=False),) if is_plain else ()


def _takes_too_much(page: Page, passage: Passage, edit: Edit, gaps: list[Span]) -> bool:
    """Whether a slot, an elision, a link, a comment or allowed text would go along."""
    document, gone = passage.document, spelling(passage.text[edit.start : edit.end])
    is_allowed = any(spelling(text) in gone for text in page.settings.allow)
    if is_allowed or _KEPT_MARKUP.search(gone) or document.holds_reference(edit.start, edit.end):
        return True
    own = document.block_at(edit.start)
    spans = gaps[bisect_left(gaps, (own.start - REACH,)) : bisect_left(gaps, (edit.end,))]
    for block in (own, *takewhile(lambda later: later.start < edit.end, document.after(own))):
        spans += (link[:2] for link in document.links(block))
        spans += (region[:2] for region in document.regions(block) if region.zone == "hidden")
        spans += [(block.start, block.end)] if block.role == "hidden" else []
    return any(start < edit.end and end > edit.start for start, end in spans)
