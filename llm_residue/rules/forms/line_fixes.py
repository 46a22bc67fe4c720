"""Unsafe fixes that delete whole lines of a chat window's own text."""

from llm_residue.formats.document import Document
from llm_residue.formats.removal import without_blocks
from llm_residue.model.block import Block
from llm_residue.model.text import Drop, Edits
from llm_residue.rules.forms.match import Match


def discard_line(match: Match) -> Edits:
    """Unsafe: delete the match's line, if it holds no more than the match and the group `rest`."""
    document, block = match.document, match.block
    line = document.own_line(match.start, max(match.end, match.groups.get("rest", (0, 0))[1]))
    if "caption" in match.groups and line and line[1] < block.end:  # of the lines under it
        return ()
    if block.role == "heading":
        is_all = document.prose(block).text.strip() == match.text.strip()
        return without_blocks(document, block, block) if is_all else ()
    if line and line[0] <= block.start and block.end <= line[1]:
        return without_blocks(document, block, block)
    return (Drop(*line, safe=False),) if line else ()


def discard_speaker(match: Match) -> Edits:
    """Unsafe: delete the match's line, unless a match with the group `asker` shows a dialogue."""
    found = (one for screened in match.page.screened for one in screened.candidates)
    is_dialogue = any(one.form == match.form and "asker" in one.groups for one in found)
    return () if is_dialogue else discard_line(match)


def discard_toolbar(match: Match) -> Edits:
    """Unsafe: delete the group `label` and the match, if what follows is still marked as code."""
    document, text = match.document, match.document.text
    start = match.groups.get("label", (match.start,))[0]
    first, last = document.block_at(start), match.block
    below = next(document.after(last), None)
    has_more = text[first.start : start].strip() or text[match.end : last.end].strip()
    if has_more or not below or not (below.language or _is_code_span(document, below)):
        return ()
    return without_blocks(document, first, last)


def _is_code_span(document: Document, block: Block) -> bool:
    code = [region for region in document.regions(block) if region.zone == "code"]
    is_one = block.role == "paragraph" and len(code) == 1
    return is_one and not document.text_of(block).replace(document.text_of(code[0]), "").strip()


LINE_FIXES = (discard_line, discard_speaker, discard_toolbar)
