"""`disclose = true`: put notes on labelled pages, and keep their prompts out of the site."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

from llm_residue.build.prompts import scrub_excerpts, scrub_listing
from llm_residue.labels.disclose import disclose, without_prompts
from llm_residue.labels.read import has_label_cue
from llm_residue.read.formats import format_of
from llm_residue.read.source import Passage, encode
from llm_residue_mkdocs.origins import included_files

_LISTING = re.compile(r'(<details class="(?:mkdocstrings-source|quote)">)(.*?)(?=</details>)', re.S)
_PART = re.compile(r"llmresiduepart(\d+)x")
_CODE = re.compile(r"(?<=<code>).*?(?=</code>)", re.S)


class Disclosure(Extension):
    def __init__(self, config: MkDocsConfig) -> None:
        super().__init__()
        self.site = config
        self.page: Page | None = None  # until its own text has been through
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
            self.page = page
            yield
            self.page = None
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
        page, self.disclosure.page = self.disclosure.page, None
        text = "\n".join(lines)
        if page:
            return _disclosed(text, page, self.disclosure.site).split("\n")
        return disclose(text, "markdown").split("\n")


def _disclosed(body: str, page: Page, config: MkDocsConfig) -> str:
    saved = page.file.content_string
    # A page's label may stand in its front matter, which MkDocs has taken off.
    head = saved[: len(saved) - len(get_data(saved)[0])]
    if not has_label_cue(head + body):
        return body
    parts: list[str] = []

    def set_aside(included: Passage, copy: re.Match[str]) -> str:
        """An included file's tag speaks for that file, and not for the page."""
        if Passage(copy.string, "markdown").document.zone_at(copy.end(1)) == "code":
            return copy[0]
        parts.append(indent(disclose(included.text.strip(), "markdown", included=True), copy[1]))
        return f"llmresiduepart{len(parts) - 1}x"

    for origin in included_files(saved, Path(page.file.abs_src_path or ""), config):
        if origin.file.format == "markdown" and has_label_cue(origin.file.text):
            included = origin.file.passages[0]
            lines = (re.escape(line.strip()) for line in included.text.strip().split("\n"))
            whole = re.compile(r"^([ \t]*)" + r"[ \t]*\n[ \t]*".join(lines), re.MULTILINE)
            body = whole.sub(partial(set_aside, included), body)
        elif origin.file.format.startswith("code:"):
            body = scrub_excerpts(body, origin.file)
    published = disclose(head + body, "markdown")
    body = get_data(published)[0] if head else published
    return _PART.sub(lambda part: parts[int(part[1])], body)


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
