"""Delete whole blocks, with the breaks and blank lines that would be left dangling."""

from collections.abc import Iterator

from llm_residue.formats.document import Document
from llm_residue.formats.tidy import tidied
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Drop, Edits, Repair, Span

_NOT_SPACE = regex(r"\S")
_UNSEEN = ("target", "hidden", "metadata")


def without_blocks(document: Document, first: Block, last: Block) -> Edits:
    """An unsafe edit, or none if the blocks hold a container open or keep two lists apart."""
    above, below = shown_before(document, first), shown_after(document, last)
    if not (above or below or document.is_cell) or _holds_apart(document, above, below, first):
        return ()
    if _is_break(above) and above == next(document.before(first)):
        assert above
        if not below or _is_break(below) or not shown_before(document, above):
            first, above = above, shown_before(document, above)
    opens_section = not above or above.role == "heading"
    if opens_section and below and _is_break(below) and below == next(document.after(last)):
        last = last if not above and _opens_front_matter(document, below) else below
    start, end = document.line_span(first.start)[0], document.line_span(last.end - 1)[1]
    beside = (start, first.start), (last.end, max(end, last.end))
    if not all(document.blank.fullmatch(document.text, *span) for span in beside):
        return ()  # tags share their lines
    return (Repair(*_with_blank_lines(document, start, end), safe=False),)


def _with_blank_lines(document: Document, start: int, end: int) -> Span:
    """One gap stays between the neighbours, and none at the page's edges."""
    text = document.text
    is_spaced = not start or not text[slice(*document.line_span(start - 1))].strip()
    following = _NOT_SPACE.search(text, end)
    if not following:
        kept = len(text[:start].rstrip())
        return kept and document.line_span(kept)[1] + text.endswith("\n"), len(text)
    if is_spaced:
        return start, document.line_span(following.start())[0]
    return tidied(document, [Drop(start, end)])[0][:2]


def shown_before(document: Document, block: Block) -> Block | None:
    return _first_shown(document.before(block))


def shown_after(document: Document, block: Block) -> Block | None:
    return _first_shown(document.after(block))


def _first_shown(blocks: Iterator[Block]) -> Block | None:
    return next((block for block in blocks if block.role not in _UNSEEN), None)


def _is_break(block: Block | None) -> bool:
    return block is not None and block.role == "rule" and not block.parent


def _opens_front_matter(document: Document, rule: Block) -> bool:
    """Whether it would, at the top of the page."""
    has_key_below = document.text[rule.end + 1 : rule.end + 2].islower()
    blocks = document.reread(document.text[rule.start :]).blocks if has_key_below else []
    return any(block.role == "metadata" for block, _ in blocks)


def _holds_apart(document: Document, above: Block | None, below: Block | None, own: Block) -> bool:
    staying = {container for block in (above, below) if block for container in block.containers()}
    if own.parent and ("box" in own.parent.roles or not staying.isdisjoint(own.containers())):
        is_last = not below or own.parent not in below.containers()
        is_first = not above or above.role == "term" or own.parent not in above.containers()
        return is_first and (is_last or own.listed)
    if not (above and below and above.parent):
        return False
    is_indented = document.text[document.line_span(below.start)[0]] in " \t"
    return is_indented or (above.listed and below.listed)
