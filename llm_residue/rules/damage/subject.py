"""What a page says that it is about. One that teaches a markup shows that markup on purpose."""

import re
from itertools import islice

from llm_residue.formats.document import Document
from llm_residue.model.block import Block


def is_headed(document: Document, block: Block, subject: re.Pattern[str]) -> bool:
    """Whether the page's title, or the nearest heading above a block, names the subject."""
    title = [other for other in islice(document.blocks(), 3) if other.is_title]
    above = [other for other in islice(document.before(block), 50) if other.role == "heading"]
    return any(subject.search(document.text_of(heading)) for heading in title + above[:1])
