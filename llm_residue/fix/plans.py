"""The named fixes that a form can ask for. Each turns a hit into edits, or into none."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import quote, unquote

from llm_residue.finding import Edit
from llm_residue.match.hit import Hit
from llm_residue.read.source import Passage

Edits = tuple[Edit, ...]

_SEPARATOR_BEFORE = re.compile(r"(?:&amp;|&#0*38;|&#x26;|\\?[&?])\Z")
_SEPARATOR_AFTER = re.compile(r"&amp;|&#0*38;|&#x26;|\\?&")
_WEB_TARGET = re.compile(r"https?://[^/\s]|#\S")
_BLANK = re.compile(r"\s*+")
_FENCE_LINE = re.compile(r"^(`{3,}|~{3,}|:{3,})(.*)$", re.MULTILINE)


def plan_edits(hit: Hit) -> Edits:
    # Narrowing a cell would break a reST table.
    if not hit.form.fix or hit.block.rigid:
        return ()
    return FIXES[hit.form.fix](hit)


def drop(hit: Hit) -> Edits:
    """Delete the match, with the spaces before it and any line that it leaves empty."""
    return (Edit(hit.start, hit.end, tidy=True),)


def drop_line(hit: Hit) -> Edits:
    """Delete the match's line, with the emphasis or comment marker round the match."""
    before, after = hit.line_before, hit.line_after
    if not re.fullmatch(r"[ \t]*(?:#+|//+)?[ \t*_]*", before) or after.strip(" \t*_"):
        return drop(hit)
    return (Edit(hit.start - len(before), hit.end + len(after), tidy=True),)


def delete(hit: Hit) -> Edits:
    """Delete the match and keep the space before it."""
    ends_line = not hit.line_after.strip()
    return (Edit(hit.start, hit.end, tidy=ends_line or hit.line_after[0] == " "),)


def unwrap(hit: Hit) -> Edits:
    """Delete all but the group `keep`."""
    if not hit.group("keep").strip():
        return drop(hit)
    start, end = hit.groups["keep"]
    return tuple(Edit(*span) for span in ((hit.start, start), (end, hit.end)) if span[0] < span[1])


def unquote_name(hit: Hit) -> Edits:
    """Replace the match with the JSON string in the group `keep`."""
    try:
        name = json.loads(f'"{hit.group("keep")}"')
    except json.JSONDecodeError:
        return ()
    if name == hit.group("keep"):
        return unwrap(hit)
    return (Edit(hit.start, hit.end, name),) if name.isprintable() and "<" not in name else ()


def make_link(hit: Hit) -> Edits:
    """Link the group `keep` to the group `target`; without a web address, keep the label."""
    label, target = hit.group("keep"), hit.group("target")
    if not _WEB_TARGET.match(target):
        return unwrap(hit)
    target = _safe_url(target, hit)
    if hit.passage.format == "rst":
        link = f"`{label} <{target}>`__"
    elif hit.passage.format == "html":
        link = f'<a href="{target}">{label}</a>'
    else:
        link = f"[{label}]({target})"
    return () if set(label) & set("[]<>`") else (Edit(hit.start, hit.end, link),)


def remove_parameter(hit: Hit) -> Edits:
    """Take a parameter out of an address, with one separator."""
    before = _SEPARATOR_BEFORE.search(hit.line_before[-8:])
    if not before:
        return ()
    if before[0].endswith("?") and (after := _SEPARATOR_AFTER.match(hit.line_after)):
        return (Edit(hit.start, hit.end + after.end()),)
    return (Edit(hit.start - len(before[0]), hit.end),)


def use_target(hit: Hit) -> Edits:
    """Replace a wrapper with the address or anchor in the group `target`, decoded once."""
    target = unquote(hit.group("target").replace("\\", ""))
    is_linked = hit.line_before.endswith(("](", '="', "='"))
    if not _WEB_TARGET.match(target) or (target[0] == "#" and not is_linked):
        return ()
    return (Edit(hit.start, hit.end, _safe_url(target, hit)),)


def drop_container(hit: Hit) -> Edits:
    """Delete a `:::` opener and its own closing line, if it has one."""
    closer = _container_closers(hit.passage).get(hit.passage.line_span(hit.start)[0])
    return (*drop(hit), Edit(*closer, tidy=True)) if closer else drop(hit)


def unfence(hit: Hit) -> Edits:
    """Delete a fence that encloses the whole page."""
    text = hit.passage.text
    if not _BLANK.fullmatch(text, 0, hit.start):
        return ()
    lines = list(_FENCE_LINE.finditer(text, hit.start))
    if len(lines) < 2 or text[lines[-1].end() :].strip():
        return ()
    opener, *inner, closer = lines
    # Inner blocks must pair up, or the last line is not this fence's end.
    code = [line for line in inner if line[1][0] != ":"]
    paired = len(code) % 2 == 0 and not any(line[2].strip() for line in code[1::2])
    closed_early = code and code[0][1].startswith(opener[1]) and not code[0][2].strip()
    if closer[0].strip() != opener[1] or not paired or closed_early:
        return ()
    return Edit(*opener.span(), tidy=True), Edit(*closer.span(), tidy=True)


@lru_cache(maxsize=1)
def _container_closers(passage: Passage) -> dict[int, tuple[int, int]]:
    """The closing line of each `:::` container that has one, by the start of its opening line."""
    closers = {}
    openers: list[int] = []
    in_code = False
    for line in _FENCE_LINE.finditer(passage.text):
        if line[1][0] != ":":
            in_code = not in_code
        elif in_code:
            continue
        elif line[2].strip():
            openers.append(line.start())
        elif openers:
            closers[openers.pop()] = line.span()
    return closers


def _safe_url(url: str, hit: Hit) -> str:
    """An address that cannot end its link, tag or comment early."""
    url = re.sub(r"""[^\w#-&+-;=?@~!]""", lambda char: quote(char[0], errors="replace"), url)
    return re.sub("&(?!amp;)", "&amp;", url) if hit.passage.format == "html" else url


_PLANS: tuple[Callable[[Hit], Edits], ...] = (
    drop,
    drop_line,
    delete,
    unwrap,
    unquote_name,
    make_link,
    remove_parameter,
    use_target,
    drop_container,
    unfence,
)
FIXES = {plan.__name__.replace("_", "-"): plan for plan in _PLANS}
NEEDED_GROUPS = {
    "unwrap": ("keep",),
    "unquote-name": ("keep",),
    "make-link": ("keep", "target"),
    "use-target": ("target",),
}
