"""The rule `ai-label`, and what labels mean for the findings of the other rules."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import pairwise

from llm_residue.model.finding import quote
from llm_residue.rules.labels.marks import BEGIN, END, Mark
from llm_residue.rules.labels.outline import Outline, outline_of
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    outline = outline_of(page.source)
    complaints = [*_pairing(outline), *_missing_keys(outline, page.settings.require_label_keys)]
    faults = [(mark, mark.span, complaint) for mark, complaint in complaints]
    faults += [
        (mark, mark.fault[0], f"cannot be read as a label's property. {mark.fault[1]}")
        for mark in outline.marks
        if mark.fault
    ]
    for mark, (start, end), complaint in faults:
        message = f"{quote(mark.passage.text[start:end])} {complaint}"
        yield Problem(mark.passage, start, end, rule.name, message)


def amend(page: Page, rule: Rule, problems: list[Problem]) -> list[Problem]:
    """A prompt is no residue, and a finding in a labelled part names its model."""
    outline = outline_of(page.source)
    # The start and end of each in turn, so a point is inside one if an odd number precede it.
    prompts = [(m.point[0], edge) for m in outline.marks for span in m.prompts for edge in span]
    return [
        problem if problem.rule == rule.name else _with_model(problem, outline)
        for problem in problems
        if problem.rule == rule.name or bisect_right(prompts, problem.point) % 2 == 0
    ]


def _with_model(problem: Problem, outline: Outline) -> Problem:
    scope, model = "file", outline.whole_file_tag and outline.properties.get("model")
    if index := bisect_right(outline.parts, problem.point, key=lambda part: part.begin.point):
        part = outline.parts[index - 1]
        if not part.end or problem.point < part.end.point:
            scope, model = "section", part.properties.get("model")
    authorship = f" This {scope} is labelled as written by {quote(str(model))}." if model else ""
    return problem._replace(message=problem.message + authorship)


def _pairing(outline: Outline) -> Iterator[tuple[Mark, str]]:
    parts = outline.parts
    if parts and not outline.tags:
        yield (
            parts[0].begin,
            'starts a section in a file with no tag. Add a comment with "@partially-generated".',
        )
    for outer, inner in pairwise(parts):
        if not outer.end:
            yield (
                inner.begin,
                f"stands inside the section that begins at {_where(outer.begin)}. "
                f'Close that one first with "{END}", or remove this marker.',
            )
    if parts and not parts[-1].end:
        yield parts[-1].begin, f'is never closed. Add "{END}" after the last line of the section.'
    for stray in outline.strays:
        yield (
            stray,
            f'closes no section. Add "{BEGIN}" before the first line of the section, '
            "or remove this marker.",
        )


def _missing_keys(outline: Outline, required: tuple[str, ...]) -> Iterator[tuple[Mark, str]]:
    if any(tag.fault for tag in outline.tags):  # the keys may be in what could not be read
        return
    labels: list[tuple[Mark, Mapping[str, object], str]] = [
        (part.begin, part.properties, "the marker, or after the file's tag")
        for part in outline.parts
        if not part.begin.fault
    ]
    if tag := outline.whole_file_tag:
        labels.append((tag, outline.properties, "the tag"))
    for mark, properties, place in labels:
        if missing := [key for key in required if properties.get(key, "") == ""]:
            pairs = " ".join(f'{key}="…"' for key in missing)
            yield mark, f"lacks {' and '.join(missing)}. Add {pairs} after {place}."


def _where(mark: Mark) -> str:
    return f"line {mark.line}" + (f" of cell {mark.passage.cell}" if mark.passage.cell else "")
