"""Where new inline markup works in reST."""

import re

from llm_residue.formats.document import Document


def takes_markup(document: Document, start: int, end: int) -> bool:
    """It cannot nest, and needs a gap on each side. A longer title would outgrow its underline."""
    text, block = document.text, document.block_at(start)
    is_nested = any(text.count(mark, block.start, start) % 2 for mark in ("*", "**", "`"))
    return (
        block.role == "paragraph"
        and not is_nested
        and bool(re.fullmatch(r"""[\s(\["'/-]?""", text[start - 1 : start]))
        and bool(re.fullmatch(r"""[\s.,;:!?)\]"'/-]?""", text[end : end + 1]))
    )
