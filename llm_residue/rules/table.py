"""The one table of rules, and the one way to run them: in the commands, in builds and on drafts."""

from importlib import import_module
from pathlib import Path

from llm_residue.formats import signs
from llm_residue.model.finding import Severity
from llm_residue.model.settings import Settings
from llm_residue.rules.labels.cue import may_have_labels
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule, always

UNUSED = "unused-suppression"


def _can_cite(page: Page) -> bool:
    """A draft with no sources at all still fails; one whose sources lack addresses cannot pass."""
    return page.sources == [] or any(source.address for source in page.sources or ())


def _knows_links(page: Page) -> bool:
    if page.sources is None:
        return bool(page.site_url)
    return bool(page.settings.own_hosts) or any(source.address for source in page.sources)


_TABLE = (
    Rule(
        "citation-token",
        "error",
        "A model's citation or tool markup.",
        "Remove it.",
        trails_samples=True,
    ),
    Rule(
        "chat-phrase",
        "error",
        "Text addressed to the chat user, or a model's disclaimer.",
        "Delete the sentence, or reword it for your readers.",
        module="wording.rule",
        cue=always,  # it has a screen of its own
        spans_sentence=True,
        beyond_forms="A learned scorer decides most findings, from a sentence's words and place.\n"
        'Those have the form "scored". The forms below are fixed formulas, which count anywhere.',
    ),
    Rule("placeholder", "warning", "An unfilled slot or filler text.", "Fill it in or remove it."),
    Rule(
        "tracking-param",
        "error",
        "A tracking parameter, or an assistant's wrapper round a link.",
        "Remove it from the link.",
        module="tracking",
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
        in_samples=False,  # there, a note that code was left out is the author's own
    ),
    Rule(
        "broken-fence",
        "warning",
        "A code fence that never closes, or closes wrongly.",
        module="damage.broken_fence",
        cue=lambda page: page.passages_with(signs.of_broken_fence),
        of_markup=True,
    ),
    Rule(
        "broken-code",
        "warning",
        "Code that lost its fence or its line breaks.",
        module="damage.broken_code",
        cue=lambda page: page.passages_with(signs.of_loose_code),
        of_markup=True,
    ),
    Rule(
        "broken-math",
        "warning",
        "LaTeX that lost its delimiters, is doubled, or has delimiters that the renderer ignores.",
        module="damage.broken_math",
        cue=lambda page: page.passages_with(signs.of_stray_math),
        of_markup=True,
    ),
    Rule(
        "foreign-markup",
        "warning",
        "Markdown in reST, escaped Markdown, or lists, tables and marks that a copy broke.",
        module="damage.foreign_markup",
        cue=lambda page: page.passages_with(signs.of_foreign_markup),
        of_markup=True,
    ),
    Rule(
        "unrendered-markup",
        "note",
        "A list, table, alert or bold text that the site shows as plain text.",
        module="damage.unrendered_markup",
        cue=lambda page: page.has_site_renderer,
        of_markup=True,
    ),
    Rule(
        "dead-citation",
        "warning",
        "Citation numbers that lead nowhere.",
        "Link to the source, or remove it.",
        module="damage.dead_citation",
    ),
    Rule(
        "local-link",
        "warning",
        "A link or a picture on someone's own disk.",
        "Add the file to the project, and link to that.",
        module="damage.local_link",
    ),
    Rule(
        "invisible-character",
        "warning",
        "A zero-width or tag character that serves no script or emoji.",
        "Delete it.",
        module="damage.invisible_character",
    ),
    Rule(
        "ai-label",
        "warning",
        "A malformed AI-section label.",
        module="labels.rule",
        cue=lambda page: may_have_labels(page.source),
        amends=True,
    ),
    # It has no forms, so it is never cued. Its findings come from applying the suppressions.
    Rule(
        UNUSED,
        "warning",
        "A suppression that hides nothing or names no rule.",
        in_drafts=False,  # a draft cannot excuse itself, so its suppressions are not read
    ),
    Rule(
        "uncited",
        "error",
        "A long draft that links to none of its sources.",
        module="uncited",
        applies=_can_cite,
        cue=always,
    ),
    Rule(
        "unknown-link",
        "error",
        "A link to a page that no source and no build vouches for.",
        module="unknown_link",
        applies=_knows_links,
        cue=always,
    ),
    Rule(
        "unknown-name",
        "error",
        "A name that is not in the draft's sources, or not in the package's API.",
        module="names.unknown",
        applies=lambda page: page.sources is not None if page.is_draft else page.settings.packages,
        cue=always,
        to_block=lambda settings: settings.unknown_names_to_block,
    ),
    Rule(
        "hedged-name",
        "error",
        "A name offered as a guess.",
        "Look up the real name, and give only that.",
        module="names.hedged",
        cue=always,
        default_on=False,
    ),
    Rule(
        "banned-phrase",
        "error",
        "A phrase that the team has banned.",
        "Delete it, or reword the sentence.",
        module="names.banned",
        applies=lambda page: page.is_draft or page.settings.banned_phrases,
        cue=always,
    ),
    Rule(
        "retired-name",
        "error",
        "A name that another has replaced.",
        module="names.retired",
        applies=lambda page: page.settings.retired_names,
        cue=always,
    ),
    Rule(
        "version-mix",
        "error",
        "A code block that uses names from two versions.",
        module="names.versions",
        applies=lambda page: page.settings.versions,
        cue=always,
    ),
)
RULES = {rule.name: rule for rule in _TABLE}
_DEFAULT_LEVELS = {rule.name: rule.severity for rule in _TABLE if rule.default_on}


def find_problems(page: Page) -> list[Problem]:
    """What the page's rules find and `allow` does not, before labels and suppressions."""
    problems: list[Problem] = []
    for rule in _TABLE:
        is_on = rule.name in page.rules and rule.applies(page)
        if is_on and (rule.cue(page) if rule.cue else rule.name in page.cued_rules):
            found = import_module(f"{__package__}.{rule.module}").find(page, rule)
            problems += (p for p in found if rule.amends or p.passage.is_own_text(p.start))
    return _once([problem.lifted() for problem in problems if not page.allows(problem.text)])


def _once(problems: list[Problem]) -> list[Problem]:
    """Where two texts show the same problem, the innermost has the better reading."""
    inner = {(p.point, p.rule): p.inner for p in problems if p.inner}
    outer = {(p.point, p.rule) for p in problems if not p.inner}
    return [
        p._replace(shows_outside=(p.point, p.rule) in outer) if p.inner else p
        for p in problems
        if p.inner is inner.get((p.point, p.rule))
    ]


def amended(page: Page, problems: list[Problem]) -> list[Problem]:
    """The problems of one file, after the rules that have a say on what the others found."""
    for rule in _TABLE if problems else ():
        if rule.amends and rule.cue and rule.cue(page):
            problems = import_module(f"{__package__}.{rule.module}").amend(page, rule, problems)
    return problems


def severities(settings: Settings, path: Path) -> dict[str, Severity]:
    """The rules that are on for a file."""
    ignoring = (rules for glob, rules in settings.per_file_ignores.items() if glob.matches(path))
    ignored = {rule for rules in ignoring for rule in rules}
    levels = _DEFAULT_LEVELS | dict(settings.severity)
    return {rule: level for rule, level in levels.items() if level != "off" and rule not in ignored}
