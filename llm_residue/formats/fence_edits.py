"""Edits to the lines of a fence."""

import re

from llm_residue.formats.document import Document
from llm_residue.formats.fences import MARKDOWN_NAMES, BrokenFence
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Drop, Edit, Edits, Repair, Span

_OPENER = regex(r"^(?P<margin>[ \t>]*)(?P<fence>`{3,}|~{3,})(?P<info>.*)", re.MULTILINE)
_TWO_OPENERS = regex(r"(?P<fence>`{3,})(?P<outer>\w*)[ \t]*\n(?=(?P=fence)(?P<inner>\w+) *\n)")
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
_GLUED_CLOSER = regex(r"[^`]*[^`\s](?=`{3,}[ \t]*$)|`{3,}(?=#{1,6} [^`]*$)")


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


def filled_fence(document: Document, start: int, end: int) -> Span | None:
    """The lines of the fenced block that holds only this span, in a fence round Markdown too."""
    text, block = document.text, document.block_at(start)
    if block.role != "code" or block.parent or not _OPENER.match(text, block.start):
        return None
    first, last = block.start, block.end
    if block.language.lower() in MARKDOWN_NAMES:
        body = document.line_span(first)[1] + 1
        for inner, _ in document.reread(text[body:last]).blocks:
            if inner.role == "code" and inner.start < start - body < inner.end:
                first, last = body + inner.start, body + inner.end
    opener, closer = text[first:start].strip(), text[end:last].strip()
    is_alone = "\n" in text[first:start] and "\n" not in opener and _OPENER.match(opener)
    return (first, last) if is_alone and closer and not closer.strip("`~") else None


def mended(document: Document, broken: BrokenFence) -> Edits:
    """An unsafe repair, where the fences alone show what was meant."""
    text, (fault, start, _, resumes, _) = document.text, broken
    if document.block_at(start).parent or document.line_span(start)[0] != start:
        return ()
    if fault == "empty":  # after another broken fence, it may be the closer that that one lacks
        is_alone = len(document.broken_fences) == 1 and not text[start:].strip("`~ \t\n")
        kept = document.line_span(len(text[:start].rstrip()))[1] + 1
        return (Repair(kept, len(text), safe=False),) if is_alone and kept <= start else ()
    if fault == "glued":
        glued = _GLUED_CLOSER.match(text, *document.line_span(resumes - 1))
        if not glued:
            return ()
        parted = glued[0] + "\n" if glued[0].strip(_INVISIBLE) else ""
        return (Repair(*glued.span(), parted, safe=False),)
    if fault == "unclosed" and (two := _TWO_OPENERS.match(text, start)):
        is_spare = two["outer"].lower() in ("", *MARKDOWN_NAMES, two["inner"].lower())
        return (Repair(*two.span(), safe=False),) if is_spare else ()
    return ()
