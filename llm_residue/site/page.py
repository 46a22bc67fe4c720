"""Check one page of a site: its own file, and the text that the build adds to it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from llm_residue.formats.source import Source
from llm_residue.model.errors import reading
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.rules.page import Page, ProseTest
from llm_residue.rules.rule import Problem
from llm_residue.rules.table import find_problems, severities
from llm_residue.run.check import locate, unsuppressed
from llm_residue.site.origin import Origin, whole
from llm_residue.site.outcome import noticed

if TYPE_CHECKING:
    from llm_residue.site.trace import Place

LABEL = "ai-label"
UNUSED = "unused-suppression"
Key = tuple[int | None, int, str]  # cell, offset and rule


class PageCheck:
    """Gathers problems by the file that they were written in, then filters each file once.

    With `site_url`, every link under it becomes an `unknown-link` finding. The build drops
    those that lead somewhere once it knows all its pages.
    """

    def __init__(self, settings: Settings, site_url: str = "") -> None:
        self.settings = settings
        self.site_url = site_url if settings.check_own_links else ""
        self.files: dict[Path, Source] = {}
        self._whole: set[Path] = set()
        self._in_file: dict[Path, dict[Key, Problem]] = {}  # published or not
        self._problems: dict[Path, dict[Key, Problem]] = defaultdict(dict)
        self._judged: list[Finding] = []  # in another text than their file
        self._useful_suppressions: set[str] = set()

    def check_file(self, source: Source, prose_test: ProseTest | None = None) -> None:
        """Check a file as `llm-residue check` would, with the host's say on what is prose."""
        self._whole.add(source.path)
        self.check_part(source, prose_test, lambda problem: True)

    def check_part(
        self, source: Source, prose_test: ProseTest | None, is_published: Callable[[Problem], bool]
    ) -> None:
        """Check a file of which the page may have included only some lines."""
        self.files.setdefault(source.path, source)
        if not self.settings.excludes(source.path):
            problems = self._find(source, prose_test)
            self._in_file[source.path] = {_key(problem): problem for problem in problems}
            for problem in problems:
                if problem.rule == LABEL or is_published(problem):
                    self._add(source.path, problem)

    def check_converted(self, notebook: Source, file: Source) -> None:
        """Check a script or a text file as the notebook that the host makes of it."""
        problems = self._find(notebook, None)
        if not problems:
            return
        from llm_residue.site.trace import trace

        places = {
            (problem.passage.cell, *problem.passage.position(problem.start), problem.rule): place
            for problem, place in trace(problems, [whole(file)], repeats=False)
        }
        for found in to_findings(notebook, problems, self.settings):
            if found.rule == UNUSED or self._is_stripped(found, notebook):
                continue
            if place := places.get((found.cell, found.line or 0, found.column or 0, found.rule)):
                [moved] = locate(file, [place.problem], {found.rule: found.severity})
                self._judged.append(
                    moved._replace(text=found.text, message=found.message, edits=())
                )
            else:
                self._judged.append(without_position(found))

    def check_labels(self, source: Source) -> None:
        """Only a whole file can tell whether its labels are right."""
        self.files.setdefault(source.path, source)
        for problem in find_problems(Page(source, self.settings, {LABEL})):
            self._add(source.path, problem)

    def check_published(
        self,
        text: Source,
        origins: Callable[[], Sequence[Origin]],
        prose_test: ProseTest | None = None,
        repeats: bool = False,
        only: Callable[[Problem], bool] = lambda problem: True,
    ) -> None:
        """Check text as the host put it together. `text.path` names the page."""
        if self.settings.excludes(text.path):
            return
        problems = [p for p in self._find(text, prose_test) if p.rule != LABEL and only(p)]
        if not problems:
            return
        from llm_residue.site.trace import trace

        placed: dict[int, list[Place]] = defaultdict(list)
        unlocated = []
        for problem, place in trace(problems, origins(), repeats):
            if place and not self._is_other_copy(place):
                placed[id(place.origin)].append(place)
            else:
                unlocated.append(problem)
        for places in placed.values():
            self._add_traced(places[0].origin, [place.problem for place in places])
        if unlocated:
            self._add_unlocated(text, unlocated)

    def findings(self) -> list[Finding]:
        found: list[Finding] = []
        for path, source in self.files.items():
            if not self.settings.excludes(path):
                found += map(noticed, source.notices)
                problems = list(self._problems[path].values())
                found += (
                    finding
                    for finding in to_findings(source, problems, self.settings)
                    if self._is_due(finding) and not self._is_stripped(finding, source)
                )
        # A build never applies edits, so it has not proved them.
        return [finding._replace(edits=()) for finding in found + self._judged]

    def _find(self, source: Source, prose_test: ProseTest | None) -> list[Problem]:
        # Per-file ignores apply later, to the file that each problem is traced to.
        rules = severities(self.settings._replace(per_file_ignores={}), source.path)
        page = Page(source, self.settings, rules, prose_test=prose_test, site_url=self.site_url)
        with reading(source.path):
            return find_problems(page)

    def _add(self, path: Path, problem: Problem) -> None:
        self._problems[path].setdefault(_key(problem), problem)

    def _is_other_copy(self, place: "Place") -> bool:
        """A checked file holds the same text, but only as an example."""
        from llm_residue.site.trace import is_example

        known = self._in_file.get(place.origin.file.path)
        return known is not None and _key(place.problem) not in known and is_example(place.problem)

    def _add_traced(self, origin: Origin, problems: list[Problem]) -> None:
        path = origin.file.path
        if (known := self._in_file.get(path)) is not None:
            # The file was judged in its true context, all but its front matter.
            problems = [
                known.get(_key(problem), problem)
                for problem in problems
                if _key(problem) in known
                or problem.passage.document.zone_at(problem.start) == "metadata"
            ]
        elif origin.text is not origin.file:
            from llm_residue.run.suppress import suppress

            problems = suppress(origin.text, problems, self.settings)[0]
        self.files.setdefault(path, origin.file)
        for problem in problems:
            self._add(path, origin.in_file(problem))

    def _add_unlocated(self, text: Source, problems: list[Problem]) -> None:
        def unused(found: list[Finding]) -> set[tuple[int | None, str]]:
            return {(finding.line, finding.text) for finding in found if finding.rule == UNUSED}

        found = to_findings(text, problems, self.settings)
        useful = unused(to_findings(text, [], self.settings)) - unused(found)
        self._useful_suppressions |= {written for _, written in useful}
        self._judged += [
            without_position(f)
            for f in found
            if f.rule != UNUSED and not self._is_stripped(f, text)
        ]

    def _is_stripped(self, finding: Finding, source: Source) -> bool:
        if not self.settings.strip_tracking or finding.rule != "tracking-param":
            return False
        # A notebook's code is published as it stands, with the links in its comments.
        cells = source.passages if finding.cell else []
        if any(cell.cell == finding.cell and cell.format != "markdown" for cell in cells):
            return False
        return finding.fixable

    def _is_due(self, finding: Finding) -> bool:
        """Only a file that was checked whole can tell that a suppression is unused."""
        if finding.rule != UNUSED:
            return True
        return finding.path in self._whole and finding.text not in self._useful_suppressions


def to_findings(source: Source, problems: list[Problem], settings: Settings) -> list[Finding]:
    with reading(source.path):
        return locate(
            source, unsuppressed(source, problems, settings), severities(settings, source.path)
        )


def without_position(finding: Finding) -> Finding:
    return finding._replace(
        cell=None, line=None, column=None, end_line=None, end_column=None, edits=()
    )


def _key(problem: Problem) -> Key:
    return problem.passage.cell, problem.start, problem.rule
