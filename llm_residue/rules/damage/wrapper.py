"""Tell a `markdown` fence round a page's own text from a sample of Markdown."""

import re
from itertools import islice

from llm_residue.formats.fences import MARKDOWN_NAMES
from llm_residue.formats.markup import heading_count
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.regex import regex

LEAST_SHARE = 0.7  # of the page, for a fence that only titles precede

_HAND_OVER = regex(
    r"(?is)\W*(?:(?:sure|certainly|of course|absolutely|okay)[!,.]"
    r"|(?:here|below)(?:'s|’s| is) (?:the|your) (?:\w+ ){0,2}"
    r"(?:translat\w+|rewritten|revised|corrected|converted|formatted|requested)\b)"
)
_ANNOUNCES_SAMPLE = regex(
    r"(?i)exampl|templat|sample|snippet|prompt|syntax|skeleton|\bformat\b|markdown|\.md\b|copy"
    r"|e[jx]emplo?|plantilla|modèle|modelo|beispiel|vorlage|пример|шаблон|例|模板|テンプレ|예시|템플릿"
)


def is_wrapper(passage: Passage, block: Block) -> bool:
    document = passage.document
    if block.language.lower() not in MARKDOWN_NAMES or block.parent:
        return False
    lines = document.fence_lines(block)
    nearest = islice(document.before(block), 6)
    earlier = [b for b in nearest if b.role != "rule" and document.zone_at(b.start) != "hidden"]
    if not earlier:
        return (passage.cell or 1) == 1
    end = lines[1][0] if len(lines) > 1 else len(passage.text)
    headings = heading_count(passage.text[block.start : end])
    lead_in = document.text_of(earlier[0])
    if earlier[0].role == "paragraph" and _HAND_OVER.match(lead_in):
        return headings > 0 and not re.search("(?i)exampl|templat|sample", lead_in)
    titles = [other for other in earlier if other.role != "metadata"]
    if passage.cell or len(titles) > 1 or any(title.role != "heading" for title in titles):
        return False
    if any(_ANNOUNCES_SAMPLE.search(document.text_of(title)) for title in titles):
        return False
    fills_page = end - block.start >= LEAST_SHARE * (len(passage.text) - block.start)
    return fills_page and headings > len(titles)
