"""`disclose = true`: put notes on labelled pages, and keep their prompts out of the site."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent, indent

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

from llm_residue.formats.source import Passage
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.rules.labels.marks import find_marks
from llm_residue.site.disclose import disclose
from llm_residue.site.prompts import scrub_copies, scrub_excerpts, scrub_listing
from llm_residue_mkdocs.origins import included_files
from llm_residue_mkdocs.pages import is_notebook

_LISTING = re.compile(r'(<details class="(?:mkdocstrings-source|quote)">)(.*?)(?=</details>)', re.S)
_PART = re.compile(r"llmresiduepart(\d+)x")
# What include-markdown changes in a line: its margin, heading level, and where its links lead.
_REWRITTEN = re.compile(r"^[\s>#]+|(?<=\]\()[^)]*|(?<=\]: )\S+|(?<=src=)\S+|(?<=href=)\S+|\s+$")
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
        if is_notebook(page):
            from llm_residue_mkdocs.notebooks import disclosed_stand_in

            with disclosed_stand_in(page):
                yield
        else:
            self.page = page
            yield
            self.page = None

    def scrub_output(self, files: Files) -> None:
        scrub_copies(Path(self.site.site_dir))
        for file in files.documentation_pages():
            if file.page and is_notebook(file.page):
                from llm_residue_mkdocs.notebooks import scrub_download

                scrub_download(file.page)


class _AddNotes(Preprocessor):
    def __init__(self, disclosure: Disclosure) -> None:
        super().__init__()
        self.disclosure = disclosure

    def run(self, lines: list[str]) -> list[str]:
        page, self.disclosure.page = self.disclosure.page, None
        text = "\n".join(lines)
        if page:
            return _disclosed(text, page, self.disclosure.site).split("\n")
        # A docstring, or a post's excerpt in the blog's index.
        return disclose(text, "markdown", included=True).split("\n")


def _disclosed(body: str, page: Page, config: MkDocsConfig) -> str:
    saved = page.file.content_string
    # A page's label may stand in its front matter, which MkDocs has taken off.
    head = saved[: len(saved) - len(get_data(saved)[0])]
    if body == saved[len(head) :] and not has_label_cue(saved):
        return body
    origins = included_files(saved, Path(page.file.abs_src_path or ""), config)
    labelled = [origin.file for origin in origins if has_label_cue(origin.file.text)]
    pages = [file.passages[0] for file in labelled if file.format == "markdown"]
    body, parts = _set_aside(body, saved, pages)
    for file in labelled:
        body = scrub_excerpts(body, file)
    published = disclose(head + body, "markdown")
    body = get_data(published)[0] if head else published
    return _PART.sub(lambda part: parts[int(part[1])], body)


def _set_aside(body: str, saved: str, files: list[Passage]) -> tuple[str, list[str]]:
    """An included file's tag speaks for the lines taken from that file, and not for the page."""
    if not files:
        return body, []
    lines = body.split("\n")
    keys = _keys(body)
    marks = [(_keys(file.text), mark.line - 1) for file in files for mark in find_marks(file)]
    parts: list[str] = []
    pieces: list[str] = []
    position = 0
    for mark in find_marks(Passage(body, "markdown")):
        line = mark.line - 1
        runs = (_shared_run(keys, line, *theirs) for theirs in marks if line >= position)
        run = max(runs, key=len, default=range(0))
        start = max(run.start, position)
        text = "\n".join(lines[start : run.stop])
        if run and text.strip() not in saved:
            margin = text[: len(text) - len(text.lstrip())].rpartition("\n")[2]
            parts.append(indent(disclose(dedent(text), "markdown", included=True), margin))
            pieces += [*lines[position:start], f"llmresiduepart{len(parts) - 1}x"]
            position = run.stop
    return "\n".join([*pieces, *lines[position:]]), parts


def _keys(text: str) -> list[str]:
    return [_REWRITTEN.sub("", line) for line in text.split("\n")]


def _shared_run(ours: list[str], line: int, theirs: list[str], their_line: int) -> range:
    """The lines round one of ours that match those round one of theirs."""

    def same(step: int) -> bool:
        mine, other = line + step, their_line + step
        return 0 <= mine < len(ours) and 0 <= other < len(theirs) and ours[mine] == theirs[other]

    back = ahead = 0
    while same(ahead):
        ahead += 1
    while ahead and same(-back - 1):
        back += 1
    return range(line - back, line + ahead)


def scrub_source_listings(html: str) -> str:
    """mkdocstrings shows each object's source, comments included."""

    def scrubbed(listing: re.Match[str]) -> str:
        return listing[1] + _CODE.sub(lambda code: scrub_listing(code[0]), listing[2])

    return _LISTING.sub(scrubbed, html)
