"""The named fixes that a form can ask for. Each turns a match into edits, or into none."""

import json
from collections.abc import Callable

from llm_residue.formats.fence_edits import filled_fence, named, unfenced
from llm_residue.model.text import Drop, Edit, Edits
from llm_residue.rules.forms.line_fixes import LINE_FIXES
from llm_residue.rules.forms.link_fixes import (
    WEB_TARGET,
    drop_count,
    name_file,
    remove_parameter,
    safe_url,
    use_target,
)
from llm_residue.rules.forms.match import Match


def plan_edits(match: Match) -> Edits:
    return FIXES[match.form.fix](match) if match.form.fix else ()


def drop(match: Match) -> Edits:
    """Delete the match, with the spaces before it and any line that it leaves empty."""
    if fence := filled_fence(match.document, match.start, match.end):
        return (Drop(*fence),)
    # A directive has two colons only where it stands alone. After a word, one is the author's.
    follows_word = match.line_before[-1:].strip(" \t\u200b.!?;。") != ""
    return (Drop(match.start + (follows_word and match.written.startswith("::")), match.end),)


def drop_line(match: Match) -> Edits:
    """Delete the match's line, with the emphasis or comment marker round the match."""
    line = match.document.own_line(match.start, match.end)
    return (Drop(*line),) if line else drop(match)


def delete(match: Match) -> Edits:
    """Delete the match and keep the space before it."""
    keeps_space = match.line_before.endswith(" ") and match.line_after[:1].strip()
    return ((Edit if keeps_space else Drop)(match.start, match.end),)


def erase(match: Match) -> Edits:
    """Delete the match and nothing else."""
    return (Edit(match.start, match.end),)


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
    if not WEB_TARGET.match(target):
        return unwrap(match)
    link = match.document.link_markup(label, safe_url(target, match))
    return () if set(label) & set("[]<>`") else (Edit(match.start, match.end, link),)


def drop_container(match: Match) -> Edits:
    """Delete a `:::` opener and its own closing line, if it has one."""
    closer = match.document.closer_of(match.block)
    return (*drop(match), Drop(closer.start, closer.end)) if closer else drop(match)


def unfence(match: Match) -> Edits:
    """Delete the lines of a fence round content. That is safe if it encloses the whole page."""
    return unfenced(match.document, match.block)


def name_language(match: Match) -> Edits:
    """Move a language's name into the fence below it."""
    return named(match.document, match.start, match.group("language").lower())


_UNSAFE_PLANS = (*LINE_FIXES, name_file, drop_count)
_PLANS: tuple[Callable[[Match], Edits], ...] = (
    drop,
    drop_line,
    delete,
    erase,
    unwrap,
    unquote_name,
    make_link,
    remove_parameter,
    use_target,
    drop_container,
    unfence,
    name_language,
    *_UNSAFE_PLANS,
)
FIXES = {plan.__name__.replace("_", "-"): plan for plan in _PLANS}
UNSAFE_FIXES = {name for name, plan in FIXES.items() if plan in _UNSAFE_PLANS}
NEEDED_GROUPS = {
    "unwrap": ("keep",),
    "unquote-name": ("keep",),
    "make-link": ("keep", "target"),
    "use-target": ("target",),
}
