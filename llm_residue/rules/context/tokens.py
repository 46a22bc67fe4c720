"""Context tests that tell one vendor's token from its look-alike."""

import re
from functools import lru_cache

from llm_residue.formats import markup
from llm_residue.formats.document import Document
from llm_residue.formats.samples import in_sample_comment
from llm_residue.rules.forms.match import REACH, Match

_AS_EXAMPLE = (
    r"(?i)(?:\b(?:like|such as|e\.g\.[,:]?|the form)|(?:\A|\n)\W*(?:example|format):)\s+\Z"
)
_TOKEN_SIGN = r"[a-zA-Z]{4,}|[【†]"  # what stays the same from one token to the next
_MORE_TOKENS = (
    r"(?::+contentReference)?(?:\[[^\[\]]*\](?:\{[^{}]*\})?|【[^【】]*】)|\ue200[^\ue201]*"
)
_COMMENT_WORDS = r"[^\W\d_]{2}[^#/\"']{0,200}\Z"
_ABOUT_TOKENS = r"(?i)citation|\bcites?\b|marker|\btokens? like|residue|artifacts? like|\bstrips?\b"
_WILDCARD = r"\\[dw]|\[\^|\[0-9\]|\.[*+]\?"


def among_private_markers(match: Match) -> bool:
    """Another of ChatGPT's private-use markers is near, so these are not icons."""
    return bool(
        re.search("\ue200[a-z]|\ue204\ue206", match.raw_before + match.text + match.raw_after)
    )


def same_count(match: Match) -> bool:
    """Each name has the same `+N` and a capital or a dot, as in a source label and not in a sum."""
    names = re.findall(r"([^+]+)\+(\d+)", match.text)
    is_sum = any(name.islower() and "." not in name for name, _ in names)
    return len({count for _, count in names}) == 1 and (not is_sum or len(set(names)) == 1)


def in_encoded_data(match: Match) -> bool:
    """The match is part of an unbroken run of 80 or more Base64 characters."""
    before = re.split(r"[^A-Za-z0-9+/]", match.raw_before[-80:])[-1]
    return bool(re.match(r"[A-Za-z0-9+/]{80}", before + match.text + match.raw_after[:80]))


def slice_or_port(match: Match) -> bool:
    """The brackets slice a variable, or hold a host and its port."""
    name = re.search(r"[\w.]+\Z", match.before[-40:]) if match.block.role == "comment" else None
    sliced = name and ("=" in match.before or _in_code_below(match, name[0] + match.text))
    port = re.search(r":(?:80|443)\]", match.text) and match.before.endswith(" ")
    return bool(sliced or port)


def described(match: Match) -> bool:
    """A comment gives the token as an example, or the file's code has a pattern for it."""
    if match.block.role != "comment":
        return False
    if re.search(_AS_EXAMPLE, match.before[-40:]):
        return True
    signs = tuple(re.findall(_TOKEN_SIGN, match.text)[:2])
    return bool(signs) and _has_pattern(match.document, signs)


def trails_sample_comment(match: Match) -> bool:
    """The token ends a worded comment of a code sample, on a page that is not about such tokens."""
    words = re.search(_COMMENT_WORDS, match.line_before)
    if not words or re.search(r"\w", re.sub(_MORE_TOKENS, "", match.line_after)):
        return False
    if not in_sample_comment(match.document, match.start - len(words[0])):
        return False
    return not re.search(
        _ABOUT_TOKENS, re.sub(_MORE_TOKENS, "", match.document.text_of(match.block))
    )


def unopened_tag(match: Match) -> bool:
    """No closing tag in the match ends an element that the page opened before the match."""
    return not markup.closes_earlier_element(match.document, match.start, match.end)


def prompt_template(match: Match) -> bool:
    """The page also has the tokens that open a turn, so it shows a prompt format."""
    return _opens_turns(match.document)


def random_ids(match: Match) -> bool:
    """An id on one of the page's fences is random, and not a word that someone chose."""
    return _has_random_id(match.document)


@lru_cache(maxsize=16)
def _has_pattern(document: Document, signs: tuple[str, ...]) -> bool:
    """Whether a line of code has these signs and a wildcard."""
    text, end = document.text, 0
    while (offset := text.find(signs[0], end)) >= 0:
        block = document.block_at(offset)
        start, end = document.line_span(offset)
        end = max(min(end, block.end), offset + 1)
        code = text[max(start, block.start) : end] if block.role == "code" else ""
        if re.search(_WILDCARD, code) and set(signs) <= set(re.findall(_TOKEN_SIGN, code)):
            return True
    return False


def _in_code_below(match: Match, expression: str) -> bool:
    start = match.document.text.find(expression, match.end, match.end + REACH)
    return start >= 0 and match.document.zone_at(start) == "code"


@lru_cache(maxsize=1)
def _opens_turns(document: Document) -> bool:
    opener = r"[|｜](?:im\\?_start|start\\?_header|begin|startoftext|user|assistant)[\w▁]*[|｜]"
    return bool(re.search(opener, document.text, re.IGNORECASE))


@lru_cache(maxsize=1)
def _has_random_id(document: Document) -> bool:
    infos = " ".join(block.info for block in document.blocks())
    ids = re.findall(r'(?:^| )id="([a-z0-9]{5,8})"', infos)
    word = r"(?=[a-z]*[aeiouy])(?![a-z]*(?:[^aeiouy\d]{4}|q[^ul]))(?:[a-z]{3,}|ex)\d*"
    return not all(re.fullmatch(word, name) for name in ids)
