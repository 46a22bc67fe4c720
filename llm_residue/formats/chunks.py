"""The cells that a Quarto, R Markdown, MyST or jupytext page runs. They are no samples."""

import re
from collections.abc import Iterator

from llm_residue.formats.document import Document
from llm_residue.formats.inset import Inset, tags_in
from llm_residue.formats.python import docstrings, outline_of
from llm_residue.formats.scripts import magic_cell
from llm_residue.formats.table import code_format
from llm_residue.formats.values import captions
from llm_residue.model.regex import regex

# To jupytext, a fence in any other language is part of a text cell.
_JUPYTEXT_LANGUAGES = (
    r"python[23]?|r|julia|bash|sh|sql|c\+\+|csharp|fsharp|go|groovy|haskell|java|javascript|js|lua"
    r"|matlab|ocaml|octave|perl|powershell|ruby|rust|scala|scheme|clojure|stata|sas|typescript"
)
OPENERS = {
    "quarto": regex(r"``` ?\{(\w+)(?:[ ,].*)?\}"),
    "markdown": regex(r"(?:```|:::)\{code-cell\} *(\w*)"),
    "jupytext": regex(rf"^`{{3,}} *({_JUPYTEXT_LANGUAGES})(?: .*)?$", re.M | re.I),
}
_OPTIONS = regex(r"[ \t]*---\n(?:.*\n)*?[ \t]*---\n|(?:[ \t]*(?::[\w-]+:|\S+\|).*\n)*")
_NOT_RUN = regex(r"\beval *[:=] *(?:false|F(?:ALSE)?)\b|\.noeval\b")
# jupytext keeps these as one cell each, whatever fences they hold.
_REGION = regex(r"^<!-- *#(region|markdown|md|raw)\b(?s:.*?)(?:^<!-- *#end\1|\Z)", re.M)


def chunks(page: Document, kind: str) -> Iterator[Inset]:
    text = page.text
    cells = _REGION.sub(lambda region: " " * len(region[0]), text) if kind == "jupytext" else text
    for opener in OPENERS[kind].finditer(cells):
        block = page.block_at(opener.start())
        regions = page.regions(block) if block.role == "code" else []
        if len(regions) < 2 or opener.start() >= regions[1].start:  # it is shown in a sample
            continue
        start, end, _ = regions[1]
        code = next(_OPTIONS.finditer(text, start, end)).end()
        options = text[opener.start() : code]
        yield from captions(text, opener.start(), code)
        if _NOT_RUN.search(options):
            continue
        cell = Inset(start, end, code_format(opener[1] or "python"), tags=tags_in(options))
        if magic := magic_cell(text[code:end]):
            yield cell._replace(start=code + magic.start, format=magic.format)
        else:
            yield cell
            if cell.format == "code:python":
                yield from _docstrings(text, code, end)


def _docstrings(text: str, start: int, end: int) -> Iterator[Inset]:
    code = text[start:end]
    for inset in docstrings(code, outline_of(code), is_cell=True):
        yield inset._replace(start=start + inset.start, end=start + inset.end)
