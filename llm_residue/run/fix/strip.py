"""Clean the links in a build's output, by the same forms that report them."""

from html import escape, unescape
from pathlib import Path

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.check import form_problems, locate
from llm_residue.run.fix.apply import fix_source


def strip_tracking(text: str, format: str, settings: Settings) -> str:
    """Code samples stay as they are."""
    settings = settings._replace(code_blocks=False)

    def check(source: Source) -> list[Finding]:
        problems = form_problems(source, settings, {"tracking-param"})
        return locate(source, problems, {"tracking-param": "error"})

    return fix_source(Source(text, Path(), format), check)[0].text


def strip_url(url: str, settings: Settings) -> str:

    if "?" not in url or not url.isprintable():
        return url
    link = f'<a href="{escape(url)}">'
    stripped = strip_tracking(link, "html", settings)
    return url if stripped == link else unescape(stripped[len('<a href="') : -len('">')])


def is_stripped(text: str, settings: Settings) -> bool:
    """Whether `strip_tracking` takes this parameter or wrapper out of its link."""
    text = Folded(text).text
    url = text if text.startswith(("http://", "https://")) else f"?{text}"
    return strip_url(url, settings) != url
