"""Run every rule on a draft, and decide whether it may be published."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

from llm_residue.formats.source import Source
from llm_residue.model.errors import ResidueError, reading
from llm_residue.model.finding import Finding, Problem
from llm_residue.model.settings import Settings
from llm_residue.rules.table import RULES
from llm_residue.run.check import form_problems, locate, module_problems, not_allowed, with_labels
from llm_residue.run.decide import Mode, decide
from llm_residue.run.secrets import without_secrets

if TYPE_CHECKING:
    from llm_residue.rules.drafts.sources import Given

# A draft cannot excuse itself, so its suppressions are not read at all.
DRAFT_RULES = tuple(name for name in RULES if name != "unused-suppression")


class RuleResult(NamedTuple):
    rule: str
    applicable: bool
    passed: bool | None  # None where the rule could not apply
    blocks_publish: bool  # in report mode: whether it would
    findings: list[Finding]


class Verdict(NamedTuple):
    publish: bool
    would_block: bool
    results: list[RuleResult]


def lint_draft(
    text: str,
    sources: Sequence[Mapping[str, str | None]] | None = None,
    mode: Mode = "report",
    settings: Settings | None = None,
    *,
    strict: bool = False,
) -> Verdict:
    """The verdict on a Markdown draft. `sources` are what the model was given: `url` and `text`."""
    from llm_residue.rules.drafts.sources import parse_sources

    if mode not in get_args(Mode):
        raise ResidueError(f'unknown mode "{mode}". Use one of: {", ".join(get_args(Mode))}.')
    given = None if sources is None else parse_sources(sources)
    return judge(Source(text, Path("draft.md")), given, mode, settings or Settings(), strict)


def judge(
    draft: Source, sources: "list[Given] | None", mode: Mode, settings: Settings, strict: bool
) -> Verdict:
    all_on = {name: RULES[name].severity for name in DRAFT_RULES}
    severities = settings._replace(severity={**all_on, **settings.severity}).severities(draft.path)
    with reading(draft.path):
        outcomes = _outcomes(draft, sources, settings)
    results, publish = [], True
    for rule in DRAFT_RULES:
        problems = outcomes[rule]
        if problems is None or rule not in severities:
            results.append(RuleResult(rule, False, None, False, []))
            continue
        problems = with_labels(draft, not_allowed(problems, settings))
        findings = without_secrets(draft, locate(draft, problems, severities))
        enough = settings.unknown_names_to_block if rule == "unknown-name" else 1
        counted = findings if len(findings) >= enough else []
        publish = publish and not decide(counted, mode, strict).failed
        blocks = decide(counted, "enforce", strict).failed
        results.append(RuleResult(rule, True, not findings, blocks, findings))
    return Verdict(publish, any(result.blocks_publish for result in results), results)


def _outcomes(
    draft: Source, sources: "list[Given] | None", settings: Settings
) -> dict[str, list[Problem] | None]:
    """Each rule's problems, or None where it lacks the sources or the setting that it needs."""
    from llm_residue.rules.drafts.citations import uncited, unknown_links
    from llm_residue.rules.drafts.identifiers import unknown_names
    from llm_residue.rules.drafts.phrases import DRAFT_FORMS
    from llm_residue.rules.names import banned

    by_sources = {"uncited": uncited, "unknown-link": unknown_links, "unknown-name": unknown_names}
    outcomes: dict[str, list[Problem] | None] = {
        rule: None if sources is None else check(draft, sources, settings)
        for rule, check in by_sources.items()
    }
    outcomes["banned-phrase"] = banned.check(draft, settings, DRAFT_FORMS)
    as_on_pages = [rule for rule in DRAFT_RULES if rule not in outcomes]
    problems = form_problems(draft, settings, as_on_pages)
    problems += module_problems(draft, settings, as_on_pages)
    for rule in as_on_pages:
        needs = RULES[rule].needs
        is_set = not needs or getattr(settings, needs)
        outcomes[rule] = [p for p in problems if p.rule == rule] if is_set else None
    return outcomes
