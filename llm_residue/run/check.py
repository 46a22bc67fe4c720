"""Check one source: find, filter, prove the fixes and locate. Every front end comes here."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from llm_residue.formats.source import Embedded, Passage, Source
from llm_residue.model.errors import reading
from llm_residue.model.finding import Finding, Place, Severity, quote
from llm_residue.model.settings import Settings
from llm_residue.model.text import Edit, MappedText, legible
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem
from llm_residue.rules.table import amended, find_problems, severities

EXCERPT = 80  # characters kept on each side of a finding


def check_source(source: Source, settings: Settings) -> list[Finding]:
    """The findings in order of position. The baseline is the caller's to apply."""
    levels = severities(settings, source.path)
    with reading(source.path):
        problems = unsuppressed(source, find_problems(Page(source, settings, levels)), settings)
        return locate(source, with_final_edits(source, problems), levels) if problems else []


def unsuppressed(source: Source, problems: list[Problem], settings: Settings) -> list[Problem]:
    """Give all of a file's problems in one call, so that unused suppressions are known."""
    problems = amended(Page(source, settings), problems)
    if not problems and not _may_have_directive(source):
        return []
    from llm_residue.run.directives import is_generated
    from llm_residue.run.suppress import suppress

    if is_generated(source):
        return []
    kept, unused = suppress(source, problems, settings)
    return kept + unused


def _may_have_directive(source: Source) -> bool:
    return source.holds("esidue") or source.holds("ESIDUE")


def with_final_edits(source: Source, problems: list[Problem]) -> list[Problem]:
    """Each plan becomes the edits to the saved file that the parser has proved, or none."""
    if not any(problem.edits for problem in problems):
        return problems
    from llm_residue.formats.inset_proof import carried_out
    from llm_residue.formats.proof import proved

    by_text: dict[Passage, list[Problem]] = defaultdict(list)
    for problem in _in_order(problems):
        by_text[problem.inner or problem.passage].append(problem)
    final = []
    for text, own in by_text.items():
        plans = proved(text.document, [problem.edits for problem in own])
        if isinstance(text, Embedded):
            plans = carried_out(text, plans)
        for problem, edits in zip(own, plans, strict=True):
            final.append(problem._replace(edits=source.saved_edits(problem.passage, edits)))
    return final


def locate(
    source: Source, problems: Iterable[Problem], levels: Mapping[str, Severity]
) -> list[Finding]:
    """Leaves out the problems of rules that have no level."""
    shown = [problem for problem in _in_order(problems) if problem.rule in levels]
    texts = {passage: _without_secrets(passage.text) for passage in {p.passage for p in shown}}
    for inner in {problem.inner for problem in shown if problem.inner}:
        texts[inner.outer] = _without_secrets_of(inner, texts[inner.outer])
    return [_finding(source, p, levels[p.rule], texts[p.passage]) for p in shown]


def _without_secrets(text: str) -> str:
    """A star for each character of a signed query, so that no report shows a credential."""
    if "ppl-ai-" not in text:
        return text
    from llm_residue.rules.addresses import starred

    return starred(legible(text))


def _without_secrets_of(inner: Embedded, outer: str) -> str:
    """An address that is whole in the embedded text can be wrapped in the file."""
    if (starred := _without_secrets(inner.text)) == inner.text:
        return outer
    stars = (inner.way_out.source_offset(i) for i, char in enumerate(starred) if char == "*")
    return MappedText(outer, (Edit(star, star + 1, "*") for star in stars)).text


def _in_order(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda p: (p.point, p.rule))


def _place(problem: Problem) -> Place:
    if problem.passage.cell or not problem.passage.is_program:
        return ""
    if problem.passage.document.zone_at(problem.start) == "comment":
        return "comment"
    return "string" if problem.inner and not problem.shows_outside else "code"


def _finding(source: Source, problem: Problem, severity: Severity, text: str) -> Finding:
    """`text` is the passage's, as it may be shown."""
    passage, start, end = problem.passage, problem.start, problem.end
    line_start, line_end = passage.line_span(start)[0], passage.line_span(end)[1]
    message = problem.message.replace(quote(problem.text), quote(text[start:end]))
    return Finding(
        source.path,
        passage.cell,
        *passage.position(start),
        *passage.position(end),
        rule=problem.rule,
        severity=problem.severity or severity,
        text=legible(text[start:end]),
        message=_without_secrets(message) if problem.inner else message,
        vendor=problem.vendor,
        edits=problem.edits,
        before=legible(text[max(line_start, start - EXCERPT) : start]),
        after=legible(text[end : min(line_end, end + EXCERPT)]),
        file_line=source.file_line(passage, start),
        link=problem.link,
        form=problem.form,
        after_bom=source.has_bom,
        place=_place(problem),
    )
