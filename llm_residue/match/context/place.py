"""Context tests about where a match stands in its line, block or page."""

import re

from llm_residue.match.hit import Hit, plain

_LANGUAGE_LINE = re.compile(r"(?:\A|\n)[ \t>]*[A-Za-z][a-z0-9+#-]{0,15}[ \t]*\n\s*\Z")


def alone_on_line(hit: Hit) -> bool:
    """Only markers and emphasis share the line."""
    return not plain(hit.line_before).strip() and not plain(hit.line_after).strip()


def heading_or_item(hit: Hit) -> bool:
    """The match is a heading, a table cell, a button or the start of a list item."""
    if hit.block.kind in ("heading", "term", "cell", "control"):
        return True
    return hit.block.listed and not hit.before.strip()


def page_start(hit: Hit) -> bool:
    """Nothing but front matter comes before the match's block."""
    return all(block.kind == "metadata" for block in hit.document.before(hit.block))


def after_language_name(hit: Hit) -> bool:
    """The line above is one word, as the language name over a chat window's code is."""
    return bool(_LANGUAGE_LINE.search(hit.passage.text[max(0, hit.start - 60) : hit.start]))


def fills_fence(hit: Hit) -> bool:
    """The match is all that a fenced block holds."""
    span = hit.document.span_at(hit.start)
    if hit.block.kind != "code" or span.start == hit.block.start:
        return False
    return not (hit.raw_before.partition("\n")[2] + hit.raw_after).strip("`~ \t\n>")


def starts_code_block(hit: Hit) -> bool:
    """The match is the first text of a code block in a page."""
    if hit.block.kind != "code" or hit.passage.format.startswith("code:"):
        return False
    start = hit.document.span_at(hit.start).start
    return hit.start - start < 200 and not plain(hit.passage.text[start : hit.start]).strip()


def unopened_tag(hit: Hit) -> bool:
    """The match begins with a closing tag that nothing before it opens."""
    tag = re.match(r"</([\w:]+)", hit.text)
    return not tag or not re.search(rf"<{tag[1]}[\s>]", hit.passage.text[: hit.start])


def in_mdx(hit: Hit) -> bool:
    """The page is MDX, where any tag can be the site's own component."""
    return hit.passage.format == "mdx"
