"""Read text that may be reST or Markdown, as a docstring may. What either shows as code is code."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from llm_residue.formats.comments import FENCED_SAMPLE
from llm_residue.formats.document import Document
from llm_residue.formats.rst import PROSE_ROLES, Rst
from llm_residue.model.block import Block, Region
from llm_residue.model.regex import regex

# Docstrings often lack the blank line that a parser needs before an example.
_SAMPLE = regex(rf"{FENCED_SAMPLE}.*|^[ \t]*>>>(?: .*)?$(?:\n.*\S.*)*", re.MULTILINE)
_SECTION = regex(r"(?!Example|Usage|Sample)(?:[A-Z][a-z]+(?: [A-Za-z]+)?:|(?:!!!|\?\?\?).*)")
_DEEPER_LINE = regex(r"[ \t]*\n[ \t]+\S")
_PROSE_ROLE = regex(rf":(?:{'|'.join(PROSE_ROLES)}):\Z")
_ROLE = regex(r"(?::[\w.+-]+)+:\Z")


class Docstring(Document):
    def _parse(self, start: int, end: int) -> Iterator[Block]:
        for sample in _SAMPLE.finditer(self.text):
            yield from self._between(start, sample.start())
            yield Block("code", *sample.span(), language=_language(sample))
            start = sample.end()
        yield from self._between(start, end)

    def _render(self, block: Block) -> str:
        return self._rst._render(block)

    def _inline(self, text: str) -> Iterable[Region]:
        return _regions(text)

    def is_own_markup(self, block: Block) -> bool:
        return block.inline is _regions and block.role not in ("marker", "target")

    def holds_reference(self, start: int, end: int) -> bool:
        return self._rst.holds_reference(start, end)

    def link_markup(self, label: str, url: str) -> str:
        return f"{label} <{url}>"

    def _between(self, start: int, end: int) -> Iterator[Block]:
        """What reST takes for a quotation is Markdown's code, or else the body of a section."""
        in_section = start > 0  # the text goes on after an example, at any indent
        for block in self._rst.blocks_in(start, end, None):
            if not block.quoted:
                hangs = _DEEPER_LINE.match(self.text, block.end)  # no code can follow so closely
                in_section = bool(hangs or _SECTION.fullmatch(self.text_of(block)))
            if block.quoted and not in_section and block.role != "hidden":
                yield block._replace(role="code", inline=None)
            else:
                yield block._replace(inline=block.inline and _regions)

    @cached_property
    def _rst(self) -> Rst:
        return Rst(self.text, "rst")


class Value(Docstring):
    """A title, a caption or a translated message."""

    has_own_controls = True


def _language(sample: re.Match[str]) -> str:
    return sample[0].partition("\n")[0].strip("`~ \t") if sample["fence"] else "pycon"


def _regions(text: str) -> Iterator[Region]:
    if "`" not in text and "<" not in text:
        return
    from llm_residue.formats.markdown_inline import markdown_regions

    for region in markdown_regions(text):
        before = text[max(region.start - 40, 0) : region.start]
        if text[region.start] != "`":
            yield region
        elif not (text.startswith("_", region.end) or _PROSE_ROLE.search(before)):  # reST's links
            role = _ROLE.search(before)
            yield region._replace(start=region.start - (len(role[0]) if role else 0))
