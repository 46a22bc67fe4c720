"""`disclose = true`: put notes on labelled pages, and keep their prompts out of the site."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

from llm_residue.build.prompts import scrub_listing
from llm_residue.labels.disclose import disclose, without_prompts
from llm_residue.read.formats import format_of
from llm_residue.read.source import encode

_LISTING = re.compile(r'(<details class="(?:mkdocstrings-source|quote)">)(.*?)(?=</details>)', re.S)
_CODE = re.compile(r"(?<=<code>).*?(?=</code>)", re.S)


class Disclosure(Extension):
    def __init__(self, config: MkDocsConfig) -> None:
        super().__init__()
        self.front_matter = ""
        if (jupyter := config.plugins.get("mkdocs-jupyter")) and "cache_dir" in jupyter.config:
            # Its cache is keyed by the notebook as saved, and must not mix the two renderings.
            jupyter.config["cache_dir"] = os.path.join(jupyter.config["cache_dir"], "disclosed")

    def extendMarkdown(self, md: Markdown) -> None:
        # After the text has been recorded as it was written, and before fences are set aside.
        md.preprocessors.register(_AddNotes(self), "llm-residue-disclose", 30.5)

    @contextmanager
    def rendering(self, page: Page) -> Iterator[None]:
        text, path = page.file.content_string, page.file.abs_src_path
        if "render" not in vars(page) or not path:
            self.front_matter = text[: len(text) - len(get_data(text)[0])]
            yield
            self.front_matter = ""
            return
        # mkdocs-jupyter renders the file itself, so it gets a disclosed copy.
        format = format_of(os.path.basename(path)) or "markdown"
        published = (without_prompts if format.startswith("code:") else disclose)(text, format)
        if published == text:
            yield
            return
        with TemporaryDirectory() as folder:
            page.file.abs_src_path = str(_stand_in(Path(path), published, Path(folder)))
            try:
                yield
            finally:
                page.file.abs_src_path = path


class _AddNotes(Preprocessor):
    def __init__(self, disclosure: Disclosure) -> None:
        super().__init__()
        self.disclosure = disclosure

    def run(self, lines: list[str]) -> list[str]:
        # A page's label may stand in its front matter, which MkDocs has taken off.
        head, self.disclosure.front_matter = self.disclosure.front_matter, ""
        text = head + "\n".join(lines)
        published = disclose(text, "markdown")
        if published == text:
            return lines
        return (get_data(published)[0] if head else published).split("\n")


def scrub_source_listings(html: str) -> str:
    """mkdocstrings shows each object's source, comments included."""

    def scrubbed(listing: re.Match[str]) -> str:
        return listing[1] + _CODE.sub(lambda code: scrub_listing(code[0]), listing[2])

    return _LISTING.sub(scrubbed, html)


def _stand_in(original: Path, text: str, folder: Path) -> Path:
    """A notebook that is executed must still find the files beside it."""
    copy = folder / original.name
    copy.write_bytes(encode(text))
    for neighbour in original.parent.iterdir():
        if neighbour != original:
            with suppress(OSError):  # Windows may not allow links
                (folder / neighbour.name).symlink_to(neighbour)
    return copy
