"""Clean the links in a build's output, by the same forms that report them."""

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


class Stripper:
    """Code samples stay as they are. People's own tags go too, unless the settings keep them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings._replace(code_blocks=False, tracking=settings.tracking or "all")

    def text(self, text: str, format: str = "html") -> str:
        return fix_source(Source(text, Path(), format), self._check)[0].text

    def url(self, url: str) -> str:
        if "?" not in url or not url.isprintable():
            return url
        link = f'<a href="{escape(url)}">'
        stripped = self.text(link)
        return url if stripped == link else unescape(stripped[len('<a href="') : -len('">')])

    def _check(self, source: Source) -> list[Finding]:
        problems = with_final_edits(source, find_problems(Page(source, self.settings, {RULE})))
        return locate(source, problems, {RULE: "error"})


def is_stripped(problem: Problem, settings: Settings) -> bool:
    """A notebook's code is published as it stands, with the links in its comments."""
    if not settings.strip_tracking or (problem.passage.cell and problem.passage.is_program):
        return False
    return problem.rule == RULE and bool(problem.edits) and all(e.safe for e in problem.edits)
