"""Suppression comments, the `@generated` mark and the notebook cell tag."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.finding import Problem, quote
from llm_residue.read.document import Span
from llm_residue.read.source import Passage, Source
from llm_residue.rules import RULES
from llm_residue.settings.values import suggest

CELL_TAG = "llm-residue-ignore"
GENERATED_WITHIN = 300

_DIRECTIVE = re.compile(
    r"llm-residue:[ \t]*(?P<verb>[a-z]+(?:-[a-z]+)*)(?: ?\[(?P<rules>[^\[\]\n]*)\])?"
)
_VERBS = ("ignore", "ignore-file", "off", "on")
_COMMENT_OPENER = re.compile(r"(?:\A\W*|<!--|/\*+|\s#|\s//|\s--|\]:\s*(?:#|<>)\s*[(\"'])\s*\Z")
_GENERATED = re.compile(r"(?<![\w`])@generated(?![\w-])")
_WORD = re.compile(r"\w")

Place = tuple[int, int]  # cell, or 0, and offset
_END: Place = (1 << 30, 0)


class Suppression(NamedTuple):
    passage: Passage
    span: tuple[int, int]
    rules: tuple[str, ...]  # empty: all of them
    first: Place
    last: Place
    fault: str = ""


def is_generated(source: Source) -> bool:
    return any(
        _in_comment(passage, mark.start())
        for passage in source.passages[:1]
        for mark in _GENERATED.finditer(passage.text, 0, GENERATED_WITHIN)
    )


def suppress(source: Source, problems: list[Problem]) -> tuple[list[Problem], list[Problem]]:
    """The problems that no suppression hides, and a problem for each useless suppression."""
    problems = sorted(problems, key=_place)
    hidden = {index for index, problem in enumerate(problems) if CELL_TAG in problem.passage.tags}
    unused = []
    for suppression in _suppressions(source):
        first = bisect_right(problems, (suppression.first[0], suppression.first[1] - 1), key=_place)
        covered = range(first, bisect_right(problems, suppression.last, key=_place))
        rules = suppression.rules
        used = [index for index in covered if not rules or problems[index].rule in rules]
        hidden.update(used)
        if complaint := _complaint(suppression, {problems[index].rule for index in used}):
            start, end = suppression.span
            message = f"{quote(suppression.passage.text[start:end])} {complaint}"
            unused.append(Problem(suppression.passage, start, end, "unused-suppression", message))
    return [problem for index, problem in enumerate(problems) if index not in hidden], unused


def _complaint(suppression: Suppression, hidden_rules: set[str]) -> str:
    if suppression.fault:
        return suppression.fault
    for rule in suppression.rules:
        if rule not in RULES:
            return f"names no rule called {quote(rule)}. {suggest(rule, RULES)}"
        if rule not in hidden_rules:
            return f"hides no {rule} finding. Remove it."
    return "" if hidden_rules else "hides nothing. Remove it."


def _suppressions(source: Source) -> Iterator[Suppression]:
    switched_off: list[Suppression] = []
    for passage in source.passages:
        cell = passage.cell or 0
        for match in _DIRECTIVE.finditer(passage.text):
            if not _opens_comment(passage, match.start()):
                continue
            rules = tuple((match["rules"] or "").replace(",", " ").split())
            idle = Suppression(passage, match.span(), rules, _END, _END)
            if match["verb"] == "ignore-file":
                yield idle._replace(first=(0, 0))
            elif match["verb"] == "off":
                switched_off.append(idle._replace(first=(cell, match.end())))
            elif match["verb"] == "on":
                yield from (off._replace(last=(cell, match.start())) for off in switched_off)
                if not switched_off:
                    yield idle._replace(fault='follows no "llm-residue: off". Remove it.')
                switched_off = []
            elif match["verb"] != "ignore":
                yield idle._replace(fault=f"is no suppression. {suggest(match['verb'], _VERBS)}")
            elif not rules:
                yield idle._replace(fault="names no rule. Write it as ignore[rule].")
            else:
                start, end = _reach(passage, match.start())
                yield idle._replace(first=(cell, start), last=(cell, end))
    yield from switched_off


def _reach(passage: Passage, offset: int) -> tuple[int, int]:
    """The comment's line or, if it stands alone there, the next block."""
    document = passage.document
    comment = document.span_at(offset)
    line_start, line_end = passage.line_span(offset)
    if comment.zone == "comment":
        comment = Span(max(comment.start, line_start), line_end, "comment")
        alone = not _WORD.search(passage.text, line_start, offset)
    else:
        before = _WORD.search(passage.text, line_start, max(line_start, comment.start))
        alone = not before and not _WORD.search(passage.text, min(line_end, comment.end), line_end)
    if not alone:
        return line_start, line_end
    block = document.block_at(offset)
    if block.kind != "hidden" and any(
        document.zone_at(word.start()) != "hidden"
        for word in _WORD.finditer(passage.text, line_end, block.end)
    ):
        return line_start, block.end
    following = (
        other
        for other in document.after(block)
        if other.kind != "marker"
        and document.span_at(other.start) != (other.start, other.end, "hidden")
    )
    first = next(following, block)
    end = first.end
    # A list, a table or a quote is one block to its author.
    for other in following:
        same_table = first.kind == other.kind == "cell"
        if not (same_table or (first.listed and other.listed) or (first.quoted and other.quoted)):
            break
        if (block.listed and first.listed) or (block.quoted and first.quoted):
            break
        end = other.end
    return line_start, passage.line_span(max(end - 1, offset))[1]


def _opens_comment(passage: Passage, offset: int) -> bool:
    before = passage.text[max(passage.line_span(offset)[0], offset - 200) : offset]
    return bool(_COMMENT_OPENER.search(before)) and _in_comment(passage, offset)


def _in_comment(passage: Passage, offset: int) -> bool:
    span = passage.document.span_at(offset)
    if span.zone == "metadata":
        return "#" in passage.text[passage.line_span(offset)[0] : offset]
    return span.zone in ("hidden", "comment")


def _place(problem: Problem) -> Place:
    return problem.passage.cell or 0, problem.start
