"""The cells that a Quarto, R Markdown or MyST page runs. They are its code, and no samples."""

import re
from collections.abc import Iterator

from llm_residue.formats.document import Document
from llm_residue.formats.inset import Inset, tags_in
from llm_residue.formats.table import code_format
from llm_residue.formats.values import captions

OPENERS = {
    "quarto": re.compile(r"``` ?\{(\w+)(?:[ ,].*)?\}"),
    "markdown": re.compile(r"(?:```|:::)\{code-cell\} *(\w*)"),
}
_OPTIONS = re.compile(r"[ \t]*---\n(?:.*\n)*?[ \t]*---\n|(?:[ \t]*(?::[\w-]+:|\S+\|).*\n)*")
_NOT_RUN = re.compile(r"\beval *[:=] *(?:false|F(?:ALSE)?)\b")


def chunks(page: Document) -> Iterator[Inset]:
    text = page.text
    for opener in OPENERS[page.format].finditer(text):
        block = page.block_at(opener.start())
        regions = page.regions(block) if block.role == "code" else []
        if len(regions) < 2 or opener.start() >= regions[1].start:  # it is shown in a sample
            continue
        start, end, _ = regions[1]
        code = next(_OPTIONS.finditer(text, start, end)).end()
        options = text[opener.start() : code]
        yield from captions(text, opener.start(), code)
        if not _NOT_RUN.search(options):
            yield Inset(start, end, code_format(opener[1] or "python"), tags=tags_in(options))
