"""Run every rule on a draft, and decide whether it may be published."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, get_args

from llm_residue.formats.source import Source
from llm_residue.model.errors import ResidueError, reading
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Mode, Settings
from llm_residue.rules.page import Page
from llm_residue.rules.table import RULES, amended, find_problems, severities
from llm_residue.run.check import locate, with_final_edits
from llm_residue.run.decide import decide

if TYPE_CHECKING:
    from llm_residue.rules.addresses import DraftSource

DRAFT_RULES = {name: rule for name, rule in RULES.items() if rule.in_drafts}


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
    from llm_residue.draft.sources import parse_sources

    if mode not in get_args(Mode):
        raise ResidueError(f'unknown mode "{mode}". Use one of: {", ".join(get_args(Mode))}.')
    given = None if sources is None else parse_sources(sources)
    return judge(Source(text, Path("draft.md")), given, mode, settings or Settings(), strict)


def judge(
    draft: Source, sources: "list[DraftSource] | None", mode: Mode, settings: Settings, strict: bool
) -> Verdict:
    all_on = {name: rule.severity for name, rule in DRAFT_RULES.items()}
    levels = severities(settings._replace(severity={**all_on, **settings.severity}), draft.path)
    page = Page(draft, settings, levels, is_draft=True, sources=sources)
    with reading(draft.path):
        problems = with_final_edits(draft, amended(page, find_problems(page)))
    found = locate(draft, problems, levels)
    results, publish = [], True
    for name, rule in DRAFT_RULES.items():
        if name not in levels or not rule.applies(page):
            results.append(RuleResult(name, False, None, False, []))
            continue
        findings = [finding for finding in found if finding.rule == name]
        counted = findings if len(findings) >= rule.to_block(settings) else []
        publish = publish and not decide(counted, mode, strict).failed
        blocks = decide(counted, "enforce", strict).failed
        results.append(RuleResult(name, True, not findings, blocks, findings))
    return Verdict(publish, any(result.blocks_publish for result in results), results)
