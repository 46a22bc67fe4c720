"""The named fixes that a form can ask for. Each turns a match into edits, or into none."""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import quote, unquote

from llm_residue.formats.source import Passage
from llm_residue.model.finding import Edit
from llm_residue.rules.forms.match import Match

Edits = tuple[Edit, ...]

_SEPARATOR_BEFORE = re.compile(r"(?:&amp;|&#0*38;|&#x26;|\\?[&?])\Z")
_SEPARATOR_AFTER = re.compile(r"&amp;|&#0*38;|&#x26;|\\?&")
_WEB_TARGET = re.compile(r"https?://[^/\s]|#\S")
_BLANK = re.compile(r"\s*+")
_FENCE_LINE = re.compile(r"^(`{3,}|~{3,}|:{3,})(.*)$", re.MULTILINE)


def plan_edits(match: Match) -> Edits:
    # Narrowing a cell would break a reST table.
    if not match.form.fix or match.block.rigid:
        return ()
    return FIXES[match.form.fix](match)


def drop(match: Match) -> Edits:
    """Delete the match, with the spaces before it and any line that it leaves empty."""
    return (Edit(match.start, match.end, tidy=True),)


def drop_line(match: Match) -> Edits:
    """Delete the match's line, with the emphasis or comment marker round the match."""
    before, after = match.line_before, match.line_after
    if not re.fullmatch(r"[ \t]*(?:#+|//+)?[ \t*_]*", before) or after.strip(" \t*_"):
        return drop(match)
    return (Edit(match.start - len(before), match.end + len(after), tidy=True),)


def delete(match: Match) -> Edits:
    """Delete the match and keep the space before it."""
    ends_line = not match.line_after.strip()
    return (Edit(match.start, match.end, tidy=ends_line or match.line_after[0] == " "),)


def unwrap(match: Match) -> Edits:
    """Delete all but the group `keep`."""
    if not match.group("keep").strip():
        return drop(match)
    start, end = match.groups["keep"]
    return tuple(
        Edit(*span) for span in ((match.start, start), (end, match.end)) if span[0] < span[1]
    )


def unquote_name(match: Match) -> Edits:
    """Replace the match with the JSON string in the group `keep`."""
    try:
        name = json.loads(f'"{match.group("keep")}"')
    except json.JSONDecodeError:
        return ()
    if name == match.group("keep"):
        return unwrap(match)
    return (Edit(match.start, match.end, name),) if name.isprintable() and "<" not in name else ()


def make_link(match: Match) -> Edits:
    """Link the group `keep` to the group `target`; without a web address, keep the label."""
    label, target = match.group("keep"), match.group("target")
    if not _WEB_TARGET.match(target):
        return unwrap(match)
    target = _safe_url(target, match)
    if match.passage.format == "rst":
        link = f"`{label} <{target}>`__"
    elif match.passage.format == "html":
        link = f'<a href="{target}">{label}</a>'
    else:
        link = f"[{label}]({target})"
    return () if set(label) & set("[]<>`") else (Edit(match.start, match.end, link),)


def remove_parameter(match: Match) -> Edits:
    """Take a parameter out of an address, with one separator."""
    before = _SEPARATOR_BEFORE.search(match.line_before[-8:])
    if not before:
        return ()
    if before[0].endswith("?") and (after := _SEPARATOR_AFTER.match(match.line_after)):
        return (Edit(match.start, match.end + after.end()),)
    return (Edit(match.start - len(before[0]), match.end),)


def use_target(match: Match) -> Edits:
    """Replace a wrapper with the address or anchor in the group `target`, decoded once."""
    target = unquote(match.group("target").replace("\\", ""))
    is_linked = match.line_before.endswith(("](", '="', "='"))
    if not _WEB_TARGET.match(target) or (target[0] == "#" and not is_linked):
        return ()
    return (Edit(match.start, match.end, _safe_url(target, match)),)


def drop_container(match: Match) -> Edits:
    """Delete a `:::` opener and its own closing line, if it has one."""
    closer = _container_closers(match.passage).get(match.passage.line_span(match.start)[0])
    return (*drop(match), Edit(*closer, tidy=True)) if closer else drop(match)


def unfence(match: Match) -> Edits:
    """Delete a fence that encloses the whole page."""
    text = match.passage.text
    if not _BLANK.fullmatch(text, 0, match.start):
        return ()
    lines = list(_FENCE_LINE.finditer(text, match.start))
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


def _safe_url(url: str, match: Match) -> str:
    """An address that cannot end its link, tag or comment early."""
    url = re.sub(r"""[^\w#-&+-;=?@~!]""", lambda char: quote(char[0], errors="replace"), url)
    return re.sub("&(?!amp;)", "&amp;", url) if match.passage.format == "html" else url


_PLANS: tuple[Callable[[Match], Edits], ...] = (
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
