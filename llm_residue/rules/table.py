"""The one rule table, shared by the commands, the builds and the draft gate."""

from typing import NamedTuple

from llm_residue.model.finding import Severity


class Rule(NamedTuple):
    """Most rules are made of forms. The others name a module that has a `check` function."""

    name: str
    severity: Severity
    summary: str
    advice: str = ""  # ends the message of each form that has no advice of its own
    module: str | None = None  # imported only when the rule runs
    needs: str | None = None  # the setting without which the module has nothing to do
    cues: tuple[str, ...] = ()  # the module runs only on files that hold one of these
    default_on: bool = True  # False: pages need an entry under `severity`


_TABLE = (
    Rule("citation-token", "error", "A model's citation or tool markup.", "Remove it."),
    Rule(
        "chat-phrase",
        "error",
        "Text addressed to the chat user, or a model's disclaimer.",
        "Delete the sentence, or reword it for your readers.",
    ),
    Rule("placeholder", "warning", "An unfilled slot or filler text.", "Fill it in or remove it."),
    Rule(
        "tracking-param",
        "error",
        "A tracking parameter, or an assistant's wrapper round a link.",
        "Remove it from the link.",
    ),
    Rule(
        "paste-debris",
        "error",
        "Chat-window chrome, a leaked tool-call tag or a dead sandbox link.",
        "Remove it.",
    ),
    Rule(
        "elision",
        "warning",
        "A note that the rest is unchanged, where the content should be.",
        "Restore the content that it stands for.",
    ),
    Rule(
        "ai-label",
        "warning",
        "A malformed AI-section label.",
        module="llm_residue.rules.labels.rule",
        cues=("AI SECTION", "@ai-generated", "@partially-generated"),
    ),
    Rule("unused-suppression", "warning", "A suppression that hides nothing or names no rule."),
    Rule("uncited", "error", "A long draft that links to none of its sources."),
    Rule("unknown-link", "error", "A link to a page that no source and no build vouches for."),
    Rule(
        "unknown-name",
        "error",
        "A name that is not in the draft's sources, or not in the package's API.",
        module="llm_residue.rules.names.unknown",
        needs="packages",
    ),
    Rule(
        "hedged-name",
        "error",
        "A name offered as a guess.",
        "Look up the real name, and give only that.",
        module="llm_residue.rules.names.hedged",
        default_on=False,
    ),
    Rule(
        "banned-phrase",
        "error",
        "A phrase that the team has banned.",
        "Delete it, or reword the sentence.",
        module="llm_residue.rules.names.banned",
        needs="banned_phrases",
    ),
    Rule(
        "retired-name",
        "error",
        "A name that another has replaced.",
        module="llm_residue.rules.names.retired",
        needs="retired_names",
    ),
    Rule(
        "version-mix",
        "error",
        "A code block that uses names from two versions.",
        module="llm_residue.rules.names.versions",
        needs="versions",
    ),
)
RULES = {rule.name: rule for rule in _TABLE}
