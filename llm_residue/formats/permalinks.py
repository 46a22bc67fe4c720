"""The marks that a website shows beside its headings, in text that was copied from it."""

import re
from collections.abc import Iterator

from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

# A link within the page is the author's own. A `#` after a short word or a capital is a name: C#.
_MARK = regex(
    r"\[(?:¶|\\?#|🔗)\]\(https?://[^\s()#]+#[^\s()]+(?: \"[^\"\n]*\")?\)"
    r"|(?<=[\w?!)`])¶$|(?P<hash>(?:(?<=[a-z]{4})|(?<=[a-z][?!)]))#$)"
)
_HEADING = regex(r"^#{1,6} .*[^\s]", re.MULTILINE)


def permalinks(passage: Passage) -> Iterator[Span]:
    text = passage.text
    marks = [m for line in _HEADING.finditer(text) if (m := _MARK.search(text, *line.span()))]
    # One heading may end in a word such as "Part#". A website marks them all.
    if sum(bool(mark["hash"]) for mark in marks) < 2:
        marks = [mark for mark in marks if not mark["hash"]]
    for mark in marks:
        document = passage.document
        is_heading = document.block_at(mark.start()).role == "heading"
        if is_heading and document.zone_at(mark.start()) == "prose":
            yield mark.span()
