"""Links to the site itself, checked against what the build wrote. Nothing is fetched."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from llm_residue.formats.fold import Folded
from llm_residue.model.finding import Finding
from llm_residue.rules.addresses import path_in_site

RULE = "unknown-link"


def without_built(
    findings: Iterable[Finding],
    site_url: str,
    output: Path,
    is_stale: Callable[[Path], bool] = lambda file: False,
) -> list[Finding]:
    def is_built(url: str) -> bool:
        path = path_in_site(Folded(url).text, site_url) or ""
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
