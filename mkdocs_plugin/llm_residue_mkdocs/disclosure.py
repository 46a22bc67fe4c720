"""`disclose = true`: put notes on labelled pages, and keep their prompts out of the site."""

import os
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

from llm_residue import ResidueError
from llm_residue.formats.source import Passage
from llm_residue.site.disclose import (
    disclose,
    disclose_assembled,
    scrub_listings,
    shows_prompt,
)
from llm_residue.site.published import is_labelled
from llm_residue_mkdocs.origins import docstrings, included_files
from llm_residue_mkdocs.pages import is_notebook
from llm_residue_mkdocs.rendering import front_matter

_LISTING = re.compile(r'<details class="(?:mkdocstrings-source|quote)">.*?</details>', re.S)
# What include-markdown changes in a line: its margin, heading level, and where its links lead.
_REWRITTEN = re.compile(r"^[\s>#]+|(?<=\]\()[^)]*|(?<=\]: )\S+|(?<=src=)\S+|(?<=href=)\S+|\s+$")


class Disclosure:
    def __init__(self, config: MkDocsConfig) -> None:
        self.config = config
        jupyter = config.plugins.get("mkdocs-jupyter")
        if jupyter and any("cache" in option for option in jupyter.config):
            if "cache_dir" not in jupyter.config:
                raise ResidueError("this mkdocs-jupyter has no cache_dir. Upgrade llm-residue.")
            # Its cache is keyed by the notebook as saved, and must not mix the two renderings.
            jupyter.config["cache_dir"] = os.path.join(jupyter.config["cache_dir"], "disclosed")

    def disclosed(self, body: str, page: Page | None) -> str:
        if not page:  # a docstring, or a post's excerpt in the blog's index
            return disclose(body, "markdown", included=True)
        saved = page.file.content_string
        # A page's label may stand in its front matter, which MkDocs has taken off.
        head = front_matter(saved)
        if head + body == saved and not is_labelled(saved):
            return body
        origins = included_files(saved, Path(page.file.abs_src_path or ""), self.config)
        text, files = Passage(head + body, "markdown"), [origin.file for origin in origins]
        published = disclose_assembled(text, saved, files, lambda line: _REWRITTEN.sub("", line))
        return get_data(published)[0] if head else published

    def scrub_content(self, html: str, page: Page) -> str:
        """mkdocstrings shows each object's source, comments included."""
        if not is_labelled(html):
            return html
        html = _LISTING.sub(lambda listing: scrub_listings(listing[0], "code:python"), html)
        for origin in docstrings(page.markdown or "", html, self.config):
            if not origin.is_embedded and shows_prompt(html, origin.file):
                cause = f"has a prompt that {page.file.src_uri} would show, in unknown markup."
                raise ResidueError(f"{cause} Turn off show_source there.", origin.file.path)
        return html

    def scrub_downloads(self, pages: list[Page]) -> None:
        for page in pages:
            if is_notebook(page, self.config):
                from llm_residue_mkdocs.notebooks import scrub_download

                scrub_download(page)
