"""Context tests about links."""

import os
import re

from llm_residue.rules.addresses import normalise
from llm_residue.rules.forms.match import Match

_PAGE_ENDING = r"(?i)(?:\.(?:md|mdx|markdown|qmd|rst|html?|ipynb)|/)\Z"


def in_url(match: Match) -> bool:
    """The match stands in an address: an absolute one, or a link's target."""
    return bool(match.link and match.link.start < match.start)


def whole_value(match: Match) -> bool:
    """The parameter's value ends where the match does."""
    if match.text.endswith(".com"):  # only another host name goes on from here
        return not re.match(r"(?!http)[-_]?[a-z0-9]|\.[a-z]{2}\b", match.line_after)
    return not re.match(r"\.?[a-zA-Z0-9%+-]|_+[a-zA-Z0-9]", match.line_after)


def link_label(match: Match) -> bool:
    """The brackets are the label of a link."""
    link = match.document.link_after(match.end)
    return bool(link and re.match(r"\w+:|[./#]", link.url))


def names_link_host(match: Match) -> bool:
    """The label names the site that it links to, or the link carries ChatGPT's tag."""
    link = match.document.link_after(match.end + 1)
    if not link or not (address := normalise(link.url)):
        return False
    words = re.findall(r"[a-z]{3,}", match.text.lower())
    return "source=chatgpt" in link.url or any(word in address.host for word in words)


def defined_link(match: Match) -> bool:
    """The brackets are a reference, a footnote or a wiki link that leads somewhere."""
    first_label_end = match.start + match.written.find("]") + 1
    return match.document.holds_reference(match.start, first_label_end)


def link_target(match: Match) -> bool:
    """The match is the whole target of a link or image, and not text in angle brackets."""
    return bool(match.link and match.link.start == match.start)


def links_to_top(match: Match) -> bool:
    """The label names the top of the page, which is where an empty target leads."""
    return bool(re.search(r"(?i)\b(?:top|this page|itself)\b", match.text))


def real_page(match: Match) -> bool:
    """The target names a document or a folder, or a file that exists beside the page."""
    target = re.split(r"[#?]", match.text)[0]
    if "://" in target:
        return False
    if page := match.passage.path:
        # Site generators let a link leave out the page's suffix.
        beside = os.path.join(page.parent, target.lstrip("/"))
        if os.path.exists(beside) or os.path.exists(beside + page.suffix):
            return True
    return "path/to/" not in target.lower() and bool(re.search(_PAGE_ENDING, target))
