"""Context tests that tell one vendor's token from its look-alike."""

import re
from functools import lru_cache

from llm_residue.match.hit import REACH, Hit
from llm_residue.read.document import Document

_CLOSING_TAG = r"(?:\\?<|&lt;)/([\w:]+)"
_AS_EXAMPLE = (
    r"(?i)(?:\b(?:like|such as|e\.g\.[,:]?|the form)|(?:\A|\n)\W*(?:example|format):)\s+\Z"
)
_TOKEN_SIGN = r"[a-zA-Z]{4,}|[【†]"  # what stays the same from one token to the next
_WILDCARD = r"\\[dw]|\[\^|\[0-9\]|\.[*+]\?"


def among_private_markers(hit: Hit) -> bool:
    """Another of ChatGPT's private-use markers is near, so these are not icons."""
    return bool(re.search("\ue200[a-z]|\ue204\ue206", hit.raw_before + hit.text + hit.raw_after))


def same_count(hit: Hit) -> bool:
    """Each name has the same `+N` and a capital or a dot, as in a source label and not in a sum."""
    names = re.findall(r"([^+]+)\+(\d+)", hit.text)
    is_sum = any(name.islower() and "." not in name for name, _ in names)
    return len({count for _, count in names}) == 1 and (not is_sum or len(set(names)) == 1)


def in_encoded_data(hit: Hit) -> bool:
    """The match is part of an unbroken run of 80 or more Base64 characters."""
    before = re.split(r"[^A-Za-z0-9+/]", hit.raw_before[-80:])[-1]
    return bool(re.match(r"[A-Za-z0-9+/]{80}", before + hit.text + hit.raw_after[:80]))


def slice_or_port(hit: Hit) -> bool:
    """The brackets slice a variable, or hold a host and its port."""
    name = re.search(r"[\w.]+\Z", hit.before[-40:]) if hit.block.kind == "comment" else None
    sliced = name and ("=" in hit.before or _in_code_below(hit, name[0] + hit.text))
    port = re.search(r":(?:80|443)\]", hit.text) and hit.before.endswith(" ")
    return bool(sliced or port)


def described(hit: Hit) -> bool:
    """A comment gives the token as an example, or the file's code has a pattern for it."""
    if hit.block.kind != "comment":
        return False
    if re.search(_AS_EXAMPLE, hit.before[-40:]):
        return True
    signs = re.findall(_TOKEN_SIGN, hit.text)[:2]
    patterns = _patterns(hit.document)
    return bool(signs) and any(set(signs) <= words for words in patterns)


def unopened_tag(hit: Hit) -> bool:
    """No closing tag in the match ends an element that the page opened before the match."""
    return all(
        _openers(hit.document, tag[1]).get(tag.start(), hit.start) >= hit.start
        for tag in re.compile(_CLOSING_TAG).finditer(hit.document.text, hit.start, hit.end)
    )


def prompt_template(hit: Hit) -> bool:
    """The page also has the tokens that open a turn, so it shows a prompt format."""
    return _opens_turns(hit.document)


def random_ids(hit: Hit) -> bool:
    """An id on one of the page's fences is random, and not a word that someone chose."""
    return _has_random_id(hit.document)


@lru_cache(maxsize=1)
def _patterns(document: Document) -> list[set[str]]:
    """The signs on each line of code that has a wildcard."""
    code = (document.text_of(block) for block in document.blocks() if block.kind == "code")
    lines = (line for text in code for line in text.split("\n") if re.search(_WILDCARD, line))
    return [set(re.findall(_TOKEN_SIGN, line)) for line in lines]


def _in_code_below(hit: Hit, expression: str) -> bool:
    start = hit.document.text.find(expression, hit.end, hit.end + REACH)
    return start >= 0 and hit.document.zone_at(start) == "code"


@lru_cache(maxsize=16)
def _openers(document: Document, name: str) -> dict[int, int]:
    """Where each element opens, by where it closes. Converted pages hold the tags as entities."""
    openers = {}
    # A tag in a code span is a mention, and opens nothing in the prose.
    still_open: dict[bool, list[int]] = {True: [], False: []}
    for tag in re.finditer(rf"(?:\\?<|&lt;)(/?){name}(?![\w:-])", document.text):
        stack = still_open[document.zone_at(tag.start()) == "code"]
        if not tag[1]:
            stack.append(tag.start())
        elif stack:
            openers[tag.start()] = stack.pop()
    return openers


@lru_cache(maxsize=1)
def _opens_turns(document: Document) -> bool:
    opener = r"[|｜](?:im\\?_start|start\\?_header|begin|startoftext|user|assistant)[\w▁]*[|｜]"
    return bool(re.search(opener, document.text, re.IGNORECASE))


@lru_cache(maxsize=1)
def _has_random_id(document: Document) -> bool:
    ids = re.findall(r'(?:```|~~~)[\w+#-]*[ \t]+id="([a-z0-9]{5,8})"', document.text)
    word = r"(?=[a-z]*[aeiouy])(?![a-z]*(?:[^aeiouy\d]{4}|q[^ul]))(?:[a-z]{3,}|ex)\d*"
    return not all(re.fullmatch(word, name) for name in ids)
