"""Clean the links in a build's output, by the same forms that report them."""

from html import escape, unescape
from pathlib import Path

from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.rules.page import Page
from llm_residue.rules.table import find_problems
from llm_residue.run.check import locate, with_final_edits
from llm_residue.run.fix.apply import fix_source

RULE = "tracking-param"


def strip_tracking(text: str, format: str, settings: Settings) -> str:
    """Code samples stay as they are. People's own tags go too, unless the settings keep them."""
    settings = settings._replace(code_blocks=False, tracking=settings.tracking or "all")

    def check(source: Source) -> list[Finding]:
        problems = with_final_edits(source, find_problems(Page(source, settings, {RULE})))
        return locate(source, problems, {RULE: "error"})

    return fix_source(Source(text, Path(), format), check)[0].text


def strip_url(url: str, settings: Settings) -> str:
    if "?" not in url or not url.isprintable():
        return url
    link = f'<a href="{escape(url)}">'
    stripped = strip_tracking(link, "html", settings)
    return url if stripped == link else unescape(stripped[len('<a href="') : -len('">')])
