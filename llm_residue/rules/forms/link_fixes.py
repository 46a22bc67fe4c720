"""The fixes that edit an address. They go by the link's extent and the grammar of a URL."""

import re
from itertools import groupby
from urllib.parse import quote, unquote

from llm_residue.formats.fold import Folded
from llm_residue.model.text import Edit
from llm_residue.rules.addresses import Parameter, is_campaign_tag, parameters
from llm_residue.rules.forms.match import Match

WEB_TARGET = re.compile(r"https?://[^/\s]|#\S")
# In a bare address, anything else may be the text that follows it.
_PLAIN_VALUE = re.compile(r"(?:[\w%+.=~'/-]|:(?!//)|\([\w%+.-]*\))*")
_UNSPACED_OR_STRAY = re.compile("[\u0e00-\u0eff\u2e80-\uffff]")
_WRAPPERS_OWN = re.compile(r"(?:authuser|hl|sa|source|usg|ust|ved|utm_\w+)=")


def remove_parameter(match: Match) -> tuple[Edit, ...]:
    """Take a parameter out of an address, whole, with the address's other campaign tags."""
    if not (link := match.link):
        return ()
    url = Folded(match.passage.text, link.start, link.end)
    found = parameters(url.text)
    own = next((p for p in found if url.source_offset(p.start) == match.start), None)
    if not own:
        return ()
    if link.is_bare and not match.form.campaign and not _is_plain(own.text):
        # The form knows the whole value, so the address ends with it.
        found = [*found[: found.index(own)], own := own._replace(text=match.text)]
    keeps_tags = match.page.settings.tracking == "assistants"

    def goes(parameter: Parameter) -> bool:
        is_tag = is_campaign_tag(parameter.text) and not match.page.allows(parameter.text)
        return parameter == own or (is_tag and not keeps_tags)

    if not all(_has_clear_end(p, link.is_bare) for p in found if goes(p)):
        return ()
    edits = []
    for is_going, group in groupby(found, goes):
        first, *_, last = (run := list(group))[:1] + run
        # The question mark stays if a parameter follows, and that one's separator goes instead.
        keeps_mark = first.opens_query and url.text.startswith("&", last.end)
        span = (first.start, last.end + 1) if keeps_mark else (first.start - 1, last.end)
        edits += [Edit(*url.source_span(*span))] * is_going
    return tuple(edits)


def use_target(match: Match) -> tuple[Edit, ...]:
    """Replace a wrapper and its own parameters with the target in the group `target`, decoded."""
    link, text = match.link, match.passage.text
    if "target" not in match.groups or (link and link.start != match.start):
        return ()
    end = link.end if link else match.groups["target"][1]
    query, _, fragment = Folded(text, match.groups["target"][0], end).text.partition("#")
    written, *others = query.split("&")
    # After a target that is not encoded, a parameter may be the target's.
    if "?" in written and not all(map(_WRAPPERS_OWN.match, others)):
        return ()
    is_bare = not link or link.is_bare
    if is_bare and not all(map(_is_plain, re.split("[?&#]|://", f"{query}#{fragment}"))):
        return ()
    target = unquote(written) + f"#{fragment}" * bool(fragment)
    if not WEB_TARGET.match(target) or (target[0] == "#" and is_bare) or "\ufffd" in target:
        return ()
    # The scheme stays where it can, since it is what makes `<https://…>` a link.
    kept = len("https://") * (target[:8] == text[match.start : match.start + 8] == "https://")
    return (Edit(match.start + kept, max(end, match.end), safe_url(target[kept:], match)),)


def safe_url(url: str, match: Match) -> str:
    """An address that cannot end its link, tag or comment early."""
    url = re.sub(r"""[^\w#-&+-;=?@~!]""", lambda char: quote(char[0], errors="replace"), url)
    return match.document.escaped(url)


def _has_clear_end(parameter: Parameter, is_bare: bool) -> bool:
    """A template's expression can hold a separator of its own."""
    text = parameter.text
    return _is_plain(text) if is_bare else text.count("{") == text.count("}") and "{%" not in text


def _is_plain(value: str) -> bool:
    return bool(_PLAIN_VALUE.fullmatch(value)) and not _UNSPACED_OR_STRAY.search(value)
