"""Links to the site itself, checked against what the build wrote. Nothing is fetched."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding, Problem, quote
from llm_residue.rules.addresses import links, normalise

RULE = "unknown-link"


def own_link_problems(source: Source, site_url: str) -> Iterator[Problem]:
    """A problem for each link under `site_url`, until `without_built` clears it."""
    if not (site := normalise(site_url)):
        return
    for passage in source.passages:
        for link in links(passage, site.host):
            if _path_in_site(link.url, site_url) is not None:
                message = f"{quote(link.url, 200)} is not a page or file of this site. Correct it."
                yield Problem(passage, link.start, link.end, RULE, message)


def without_built(
    findings: Iterable[Finding],
    site_url: str,
    output: Path,
    is_stale: Callable[[Path], bool] = lambda file: False,
) -> list[Finding]:
    def is_built(url: str) -> bool:
        path = _path_in_site(Folded(url).text, site_url) or ""
        # Web servers find `a/index.html`, and mostly `a.html`, under the name `a`.
        names = [f"{path}/index.html".lstrip("/"), path]
        if not url.partition("#")[0].endswith("/"):
            names.append(f"{path}.html")
        files = [Path(os.path.normpath(output / name)) for name in names]
        return any(
            file.is_relative_to(output) and os.path.isfile(file) and not is_stale(file)
            for file in files
        )

    return [finding for finding in findings if finding.rule != RULE or not is_built(finding.text)]


def _path_in_site(url: str, site_url: str) -> str | None:
    link, site = normalise(url), normalise(site_url)
    if not link or not site or link.host != site.host:
        return None
    if not f"{link.path}/".startswith(f"{site.path}/"):
        return None
    return link.path[len(site.path) :].lstrip("/")
