"""`invisible-character`: zero-width and tag characters that serve no script, emoji or author."""

from collections.abc import Iterator

from llm_residue.formats import markup
from llm_residue.model.finding import quote
from llm_residue.model.regex import regex
from llm_residue.model.text import Repair
from llm_residue.rules.damage.candidates import own_matches
from llm_residue.rules.forms.candidates import Candidate
from llm_residue.rules.forms.fixes import plan_edits
from llm_residue.rules.forms.match import Match
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

# Scripts that part words with these characters, or shape letters with them: Arabic, the Indic
# ones, Thai, Lao, Tibetan, Burmese, Khmer, Mongolian, Chinese, Japanese and Korean.
_NEEDS_THEM = regex(
    "[\u0600-\u109f\u1780-\u18af\u2e80-\ud7ff\uf900-\ufdff\ufe70-\ufefc\uff00-\uffef]"
)
_SUBJECT = regex(r"(?i)zero.width|\bZW(?:SP|N?J)\b|U\+?(?:200[BCD]|FEFF|FFFC|E00)|零宽|ゼロ幅")
_BEFORE_MARKUP = "hides the markup after it, which readers see as plain text"


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    # In a program, one that does harm is an error that its author has met. The rest are data.
    pages = [screened for screened in page.screened if not screened.passage.is_program]
    is_subject = any(_SUBJECT.search(screened.passage.text) for screened in pages)
    for match in own_matches(page, rule, pages, _is_pasted):
        if is_subject and match.document.zone_at(match.start) == "code":
            continue
        harm = _harm(match)
        if _is_named(match) or not (harm or _is_stray(match)):
            continue
        is_repair = harm == _BEFORE_MARKUP or match.document.zone_at(match.start) == "fence"
        effect = harm or "is invisible, but goes along when readers copy the text"
        yield Problem(
            match.passage,
            match.start,
            match.end,
            rule.name,
            f"{quote(match.text, 3)} {effect}. {rule.advice}",
            edits=(Repair(match.start, match.end),) if is_repair else plan_edits(match),
            form=match.form.name,
            severity=None if harm else "note",
        )


def _is_pasted(candidate: Candidate) -> bool:
    """An author can see an entity, and machine translation leaves a pair between some words."""
    is_translators = "word" in candidate.groups and candidate.text == "\u200b" * 2
    return candidate.end - candidate.start == len(candidate.text) and not is_translators


def _harm(match: Match) -> str:
    """What readers meet because of the character, if anything."""
    if match.form.name == "tag-characters":
        return "is text that readers cannot see, but programs and models can"
    if match.form.name == "object-mark":
        return "stands for a picture or a citation that was lost, and shows as a box or a gap"
    before, after = match.line_before, match.line_after
    if _serves_script(match):
        return ""
    if match.document.zone_at(match.start) != "prose":
        is_escape = markup.splits_delimiter(before, after, in_block=match.block.role == "code")
        # In a block of plain text, such as a program's output, it keeps a line's indent.
        is_spacer = not before and after.startswith("  ") and match.block.language in ("", "text")
        is_meant = is_escape or is_spacer
        return "" if is_meant else "is invisible, and breaks the code when readers copy it"
    if match.link and match.link.start < match.start and not match.link.is_bare:
        return "is invisible, and sends the link to another address"
    if not before.strip() and markup.opens_block(after):
        return _BEFORE_MARKUP
    # Between the parts of `LongClassName`, it is the author's place for a line break.
    splits_word = before[-1:].isalpha() and after[:1].islower() and match.text == "\u200b"
    return "is invisible, and keeps a search from finding the word" if splits_word else ""


def _is_stray(match: Match) -> bool:
    """Zero-width spaces at the edge of a word. Elsewhere they are a spacer, a hint or an escape."""
    before, after = match.line_before[-1:], match.line_after[:1]
    is_pair = match.text == "\u200b" * 2
    if "\u200b" not in match.text or is_pair:
        return False
    if _serves_script(match) or {before, after} & {"*", "_", "@", "#"}:
        return False
    is_inside = bool(before.strip()) and after.isalnum()
    is_alone = not (before + after).strip()
    return match.document.zone_at(match.start) == "prose" and not is_inside and not is_alone


def _serves_script(match: Match) -> bool:
    beside = match.line_before.rstrip("*_")[-1:] + match.line_after.lstrip("*_")[:1]
    return bool(_NEEDS_THEM.search(beside))


def _is_named(match: Match) -> bool:
    """Quotation marks, brackets or a code span hold nothing else, so the page speaks of it."""
    return match.line_before[-1:] + match.line_after[:1] in ("''", '""', "``", "“”", "()", "[]")
