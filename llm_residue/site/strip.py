"""Clean the links in a build's output, by the same forms that report them."""

import re
from html import escape, unescape
from pathlib import Path

from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem
from llm_residue.rules.table import find_problems
from llm_residue.run.check import locate, with_final_edits
from llm_residue.run.fix.apply import fix_source

RULE = "tracking-param"
STRIPPED = "stripped"  # stands for the rule in a finding that counts only if its link gets out


class Stripper:
    """Code samples stay as they are. People's own tags go too, unless the settings keep them."""

    samples: re.Pattern[str] | None = (
        None  # finds the code that a host writes outside code elements
    )

    def __init__(self, settings: Settings) -> None:
        self.settings = settings._replace(code_blocks=False, tracking=settings.tracking or "all")

    def text(self, text: str, format: str = "html") -> str:
        return self.with_rest(text, format)[0]

    def with_rest(self, text: str, format: str) -> tuple[str, list[Finding]]:
        """The stripped text, and the links in it that have no safe fix."""
        source, left = fix_source(Source(text, Path(), format), self._check)
        return source.text, left

    def url(self, url: str) -> str:
        if "?" not in url or not url.isprintable():
            return url
        # Before version 5, myst-parser hands over addresses that are escaped already.
        plain = url.replace("&amp;", "&")
        link = f'<a href="{escape(plain)}">'
        stripped = self.text(link)
        return url if stripped == link else unescape(stripped[len('<a href="') : -len('">')])

    def _check(self, source: Source) -> list[Finding]:
        found = find_problems(Page(source, self.settings, {RULE}))
        problems = [problem for problem in found if not _is_in_code(problem)]
        if problems and self.samples:
            spans = [range(*code.span()) for code in self.samples.finditer(source.passages[0].text)]
            problems = [p for p in problems if not any(p.start in span for span in spans)]
        return locate(source, with_final_edits(source, problems), {RULE: "error"})


def is_stripped(problem: Problem, settings: Settings) -> bool:
    if not settings.strip_tracking or _is_in_code(problem):
        return False
    return problem.rule == RULE and bool(problem.edits) and all(e.safe for e in problem.edits)


def _is_in_code(problem: Problem) -> bool:
    """A notebook's or an example's code is published as it stands, with its comments' links."""
    passage = problem.passage
    if passage.cell or not passage.is_program:
        return passage.is_program
    is_comment = passage.document.zone_at(problem.start) == "comment"
    return is_comment and not passage.embedded_at(problem.start)
