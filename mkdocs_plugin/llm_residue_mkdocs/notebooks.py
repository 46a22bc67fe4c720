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
from llm_residue.site.disclose import disclose, disclose_cells, without_prompts
from llm_residue.site.published import is_labelled


def as_notebook(file: Source) -> Source:
    return Source(json.dumps(_read(file.text, file.path), default=str), file.path, "notebook")


@contextmanager
def disclosed_stand_in(page: Page) -> Iterator[None]:
    """mkdocs-jupyter reads the page's file itself, so it gets a disclosed copy."""
    path = page.file.abs_src_path
    if not path or not is_labelled(page.file.content_string):
        yield
        return
    original = Path(path)
    with TemporaryDirectory() as folder:
        copy = Path(folder, original.name)
        _write(copy, original, notes=True)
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
    if copy.is_file() and is_labelled(page.file.content_string):
        _write(copy, Path(page.file.abs_src_path or copy), notes=False)


def _write(copy: Path, original: Path, notes: bool) -> None:
    copy.write_text(_published(read_source(original), notes), "utf-8", "surrogateescape", "")


def _published(file: Source, notes: bool) -> str:
    if file.has_cells:
        return disclose(file.text, file.format, notes=notes)
    # Only the Markdown reader sees a label in front matter, and only jupytext one in a cell.
    is_script = file.passages[0].is_program
    text = file.text if is_script else disclose(file.text, file.format, notes=notes)
    notebook = _read(text, file.path)
    if not disclose_cells(notebook, notes and text == file.text):
        return without_prompts(text, file.format)
    written: str = jupytext.writes(notebook, fmt=file.path.suffix)
    return written


def _read(text: str, path: Path) -> Any:
    return jupytext.reads(Source(text, path).passages[0].text, fmt=path.suffix)
