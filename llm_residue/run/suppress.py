"""Hide what suppression comments and the notebook cell tag cover, and report the useless ones."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import accumulate, chain
from operator import attrgetter
from typing import NamedTuple

from llm_residue.formats.markup import macro_starts
from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import quote
from llm_residue.model.settings import Settings
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Point, Problem
from llm_residue.rules.table import RULES, UNUSED, severities
from llm_residue.run.directives import Directive, Reach, directives, reach_of, scope_of
from llm_residue.run.settings.values import suggest

CELL_TAG = "llm-residue-ignore"

_VERBS = ("ignore", "ignore-file", "off", "on")
_OTHER_TOOLS_VERBS = ("disable", "enable", "skip", "noqa", "ignore-next-line", "disable-next-line")
_ANY_RULE = ""
_POINT = attrgetter("point")
_END: Point = (1 << 30, 0)


class Suppression(NamedTuple):
    """One rule of a directive, over a range."""

    directive: Directive
    rule: str = _ANY_RULE
    first: Point = _END
    last: Point = _END
    fault: str = ""


def suppress(
    source: Source, problems: list[Problem], settings: Settings
) -> tuple[list[Problem], list[Problem]]:
    """The problems that no suppression hides, and a problem for each useless suppression."""
    suppressions = list(_suppressions(source))
    kept, idle = _hide(problems, suppressions)
    unjudged = _unjudged_rules(source, settings) if idle else set()
    macros = _macro_points(source) if idle else []
    unused: dict[Directive, Problem] = {}
    for suppression in idle:
        first, last = suppression.first, suppression.last
        covers_macro = bisect_left(macros, first) < bisect_right(macros, last)
        may_be_right = suppression.rule in (_ANY_RULE, *RULES) and not suppression.fault
        if not (may_be_right and (suppression.rule in unjudged or covers_macro)):
            unused.setdefault(suppression.directive, _complaint(suppression))
    excuses = [suppression for suppression in suppressions if suppression.rule == UNUSED]
    return kept, _hide(list(unused.values()), excuses)[0]


def _hide(
    problems: list[Problem], suppressions: list[Suppression]
) -> tuple[list[Problem], list[Suppression]]:
    """The problems that stay, and the suppressions that cover none."""
    by_rule: dict[str, list[Problem]] = defaultdict(list)
    for problem in sorted(problems, key=_POINT):
        by_rule[problem.rule].append(problem)
        by_rule[_ANY_RULE].append(problem)
    # Mark only where each range starts and ends, so that overlapping ones cost no more.
    steps = {rule: [0] * (len(found) + 1) for rule, found in by_rule.items()}
    idle = []
    for suppression in suppressions:
        found = by_rule.get(suppression.rule, [])
        first = bisect_left(found, suppression.first, key=_POINT)
        if first and suppression.rule and _end_point(found[first - 1]) > suppression.first:
            first -= 1  # it starts on an earlier line, and runs on into the range
        stop = bisect_right(found, suppression.last, key=_POINT)
        if first < stop:
            steps[suppression.rule][first] += 1
            steps[suppression.rule][stop] -= 1
        else:
            idle.append(suppression)
    hidden = {
        id(problem)
        for rule, found in by_rule.items()
        for problem, covering in zip(found, accumulate(steps[rule]), strict=False)
        if covering
    }
    kept = (p for p in problems if id(p) not in hidden)
    return [p for p in kept if not p.passage.has_tag(CELL_TAG, p.start)], idle


def _end_point(problem: Problem) -> Point:
    return problem.passage.cell or 0, problem.end


def _unjudged_rules(source: Source, settings: Settings) -> set[str]:
    """The rules that did not run here, so that nobody can say what they would have found."""
    running = severities(settings, source.path)
    off = {name for name in RULES if name not in running}
    unset = {name for name in RULES if not RULES[name].applies(Page(source, settings))}
    any_rule = {_ANY_RULE} if any(RULES[name].default_on for name in off) else set()
    return off | unset | any_rule | {UNUSED}


def _macro_points(source: Source) -> list[Point]:
    """Where a build may put text that the file does not show."""
    return [
        (passage.cell or 0, start)
        for passage in source.passages
        if not passage.is_program
        for start in macro_starts(passage.text)
    ]


def _complaint(suppression: Suppression) -> Problem:
    passage, start, end, *_ = suppression.directive
    rule = suppression.rule
    if suppression.fault:
        cause = suppression.fault
    elif rule == _ANY_RULE:
        cause = "hides nothing. Remove it."
    elif rule in RULES:
        cause = f"hides no {rule} finding. Remove it."
    else:
        cause = f"names no rule called {quote(rule)}. {suggest(rule, RULES)}"
    return Problem(passage, start, end, UNUSED, f"{quote(passage.text[start:end])} {cause}")


def _suppressions(source: Source) -> Iterator[Suppression]:
    by_scope: dict[object, dict[str, list[Suppression]]] = defaultdict(lambda: defaultdict(list))
    reaches: dict[Passage, Reach] = {}
    for passage in source.passages:
        cell = passage.cell or 0
        for directive in directives(passage):
            scope = scope_of(directive)
            first, last = ((cell, scope[0]), (cell, scope[1])) if scope else ((0, 0), _END)
            switched_off = by_scope[last]
            rules = directive.rules or (_ANY_RULE,)
            if directive.miswritten and directive.verb in _VERBS:
                fault = f"lists its rules wrongly. Write it as {directive.verb}[rule, rule]."
                yield Suppression(directive, fault=fault)
            elif directive.verb == "ignore-file":
                yield from (Suppression(directive, rule, first, last) for rule in rules)
            elif directive.verb == "off":
                for rule in rules:
                    off = Suppression(directive, rule, (cell, directive.end), last)
                    switched_off[rule].append(off)
            elif directive.verb == "on":
                names = directive.rules or list(switched_off)
                ended = [off for name in names for off in switched_off.pop(name, ())]
                yield from (off._replace(last=(cell, directive.start)) for off in ended)
                if not ended:
                    yield Suppression(directive, fault='ends no such "off". Remove it.')
            elif directive.verb == "ignore" and directive.rules:
                start, end = reach_of(directive, reaches)
                yield from (Suppression(directive, r, (cell, start), (cell, end)) for r in rules)
            elif fault := _fault(directive):
                yield Suppression(directive, fault=fault)
    for switched_off in by_scope.values():
        yield from chain(*switched_off.values())


def _fault(directive: Directive) -> str:
    """Empty for an ordinary comment that only starts with our name."""
    if directive.verb == "ignore":
        return "names no rule. Write it as ignore[rule]."
    known = _VERBS + _OTHER_TOOLS_VERBS
    if directive.rules or get_close_matches(directive.verb.lower(), known, 1, 0.8):
        return "is no suppression. Write ignore[rule], ignore-file, off or on."
    return ""
