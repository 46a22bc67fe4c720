"""Marks that a paste doubled, or parted from their partners, so that readers see them."""

from collections.abc import Iterator

from llm_residue.formats import shapes
from llm_residue.formats.loose_code import is_paragraph, shown
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Repair, Span

_FOOTNOTE = regex(r"\n(?:\\\*\\\*|\*\* \S)")
_RUN_IN = regex(r"(?P<indent>[ \t]*)(?P<label>.*?[:?：](?:\*\*)?) (?P<mark>[-*]|1\.)(?= )")
_POINTER = regex(r"\b(?:char|void|int|long|float|double|\w+_t|[A-Z]\w*[a-z][A-Z]\w*|[A-Z])\*\*")


def doubled_headings(passage: Passage) -> Iterator[Span]:
    """The second marks of a heading that was pasted into a heading."""
    text = passage.text
    for start, end, block in _in_markup(passage, shapes.DOUBLED_HEADING):
        if block.role == "heading":
            yield text.index(" #", start) + 1, end - 1


def spaced_bold(passage: Passage) -> Iterator[Edit]:
    """A word processor's bold text may end in a space, and Markdown's cannot."""
    text = passage.text
    for start, end, block in _in_markup(passage, shapes.SPACED_BOLD):
        first, last = text.index("**", start), text.rindex("**", start, end)
        # With a third pair in the block, these may be an operator inside bold text.
        if not any(text.count("**", block.start, limit) % 2 for limit in (first, block.end)):
            yield Repair(first, last + 2, f"{text[first:last].rstrip()}**", safe=False)


def stray_asterisks(passage: Passage) -> Iterator[Span]:
    """One end of bold text, whose other end a heading lost or another paragraph has."""
    text = passage.text
    has_note = bool(_FOOTNOTE.search(text))
    for start, end, block in _in_markup(passage, shapes.STRAY_ASTERISKS):
        is_meant = block.role == "heading" and (has_note or _POINTER.search(text, start, end))
        if text.count("*", block.start, block.end) == 2 and not is_meant:
            first = text.index("**", start)
            yield first, first + 2


def parted_links(passage: Passage) -> Iterator[Span]:
    """A website's link may hold whole paragraphs, and Markdown's cannot."""
    for start, end, _ in _in_markup(passage, shapes.PARTED_LINK):
        yield passage.text.index("]", start), end


def run_in_lists(passage: Passage) -> Iterator[Span]:
    """The label, and the mark of a list's first item, which has lost its own line."""
    text = passage.text
    for start, end in shown(passage, shapes.RUN_IN_LIST):
        if not (label := _RUN_IN.match(text, start, end)):
            continue
        document = passage.document
        block = document.block_at(label.end())
        # At the same depth as the label, the items below are its fellows.
        is_nested = label["mark"] != "-" or label["indent"] == "" or "\n" not in text[start:end]
        if is_nested and is_paragraph(passage, block) and document.zone_at(label.end()) == "prose":
            yield label.start("label"), label.end()


def _in_markup(passage: Passage, shape: str) -> Iterator[tuple[int, int, Block]]:
    for start, end in shown(passage, shape):
        document = passage.document
        block = document.block_at(end - 1)
        if document.is_own_markup(block) and document.zone_at(end - 1) == "prose":
            yield start, end, block
