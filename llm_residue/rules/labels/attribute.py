"""What labels mean for the other rules: a prompt is no residue, and a finding names its model."""

from bisect import bisect_right

from llm_residue.formats.source import Source
from llm_residue.model.finding import quote
from llm_residue.rules.labels.outline import Outline, outline_of
from llm_residue.rules.rule import Problem


def attributed(source: Source, problems: list[Problem]) -> list[Problem]:
    outline = outline_of(source)
    prompts = [(mark.place[0], *span) for mark in outline.marks for span in mark.prompts]
    kept = []
    for problem in problems:
        place = problem.passage.cell or 0, problem.start
        index = bisect_right(prompts, place, key=lambda prompt: prompt[:2])
        if problem.rule == "ai-label":
            kept.append(problem)
        elif not index or place >= prompts[index - 1][::2]:
            kept.append(problem._replace(message=problem.message + _authorship(outline, place)))
    return kept


def _authorship(outline: Outline, place: tuple[int, int]) -> str:
    scope, model = "file", outline.whole_file_tag and outline.properties.get("model")
    if index := bisect_right(outline.parts, place, key=lambda part: part.begin.place):
        part = outline.parts[index - 1]
        if not part.end or place < part.end.place:
            scope, model = "section", part.properties.get("model")
    return f" This {scope} is labelled as written by {quote(str(model))}." if model else ""
