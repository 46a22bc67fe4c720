"""Context tests about links."""

import re

from llm_residue.match.hit import Hit

_RELATIVE_TARGET = re.compile(r"""(?:\]\(<?|\]:\s+<?|(?:href|src)=["']?|\s<)[^\s<>"()]*\Z""")


def in_url(hit: Hit) -> bool:
    """The match stands in an address: an absolute one, or a link's target."""
    return bool(hit.url_before or _RELATIVE_TARGET.search(hit.line_before))


def whole_value(hit: Hit) -> bool:
    """The parameter's value ends where the match does."""
    return not re.match(r"\.?[a-zA-Z0-9%+-]|_+[a-zA-Z0-9]", hit.line_after)


def link_label(hit: Hit) -> bool:
    """The brackets are the label of a link."""
    return hit.text.endswith("]") and bool(re.match(r"\((?:\w+:|[./#])\S*\)", hit.raw_after))


def defined_footnote(hit: Hit) -> bool:
    """The page defines the footnote that the match starts with."""
    return f"{hit.text.partition(']')[0]}]:" in hit.passage.text
