"""Check links to the site itself against the output folder."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

from llm_residue.model.finding import Finding
from llm_residue.site.built_links import without_built
from llm_residue_sphinx.record import record_of


def without_built_links(app: Sphinx, findings: list[Finding], started: float) -> list[Finding]:
    builder = app.builder
    assert isinstance(builder, StandaloneHTMLBuilder)
    deleted = record_of(app.env).known_documents - app.env.found_docs
    left_behind = {Path(builder.get_outfilename(docname)) for docname in deleted}

    def is_stale(file: Path) -> bool:
        # This run may have written a redirect in a deleted page's place.
        return file in left_behind and file.stat().st_mtime < started

    return without_built(findings, app.config.html_baseurl, Path(app.outdir), is_stale)
