"""The fixes that edit an address. They go by the link's extent and the grammar of a URL."""

import re
from itertools import groupby
from urllib.parse import quote, unquote

from llm_residue.formats.fold import Folded
from llm_residue.formats.links import CLOSING_PUNCTUATION
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Edits, Repair, Span
from llm_residue.rules.addresses import Parameter, is_campaign_tag, parameters
from llm_residue.rules.forms.match import Match

WEB_TARGET = regex(r"https?://[\w.:@-]+(?:[/?#]|\Z)|#\S")
# Where no markup ends an address, a value with any other character may have run into the next word.
_PLAIN_VALUE = regex(r"(?:[\w%+=~'/-]|\.(?![A-Z][a-z])|:(?!//)|\([\w%+.-]*\))*")
_UNSPACED_SCRIPT = regex("[\u0e00-\u0eff\u2e80-\uffff]")
_MORE_OF_VALUE = regex(r"[|\\(\[][!-~]{0,40}\w")
_WRAPPERS_OWN = regex(r"(?:authuser|hl|sa|source|usg|ust|ved|utm_\w+)=")
_FILE_NAME = regex(r"[^\W_][\w -]*(?:\.[^\W_]+)+")


def remove_parameter(match: Match) -> Edits:
    """Take a parameter out of an address, whole, with the address's other campaign tags."""
    if not (link := match.link):
        return ()
    url = Folded(match.passage.text, link.start, link.end)
    found = parameters(url.text)
    own = next((p for p in found if url.source_offset(p.start) == match.start), None)
    if not own:
        return ()
    rest = own.text[len(match.text) :]
    if link.is_bare and not match.form.campaign and (rest[:1] == "*" or not rest[:1].isascii()):
        # The form knows the whole value, so the address ends with it.
        found = [*found[: found.index(own)], own := own._replace(text=match.text)]
    keeps_tags = match.page.settings.tracking == "assistants"

    def goes(parameter: Parameter) -> bool:
        is_tag = is_campaign_tag(parameter.text) and not match.page.allows(parameter.text)
        return parameter == own or (is_tag and not keeps_tags)

    going = list(filter(goes, found))
    if not all(_has_clear_end(parameter, link.is_bare) for parameter in going):
        return ()
    # After a second question mark, a parameter may belong to an address inside another's value.
    if any(p.is_nested and (p != found[-1] or match.form.campaign) for p in going):
        return ()
    runs = (list(run) for is_going, run in groupby(found, goes) if is_going)
    edits = tuple(Edit(*url.source_span(*_with_separator(url.text, run))) for run in runs)
    if link.is_bare and edits[-1].end == link.end:
        text = match.passage.text
        is_known = going[-1] == own and not match.form.campaign
        may_go_on = not is_known and _MORE_OF_VALUE.match(text, link.end, match.block.end)
        # A mark that comes to end a bare address would be taken for the sentence's.
        if may_go_on or text[edits[-1].start - 1] in CLOSING_PUNCTUATION:
            return ()
    return edits


def use_target(match: Match) -> Edits:
    """Replace a wrapper and its own parameters with the target in the group `target`, decoded."""
    link, text = match.link, match.passage.text
    if "target" not in match.groups or (link and link.start != match.start):
        return ()
    end = link.end if link else match.groups["target"][1]
    query, _, fragment = Folded(text, match.groups["target"][0], end).text.partition("#")
    written, *others = query.split("&")
    # After a target that is not encoded, a parameter may be its own. A plus adds a search word.
    if "+" in written or ("?" in written and not all(map(_WRAPPERS_OWN.match, others))):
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


def name_file(match: Match) -> Edits:
    """Unsafe: replace an address, and a link that has it for a label, with the name of its file."""
    document, link = match.document, match.link
    name = unquote(match.text.rpartition("/")[2])
    if not (link and _FILE_NAME.fullmatch(name)) or document.zone_at(link.start) != "prose":
        return ()
    whole = document.self_labelled(link)
    if not whole or match.block.role == "target":
        return ()
    start, end = whole
    is_named = document.text.endswith(f"{name} ", 0, start)
    return (Repair(start - is_named, end, "" if is_named else name, safe=False),)


def drop_count(match: Match) -> Edits:
    """Unsafe: delete the number of further sources, such as `+1`, that ends the match."""
    count = re.search(r"\+\d+\Z", match.written)
    return (Repair(match.start + count.start(), match.end, safe=False),) if count else ()


def safe_url(url: str, match: Match) -> str:
    """An address that cannot end its link, tag or comment early."""
    url = re.sub(r"""[^\w#-&+-;=?@~!]""", lambda char: quote(char[0], errors="replace"), url)
    return match.document.escaped(url)


def _with_separator(url: str, run: list[Parameter]) -> Span:
    """The question mark stays if a parameter follows, and that one's separator goes instead."""
    start, end = run[0].start, run[-1].end
    return (start, end + 1) if url[start - 1] + url[end : end + 1] == "?&" else (start - 1, end)


def _has_clear_end(parameter: Parameter, is_bare: bool) -> bool:
    """A template's expression can hold a separator of its own."""
    text = parameter.text
    return _is_plain(text) if is_bare else text.count("{") == text.count("}") and "{%" not in text


def _is_plain(value: str) -> bool:
    return bool(_PLAIN_VALUE.fullmatch(value)) and not _UNSPACED_SCRIPT.search(value)
