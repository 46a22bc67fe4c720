"""Turn the texts that a page publishes into findings, each in the file where it was written."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from llm_residue.formats.source import Source
from llm_residue.model.errors import Notice, reading
from llm_residue.model.finding import Finding, Severity
from llm_residue.model.settings import Settings
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem
from llm_residue.rules.table import RULES, UNUSED, find_problems, severities
from llm_residue.run.check import locate, unsuppressed
from llm_residue.site.published import Published
from llm_residue.site.strip import STRIPPED, is_stripped

if TYPE_CHECKING:
    from llm_residue.site.trace import Copy

LABEL = "ai-label"
NOTICE = "notice"


class _File:
    """Its suppressions and labels apply once, to all that the page took from it."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.is_whole = False  # only then can we tell that a suppression is unused
        self.own: dict[object, Problem] | None = None  # if it was checked as it was written
        self.published: dict[object, Problem] = {}

    def publish(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.published.setdefault(_identity(problem), problem)


class PageCheck:
    """Gathers problems by the file that holds them, and then judges each file once."""

    def __init__(self, texts: Iterable[Published], settings: Settings, site_url: str) -> None:
        self.settings = settings
        self.files: dict[Path, _File] = {}
        self.findings: list[Finding] = []
        self._useful: set[str] = set()  # suppressions that hid text which stands in no file
        for text in texts:
            page = _page(text, settings, site_url)
            with reading(text.text.path):
                problems = [] if settings.excludes(text.text.path) else find_problems(page)
            if not text.origins:
                self._add_file(text, problems)
            elif problems := _shown(text, problems):
                (self._add_converted if text.converted else self._add_traced)(text, problems)
        for path, file in self.files.items():
            if not settings.excludes(path):
                self.findings += map(noticed, file.source.notices)
                self.findings += (
                    found
                    for found in self._judge(file.source, list(file.published.values()))
                    if found.rule != UNUSED or (file.is_whole and found.text not in self._useful)
                )
        # A build proves no edits, so its findings carry none.
        self.findings = [
            f._replace(rule=STRIPPED, edits=()) if f.edits else f for f in self.findings
        ]

    def _add_file(self, text: Published, problems: list[Problem]) -> None:
        file = self._file(text.text)
        file.is_whole |= not text.shows
        file.own = {_identity(problem): problem for problem in problems}
        file.publish(_shown(text, problems))

    def _add_traced(self, text: Published, problems: list[Problem]) -> None:
        from llm_residue.site.trace import is_example

        unlocated = []
        for problem, copy in self._traced(text, problems):
            checked = copy and self.files.get(copy.origin.file.path)
            if not copy:
                unlocated.append(problem)
            elif not checked or checked.own is None:
                self._file(copy.origin.file).publish([copy.problem.lifted()])
            # A checked file was judged in its true context, all but some of its front matter.
            elif own := checked.own.get(_identity(copy.problem.lifted())):
                checked.publish([own])
            elif is_example(copy.problem):
                unlocated.append(problem)
            elif copy.problem.passage.document.zone_at(copy.problem.start) == "metadata":
                checked.publish([copy.problem])
        if unlocated:
            judged = self._judge(text.text, unlocated)
            idle = {f for f in self._judge(text.text, []) if f.rule == UNUSED}
            self._useful |= {finding.text for finding in idle.difference(judged)}
            self.findings += (without_position(f) for f in judged if f.rule != UNUSED)

    def _traced(
        self, text: Published, problems: list[Problem]
    ) -> Iterator[tuple[Problem, "Copy | None"]]:
        """A page can include part of a file, which may hold the line again, suppressed."""
        from llm_residue.site.trace import is_example, trace

        pairs = list(trace(problems, text))
        in_doubt = {
            problem: [
                one
                for one in (copy, *copy.twins)
                if one.origin.file.path not in self.files
                and not is_example(one.problem)
                and not one.origin.is_embedded
            ]
            for problem, copy in pairs
            if copy and copy.twins and not copy.origin.is_embedded
        }
        by_text = {text.text: set(in_doubt)}
        for copies in in_doubt.values():
            for one in copies:
                by_text.setdefault(one.origin.file, set()).add(one.problem)
        counting = {
            problem
            for source, found in by_text.items()
            if found
            for problem in unsuppressed(source, list(found), self.settings)
        }
        for problem, copy in pairs:
            copies = in_doubt.get(problem, []) if problem in counting else []
            is_included = copy in copies[:1]
            yield problem, next((c for c in copies if is_included and c.problem in counting), copy)

    def _add_converted(self, text: Published, problems: list[Problem]) -> None:
        """The text is judged by itself, and takes only the positions from its origin."""
        from llm_residue.site.trace import trace

        copies = {
            (p.passage.cell, *p.passage.position(p.start), p.rule): copy
            for p, copy in trace(problems, text)
        }
        for found in self._judge(text.text, problems):
            if copy := copies.get((found.cell, found.line or 0, found.column or 0, found.rule)):
                [moved] = locate(copy.origin.file, [copy.problem], {found.rule: found.severity})
                self.findings.append(moved._replace(message=found.message, edits=found.edits))
            elif found.rule != UNUSED:
                self.findings.append(without_position(found))

    def _judge(self, source: Source, problems: list[Problem]) -> list[Finding]:
        """Only a link that the build strips keeps its edits."""
        with reading(source.path):
            kept = unsuppressed(source, problems, self.settings)
            due = (p if is_stripped(p, self.settings) else p._replace(edits=()) for p in kept)
            return locate(source, due, severities(self.settings, source.path))

    def _file(self, source: Source) -> _File:
        return self.files.setdefault(source.path, _File(source))


def _page(text: Published, settings: Settings, site_url: str) -> Page:
    # Per-file ignores apply later, to the file that each problem is traced to.
    on = severities(settings._replace(per_file_ignores={}), text.text.path)
    return Page(
        text.text,
        settings,
        {rule for rule in on if text.for_markup in (None, RULES[rule].of_markup)},
        prose_test=text.prose_test,
        renderer=text.renderer,
        site_url=site_url,
    )


def about_file(path: Path, rule: str, severity: Severity, message: str) -> Finding:
    return Finding(path, None, None, None, None, None, rule, severity, "", message)


def noticed(notice: Notice) -> Finding:
    """Hosts keep and log findings, so a notice travels as one that nothing counts."""
    return about_file(notice.path, NOTICE, "note", notice.message)


def without_position(finding: Finding) -> Finding:
    return finding._replace(cell=None, line=None, column=None, end_line=None, end_column=None)


def _shown(text: Published, problems: list[Problem]) -> list[Problem]:
    """Only a whole file can tell whether its labels are right, however little of it is shown."""
    is_whole_file = text.converted or not text.origins
    return [
        p
        for p in problems
        if (is_whole_file if p.rule == LABEL else not text.shows or text.shows(*p[:3]))
    ]


def _identity(problem: Problem) -> object:
    return problem.passage.cell, problem.start, problem.rule
