"""Context tests about where a match stands in its line, block or page."""

import re
from itertools import islice

from llm_residue.formats.comments import is_one_leader
from llm_residue.formats.fold import Folded
from llm_residue.formats.markup import starts_with_title
from llm_residue.rules.forms.match import REACH, Match

_HAND_OVER = (
    r"(?is)(?!.*\bexample)\W*(?:(?:sure|certainly|of course|absolutely|okay)[!,.]"
    r"|(?:here|below)(?:'s| is)\b.*\b(?:readme|your)\b).*"
)
_WRAPPER = ("...", "…", "[")
_CONJUNCTION = r"(?i)\W*(?:and|but|or|so|then|while|yet|which|because|if|unless|otherwise)\b"


def alone_on_line(match: Match) -> bool:
    """Only markers and emphasis share the match's line in its block."""
    return not (match.before.rpartition("\n")[2] + match.after.partition("\n")[0]).strip()


def runs_on(match: Match) -> bool:
    """The line above leaves a sentence open, so the match only starts a line by wrapping."""
    above = match.before[-200:].rpartition("\n")[0].rpartition("\n")[2]
    return bool(re.search(r"\w \S*[a-z,][ \t]?\Z", above))


def stands_alone(match: Match) -> bool:
    """The match is a note of its own: a whole line or comment, and no part of a sentence."""
    if match.block.role == "comment":
        if not is_one_leader(Folded(match.raw_before).text.rpartition("\n")[2]):
            return False
    elif match.block.role == "cell" or not alone_on_line(match):
        return False
    if re.match(_CONJUNCTION, match.text):
        return False
    if match.text.startswith(_WRAPPER):
        return True
    continues = match.text[-1].isalpha() and re.match(r"\s*\n\s*[a-z]", match.after)
    return not continues and (match.text[0].isupper() or not runs_on(match))


def heading_or_item(match: Match) -> bool:
    """The match is a heading, a table cell, a button or the start of a list item."""
    if match.block.role in ("heading", "term", "cell", "control"):
        return True
    return not match.before.strip() and match.document.starts_item(match.block)


def opens_page(match: Match) -> bool:
    """The fence comes first in the file, or holds a title and follows a model's hand-over."""
    if (match.passage.cell or 1) > 1 or match.block.role != "code":
        return False
    earlier = list(islice(match.document.before(match.block), 4))
    return not earlier or (
        starts_with_title(match.raw_after)
        and all(
            block.role in ("metadata", "rule") or re.fullmatch(_HAND_OVER, match.plain_text(block))
            for block in earlier
        )
    )


def after_language_name(match: Match) -> bool:
    """The word before stands apart from any sentence, as the name over a code block does."""
    name = re.search(r"(?:(?:\A|[\n:.：。])\s*|\s(?=[a-z]+\Z))[a-z]+(\s*)\Z", match.before[-80:])
    return name is not None and ("\n" not in name[1] or alone_on_line(match))


def under_table(match: Match) -> bool:
    """The last text above the match is a table's row, and the match is no heading or item."""
    if match.block.role not in ("paragraph", "cell"):
        return False
    nearest = (b for b in islice(match.document.before(match.block), 5) if b.role != "marker")
    follows_cell = not match.before.strip() and next(nearest, match.block).role == "cell"
    # A pasted table often keeps only the tabs or spaces between its cells.
    above = match.passage.text[max(0, match.start - REACH) : match.start].rstrip()
    return follows_cell or bool(re.search(r"\S(?:\t| {3}| ?\|)", above.rpartition("\n")[2]))


def fills_fence(match: Match) -> bool:
    """The match is all that a fenced block holds."""
    body = match.document.region_at(match.start)
    if match.block.role != "code" or body.start == match.block.start:
        return False
    beside = ((body.start, match.start), (match.end, max(match.end, body.end)))
    return all(match.document.blank.fullmatch(match.passage.text, *span) for span in beside)


def starts_code_block(match: Match) -> bool:
    """The match is the first text of a code block in a page."""
    if match.block.role != "code" or match.passage.is_program:
        return False
    start = match.document.region_at(match.start).start
    return (
        match.start - start < 200
        and not match.document.prose(match.block, start, match.start).text.strip()
    )


def in_code_block(match: Match) -> bool:
    """The match is in a code block, or in a source file's code or strings."""
    return match.block.role == "code"


def in_sample(match: Match) -> bool:
    """The match is in a code block of a page, or in a notebook's code cell."""
    return match.block.role == "code" and not in_source_file(match)


def in_source_file(match: Match) -> bool:
    """The file is source code, and no page or notebook."""
    return match.passage.is_program and not match.passage.cell


def in_quotation(match: Match) -> bool:
    """The match is in a block quotation or a table's cell, where text is often shortened."""
    return match.block.quoted or match.block.role == "cell"


def in_mdx(match: Match) -> bool:
    """The page is MDX, where any tag can be the site's own component."""
    return match.document.has_components


def in_html(match: Match) -> bool:
    """The page is HTML, where a short line can be the site's own button or footer."""
    return match.document.has_own_controls
