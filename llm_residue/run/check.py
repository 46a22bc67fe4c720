"""Check one source: screen, match, filter and locate. Every front end comes through here."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from llm_residue.formats.fold import Folded, spelling
from llm_residue.formats.source import Passage, Source, legible
from llm_residue.model.errors import reading
from llm_residue.model.finding import Finding, Problem, Severity
from llm_residue.model.settings import Settings
from llm_residue.rules.forms.candidates import matches
from llm_residue.rules.forms.catalog import Form
from llm_residue.rules.forms.screen import screen_for, screen_of
from llm_residue.rules.labels.read import has_label_cue
from llm_residue.rules.table import RULES

if TYPE_CHECKING:
    from llm_residue.rules.forms.matcher import Verdict

EXCERPT = 80  # characters kept on each side of a finding


def check_source(source: Source, settings: Settings) -> list[Finding]:
    """The findings in order of position. The baseline is the caller's to apply."""
    problems = all_problems(source, settings, settings.severities(source.path))
    return to_findings(source, problems, settings)


def all_problems(
    source: Source, settings: Settings, rules: Collection[str], verdict: "Verdict | None" = None
) -> list[Problem]:
    """What these rules find, before labels and suppressions have their say."""
    with reading(source.path):
        problems = form_problems(source, settings, rules, verdict)
        return problems + module_problems(source, settings, rules)


def to_findings(source: Source, problems: list[Problem], settings: Settings) -> list[Finding]:
    """Give all of a file's problems in one call, so that unused suppressions are known."""
    with reading(source.path):
        problems = with_labels(source, not_allowed(problems, settings))
        if problems or "llm-residue:" in source.text:
            problems = _unsuppressed(source, problems, settings)
    if not problems:
        return []
    from llm_residue.run.secrets import without_secrets

    return without_secrets(source, locate(source, problems, settings.severities(source.path)))


def with_labels(source: Source, problems: list[Problem]) -> list[Problem]:
    if not problems or not has_label_cue(source.text):
        return problems
    from llm_residue.rules.labels.attribute import attributed

    return attributed(source, problems)


def form_problems(
    source: Source,
    settings: Settings,
    rules: Collection[str],
    verdict: "Verdict | None" = None,
    forms: tuple[Form, ...] | None = None,
) -> list[Problem]:
    """`forms` stand in for the catalog's and the user's."""
    screen = screen_for(settings.forms) if forms is None else screen_of(forms)
    problems = []
    for passage in source.passages:
        folded = Folded(passage.text)
        candidates = [
            candidate
            for form in screen.cued_forms(folded)
            if form.rule in rules and _can_count(form, passage, settings)
            for candidate in matches(form, folded)
        ]
        if candidates:
            from llm_residue.rules.forms.matcher import find_problems

            problems += find_problems(passage, candidates, settings, verdict)
    return not_allowed(problems, settings)


def _can_count(form: Form, passage: Passage, settings: Settings) -> bool:
    if form.within == ("comment",) and not settings.code_blocks:
        return passage.format.startswith("code:")
    return not (form.campaign and settings.tracking == "assistants")


def locate(
    source: Source, problems: list[Problem], severities: Mapping[str, Severity]
) -> list[Finding]:
    wanted = [problem for problem in problems if problem.rule in severities]
    wanted.sort(key=lambda problem: (problem.passage.cell or 0, problem.start, problem.rule))
    return [_finding(source, problem, severities[problem.rule]) for problem in wanted]


def module_problems(source: Source, settings: Settings, rules: Collection[str]) -> list[Problem]:
    problems: list[Problem] = []
    for rule in RULES.values():
        if not rule.module or rule.name not in rules:
            continue
        if rule.needs and not getattr(settings, rule.needs):
            continue
        if not rule.cues or any(cue in source.text for cue in rule.cues):
            problems += import_module(rule.module).check(source, settings)
    return not_allowed(problems, settings)


def not_allowed(problems: list[Problem], settings: Settings) -> list[Problem]:
    if not settings.allow or not problems:
        return problems
    allowed = set(map(spelling, settings.allow))
    return [p for p in problems if spelling(p.passage.text[p.start : p.end]) not in allowed]


def _unsuppressed(source: Source, problems: list[Problem], settings: Settings) -> list[Problem]:
    from llm_residue.run.directives import is_generated
    from llm_residue.run.suppress import suppress

    if is_generated(source):
        return []
    kept, unused = suppress(source, problems, settings)
    return kept + unused


def _finding(source: Source, problem: Problem, severity: Severity) -> Finding:
    passage, start, end = problem.passage, problem.start, problem.end
    line_start, line_end = passage.line_span(start)[0], passage.line_span(end)[1]
    cell = passage.cell
    return Finding(
        source.path,
        cell,
        *passage.position(start),
        *passage.position(end),
        rule=problem.rule,
        severity=severity,
        text=legible(passage.text[start:end]),
        message=problem.message,
        vendor=problem.vendor,
        edits=problem.edits,
        before=legible(passage.text[max(line_start, start - EXCERPT) : start]),
        after=legible(passage.text[end : min(line_end, end + EXCERPT)]),
        file_line=source.layout.file_line(cell, passage.saved_offset(start)) if cell else None,
        link=problem.link,
    )
