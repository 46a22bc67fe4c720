"""Context tests that tell one vendor's token from its look-alike."""

import re

from llm_residue.match.hit import Hit


def among_private_markers(hit: Hit) -> bool:
    """Another of ChatGPT's private-use markers is near, so these are not icons."""
    return bool(re.search("\ue200[a-z]|\ue204\ue206", hit.raw_before + hit.text + hit.raw_after))


def same_count(hit: Hit) -> bool:
    """Each name has the same `+N` and a capital or a dot, as in a source label and not in a sum."""
    names = re.findall(r"([^+]+)\+(\d+)", hit.text)
    is_sum = any(name.islower() and "." not in name for name, _ in names)
    return len({count for _, count in names}) == 1 and (not is_sum or len(set(names)) == 1)


def slice_or_port(hit: Hit) -> bool:
    """The brackets slice a variable, or hold a host and its port."""
    sliced = hit.block.kind == "comment" and re.search(r"[\w.]\Z", hit.before) and "=" in hit.before
    port = re.search(r":(?:80|443)\]", hit.text) and hit.before.endswith(" ")
    return bool(sliced or port)
