"""Context tests about links."""

import os
import re
from functools import lru_cache

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Passage
from llm_residue.rules.forms.match import Match

_RELATIVE_TARGET = re.compile(r"""(?:\]\(<?|\]:\s+<?|(?:href|src)=["']?|\s<)[^\s<>"()]*\Z""")
_PAGE_ENDING = r"(?i)(?:\.(?:md|mdx|markdown|qmd|rst|html?|ipynb)|/)\Z"


def in_url(match: Match) -> bool:
    """The match stands in an address: an absolute one, or a link's target."""
    return bool(match.url_before or _RELATIVE_TARGET.search(match.line_before))


def whole_value(match: Match) -> bool:
    """The parameter's value ends where the match does."""
    return not re.match(r"\.?[a-zA-Z0-9%+-]|_+[a-zA-Z0-9]", match.line_after)


def link_label(match: Match) -> bool:
    """The brackets are the label of a link."""
    return match.text.endswith("]") and bool(re.match(r"\((?:\w+:|[./#])\S*\)", match.raw_after))


def names_link_host(match: Match) -> bool:
    """The label names the site that it links to, or the link carries ChatGPT's tag."""
    target = re.match(r"\]\(https?://([^/\s)]+)([^\s)]*)", match.line_after)
    if not target:
        return False
    words = re.findall(r"[a-z]{3,}", match.text.lower())
    return "source=chatgpt" in target[2] or any(word in target[1] for word in words)


def defined_link(match: Match) -> bool:
    """The brackets are a reference, a footnote or a wiki link that leads somewhere."""
    label = re.search(r"\[([^\[\]]*)\]", match.text)
    if not label:
        return False
    is_wiki_link = match.raw_before.endswith("[") and match.raw_after.startswith("]")
    is_citation = match.passage.format == "rst" and match.raw_after.startswith("_")
    return is_wiki_link or is_citation or _label_key(label[1]) in _defined_labels(match.passage)


def link_target(match: Match) -> bool:
    """The match is the whole target of a link or image, and not text in angle brackets."""
    if re.search(r"(?<!\]:)\s<\Z", match.line_before[-4:]):
        return match.line_after.startswith(">`_")
    return not match.line_before.rstrip(" <").endswith("]:") or match.block.role == "target"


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


def _label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


@lru_cache(maxsize=1)
def _defined_labels(passage: Passage) -> set[str]:
    """A footnote's definition is any text; a link's is one address, with perhaps a title."""
    definition = r"""(?m)\[(\^[^\[\]]+)\]:|\[([^\[\]]+)\]:\s*\S+[ \t]*(?:["'(]|$)"""
    found = re.findall(definition, Folded(passage.text).text)
    return {_label_key(footnote or link) for footnote, link in found}
