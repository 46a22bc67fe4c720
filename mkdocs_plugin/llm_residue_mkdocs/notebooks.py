"""Pages that mkdocs-jupyter renders. It reads scripts and Markdown files with jupytext."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import jupytext  # type: ignore[import-untyped]
from mkdocs.structure.pages import Page

from llm_residue.formats.source import Source, read_source
from llm_residue.model.text import encode
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.site.disclose import disclose, disclose_cells, without_prompts


def as_notebook(file: Source) -> Source:
    return Source(json.dumps(_read(file.text, file.path), default=str), file.path, "notebook")


@contextmanager
def disclosed_stand_in(page: Page) -> Iterator[None]:
    """mkdocs-jupyter reads the page's file itself, so it gets a disclosed copy."""
    path = page.file.abs_src_path
    if not path or not has_label_cue(page.file.content_string):
        yield
        return
    original = Path(path)
    with TemporaryDirectory() as folder:
        copy = Path(folder, original.name)
        copy.write_bytes(encode(_published(read_source(original), notes=True)))
        # A notebook that is executed must still find the files beside it.
        for neighbour in original.parent.iterdir():
            if neighbour != original:
                with suppress(OSError):  # Windows may not allow links
                    Path(folder, neighbour.name).symlink_to(neighbour)
        page.file.abs_src_path = str(copy)
        try:
            yield
        finally:
            page.file.abs_src_path = path


def scrub_download(page: Page) -> None:
    """`include_source` puts a copy of the file beside the page."""
    copy = Path(page.file.abs_dest_path).with_name(Path(page.file.src_uri).name)
    if copy.is_file() and has_label_cue(page.file.content_string):
        original = read_source(Path(page.file.abs_src_path or copy))
        copy.write_bytes(encode(_published(original, notes=False)))


def _published(file: Source, notes: bool) -> str:
    edit = disclose if notes else without_prompts
    if file.format == "notebook":
        return edit(file.text, file.format)
    # Only the Markdown reader sees a label in front matter, and only jupytext one in a cell.
    text = edit(file.text, file.format) if file.format == "markdown" else file.text
    notebook = _read(text, file.path)
    if not disclose_cells(notebook, notes and text == file.text):
        return without_prompts(text, file.format)
    written: str = jupytext.writes(notebook, fmt=file.path.suffix)
    return written


def _read(text: str, path: Path) -> Any:
    return jupytext.reads(Source(text, path).passages[0].text, fmt=path.suffix)
