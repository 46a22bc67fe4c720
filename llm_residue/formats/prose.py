"""A block as it reads. Markdown gets pasted into every format, so its markers go everywhere."""

import re

from llm_residue.formats.comments import LEADER
from llm_residue.formats.fold import Folded
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, MappedText

BULLET = r"[-+*•](?= )|\d+[.)](?= )"
_MARKERS = rf">|#+|{BULLET}|\[[ x]\]"
_PAGE_MARGIN = regex(rf"^(?:[ \t]*+(?:{_MARKERS}))+", re.MULTILINE)
_CODE_MARGIN = regex(rf"^(?:[ \t]*+(?:{LEADER}|{_MARKERS}))+", re.MULTILINE)
_UNDERLINE = regex(r"\n[ \t>]*([^\w\s])\1*[ \t]*\Z")
_INLINE = regex(r"</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>|\*+/?|~~|(?<![^\W_])_+|_+(?![^\W_])")


def prose_of(text: str, block: Block, start: int, end: int) -> MappedText:
    """Line ends stay, and so does a tag that `start` or `end` cuts through."""
    folded = Folded(text, start, end)
    in_mid_line = start > block.start and text[start - 1] != "\n"
    markers = [*margin_of(block).finditer(folded.text, in_mid_line)]
    if block.role == "heading" and end == block.end:
        markers += _UNDERLINE.finditer(folded.text)
    bare = MappedText(folded, sorted(Edit(*marker.span()) for marker in markers))
    return MappedText(bare, (Edit(*markup.span()) for markup in _INLINE.finditer(bare.text)))


def margin_of(block: Block) -> re.Pattern[str]:
    """What its lines can start with, before their text."""
    return _CODE_MARGIN if block.role in ("comment", "code") else _PAGE_MARGIN
