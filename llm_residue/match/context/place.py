"""Context tests about where a match stands in its line, block or page."""

import re
from itertools import islice

from llm_residue.match.fold import Folded
from llm_residue.match.hit import REACH, Hit, plain

_HAND_OVER = (
    r"(?is)(?!.*\bexample)\W*(?:(?:sure|certainly|of course|absolutely|okay)[!,.]"
    r"|(?:here|below)(?:'s| is)\b.*\b(?:readme|your)\b).*"
)
_COMMENT_MARKER = r"[ \t]*(?:#+|//+!?|/?\*+|--+|%+)[ \t]{0,2}(?:--+[ \t]*)?"
_WRAPPER = ("...", "…", "[")
_CONJUNCTION = r"(?i)\W*(?:and|but|or|so|then|while|yet|which|because|if|unless|otherwise)\b"


def alone_on_line(hit: Hit) -> bool:
    """Only markers and emphasis share the match's line in its block."""
    return not (hit.before.rpartition("\n")[2] + hit.after.partition("\n")[0]).strip()


def runs_on(hit: Hit) -> bool:
    """The line above leaves a sentence open, so the match only starts a line by wrapping."""
    above = hit.before[-200:].rpartition("\n")[0].rpartition("\n")[2]
    return bool(re.search(r"\w \S*[a-z,][ \t]?\Z", above))


def stands_alone(hit: Hit) -> bool:
    """The match is a note of its own: a whole line or comment, and no part of a sentence."""
    if hit.block.kind == "comment":
        # A second marker or a deep indent makes the line part of an example.
        if not re.fullmatch(_COMMENT_MARKER, Folded(hit.raw_before).text.rpartition("\n")[2]):
            return False
    elif hit.block.kind == "cell" or not alone_on_line(hit):
        return False
    if re.match(_CONJUNCTION, hit.text):
        return False
    if hit.text.startswith(_WRAPPER):
        return True
    continues = hit.text[-1].isalpha() and re.match(r"\s*\n\s*[a-z]", hit.after)
    return not continues and (hit.text[0].isupper() or not runs_on(hit))


def heading_or_item(hit: Hit) -> bool:
    """The match is a heading, a table cell, a button or the start of a list item."""
    if hit.block.kind in ("heading", "term", "cell", "control"):
        return True
    marker = r"(?:[-+*]|\d+[.)])[ \t]|<li\b"
    return hit.block.listed and not hit.before.strip() and bool(re.search(marker, hit.line_before))


def opens_page(hit: Hit) -> bool:
    """The fence comes first in the file, or holds a title and follows a model's hand-over."""
    if (hit.passage.cell or 1) > 1 or hit.block.kind != "code":
        return False
    earlier = list(islice(hit.document.before(hit.block), 4))
    return not earlier or (
        bool(re.match(r"\s*# ", hit.raw_after))
        and all(
            block.kind in ("metadata", "rule") or re.fullmatch(_HAND_OVER, hit.plain_text(block))
            for block in earlier
        )
    )


def after_language_name(hit: Hit) -> bool:
    """The word before stands apart from any sentence, as the name over a code block does."""
    name = re.search(r"(?:(?:\A|[\n:.：。])\s*|\s(?=[a-z]+\Z))[a-z]+(\s*)\Z", hit.before[-80:])
    return name is not None and ("\n" not in name[1] or alone_on_line(hit))


def under_table(hit: Hit) -> bool:
    """The last text above the match is a table's row, and the match is no heading or item."""
    above = hit.passage.text[max(0, hit.start - REACH) : hit.start].rstrip().rpartition("\n")[2]
    is_row = re.search(r"\S(?:\t| {3}| ?\|)|</table>", above.strip())
    return bool(is_row) and hit.block.kind in ("paragraph", "cell")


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


def in_code_block(hit: Hit) -> bool:
    """The match is in a code block, or in a source file's code or strings."""
    return hit.block.kind == "code"


def in_mdx(hit: Hit) -> bool:
    """The page is MDX, where any tag can be the site's own component."""
    return hit.passage.format == "mdx"


def in_html(hit: Hit) -> bool:
    """The page is HTML, where a short line can be the site's own button or footer."""
    return hit.passage.format == "html"
