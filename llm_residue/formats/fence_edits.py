"""Edits to the lines of a fence."""

import re

from llm_residue.formats.document import Document
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Drop, Edit, Repair

_OPENER = regex(r"^(?P<margin>[ \t>]*)(?P<fence>`{3,}|~{3,})(?P<info>.*)", re.MULTILINE)


def unfenced(document: Document, block: Block) -> tuple[Edit, ...]:
    """Without the fence's lines. Where text stands outside them, a person should read the page."""
    text, lines = document.text, document.fence_lines(block)
    if not lines or block.parent:
        return ()
    earlier = [other.role for other in document.before(block)]
    has_footer = len(lines) > 1 and bool(text[lines[1][1] :].strip())
    # A second front matter would show as a rule and a heading.
    repeats_metadata = bool(earlier) and text.startswith("\n---", lines[0][1])
    safe = set(earlier) <= {"metadata"} and not has_footer and not repeats_metadata
    return tuple(Drop(*line, safe=safe) for line in lines)


def named(document: Document, label: int, language: str) -> tuple[Edit, ...]:
    """The next fence takes the place of the label at an offset, and a bare one gets a language."""
    text = document.text
    opener = _OPENER.search(text, label)
    if not opener or opener["margin"] != text[document.line_span(label)[0] : label]:
        return ()
    info = opener["info"] if opener["info"].strip() else language
    return (Repair(label, opener.end(), opener["fence"] + info),)
