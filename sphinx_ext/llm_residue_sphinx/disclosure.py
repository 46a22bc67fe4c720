"""`disclose = true`: put notes on labelled pages, and keep their prompts out of the site."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from llm_residue.site.build import host_part
from llm_residue.site.disclose import disclose, scrub_excerpts, without_prompts
from llm_residue.site.published import file_origins
from llm_residue_sphinx.extension import exit_on_error
from llm_residue_sphinx.generated import Gallery
from llm_residue_sphinx.pages import page_format


def connect(app: Sphinx) -> None:
    app.connect("source-read", _disclose_page, 900)
    app.connect("include-read", _disclose_include, 900)
    app.connect("doctree-read", _scrub_listings)
    app.connect("env-updated", _scrub_viewcode)


def _disclose_page(app: Sphinx, docname: str, text: list[str]) -> None:
    page = Path(app.env.doc2path(docname))
    if format := page_format(app, page):
        text[0] = disclose(text[0], format)
    # A gallery shows an example's comments as code, where a label would pass for a sample.
    for origin in file_origins(Gallery(app).sources_of(page), "rst"):
        text[0] = scrub_excerpts(text[0], origin.file)


def _disclose_include(app: Sphinx, path: Path, docname: str, text: list[str]) -> None:
    if format := page_format(app, Path(path)) or page_format(app, Path(app.env.doc2path(docname))):
        text[0] = disclose(text[0], format, included=True)


def _scrub_listings(app: Sphinx, doctree: nodes.document) -> None:
    """`literalinclude` can show part of a label, so only the whole file tells what is a prompt."""
    for block in doctree.findall(nodes.literal_block):
        paths = [Path(block["source"])] if "source" in block else []
        for origin in file_origins(paths, "rst"):
            code = block.astext()
            if (scrubbed := scrub_excerpts(code, origin.file)) != code:
                block.rawsource = scrubbed
                block[:] = [nodes.Text(scrubbed)]


def _scrub_viewcode(app: Sphinx, env: object) -> None:
    """Its event for supplying source would have us redo its search for definitions."""
    if "sphinx.ext.viewcode" not in app.extensions:
        return
    with exit_on_error():
        modules = host_part(env, "_viewcode_modules", "Sphinx")
    for name, entry in modules.items():
        if entry:
            modules[name] = (without_prompts(entry[0], "code:python"), *entry[1:])
