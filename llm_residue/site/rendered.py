"""Ask a host's rendering what is prose, and what was published. Lines mean little there."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

from llm_residue.formats.fold import spelling
from llm_residue.formats.renderers import ALERT_MARK, PROBES
from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.model.renderer import MKDOCS, UNKNOWN, Feature, Renderer
from llm_residue.model.text import Span

MARKER = regex(r"llmresidue(\d+)x")
_REACH = 200
_NOT_ALPHANUMERIC = regex(r"[\W_]+")


def mkdocs_renderer(to_html: Callable[[str], str], html: str) -> Renderer:
    """It tries the site's extensions. Plugins can render alerts too, as the page's `html` tells."""

    def lacks(feature: Feature) -> bool:
        sample, unrendered = PROBES[feature]
        return (feature != "alerts" or ALERT_MARK in html) and unrendered in to_html(sample)

    return MKDOCS._replace(lacks=lacks)


def myst_renderer(extensions: Collection[str] | None, html: Callable[[], str]) -> Renderer:
    """There are no `extensions` if another parser reads the Markdown pages."""
    if extensions is None:
        return UNKNOWN

    def lacks(feature: Feature) -> bool:
        if feature == "alerts":
            return "alert" not in extensions and ALERT_MARK in html()
        if feature == "dollar math":
            return "dollarmath" not in extensions
        return feature in ("bracket math", "glued bold", "line breaks")

    return Renderer("MyST", lacks, "Add dollarmath to myst_enable_extensions.")


def prose_by_markers(
    passage: Passage, spans: Sequence[Span], to_html: Callable[[str], str], position: int
) -> dict[int, bool]:
    """Mark each span, render the text from `position` on, and see where the markers land."""
    from llm_residue.formats.markup import FENCE_LINE

    pieces = []
    for start in sorted({start for start, _ in spans}):
        # A marker on a fence's own line would change what the fence encloses.
        if start >= position and not FENCE_LINE.match(passage.text, *passage.line_span(start)):
            pieces += [passage.text[position:start], f"llmresidue{start}x"]
            position = start
    html = Passage(to_html("".join([*pieces, passage.text[position:]])) if pieces else "", "html")
    is_prose: dict[int, bool] = {}
    for marker in MARKER.finditer(html.text):
        start = int(marker[1])
        is_prose[start] = is_prose.get(start) or html.document.zone_at(marker.start()) == "prose"
    return is_prose


def prose_by_counts(
    passage: Passage, spans: Sequence[Span], prose: str, code: str
) -> dict[int, bool]:
    """Our own reader decides for text that the host shows both as prose and as code."""
    starts: dict[str, set[int]] = {}
    for start, end in spans:
        if passage.document.zone_at(start) in ("prose", "code"):
            starts.setdefault(spelling(passage.text[start:end]), set()).add(start)
    prose, code = spelling(prose), spelling(code)
    is_prose = {}
    for words, offsets in starts.items():
        in_prose, in_code = prose.count(words), code.count(words)
        if not (in_prose and in_code) and in_prose + in_code >= len(offsets):
            is_prose.update(dict.fromkeys(offsets, bool(in_prose)))
    return is_prose


def shows_line(passage: Passage, start: int, end: int, prose: str, code: str) -> bool:
    """Whether the span's line is among the `letters` of what a host has read."""
    line_start, line_end = passage.line_span(start)
    before = passage.text[max(0, start - _REACH) : line_start]
    after = passage.text[line_end : end + _REACH]
    lines = [passage.text[max(line_start, start - _REACH) : min(line_end, end + _REACH)]]
    zone = passage.document.zone_at(start)
    if zone == "fence" or passage.document.block_at(start).role == "marker":
        # A host keeps only what such a line encloses.
        lines += [before.rstrip().rpartition("\n")[2], after.lstrip().partition("\n")[0]]
    written = f"{prose} {code}" if zone in ("code", "fence") else prose
    return any(line in written for line in map(letters, lines) if line)


def split_at_colon(html: str) -> Callable[[Passage, int, int], bool]:
    """napoleon takes `Size [cite: 3]` for a type and a description, and publishes the halves."""

    @cache
    def published() -> str:
        from llm_residue.formats.markup import TAG

        return letters(TAG.sub("", html))

    def shows(passage: Passage, start: int, end: int) -> bool:
        colon = passage.text.find(":", start, end)
        if colon < 0 or passage.text[start:end] in html:
            return False
        return letters(passage.text[passage.line_span(start)[0] : colon]) in published()

    return shows


def letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text)
