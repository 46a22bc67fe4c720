"""A file as the engine sees it: one passage of text, or one for each notebook cell."""

import os
import re
import stat
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from llm_residue.formats import embedded
from llm_residue.formats.fold import Folded
from llm_residue.formats.inset import Inset
from llm_residue.formats.table import CATALOG, format_of, has_cells, is_program, read_document
from llm_residue.model.errors import FileError, Notice, reading
from llm_residue.model.finding import Finding
from llm_residue.model.text import BOM, Edit, Lines, MappedText, Span, decode, encode

if TYPE_CHECKING:
    from llm_residue.formats.document import Document
    from llm_residue.formats.notebook_layout import NotebookLayout

MAX_FILE_BYTES = 160_000_000  # parsing takes many times a file's size in memory
LARGE_NOTEBOOK = 10_000_000  # bytes


class Passage(Lines):
    """Text in one format. `text` has LF line ends and no BOM, however `saved` was saved."""

    def __init__(
        self,
        saved: str,
        format: str,
        cell: int | None = None,
        tags: tuple[str, ...] = (),
        is_raw: bool = False,
    ) -> None:
        self.saved = saved
        self.format = format
        self.is_program = is_program(format)
        self.cell = cell
        self.tags = tags
        self.is_raw = is_raw  # a raw cell, which notebook tools count as no text cell
        self.only_embeds = format == CATALOG
        self.path: Path | None = None  # of the file that holds it
        text = saved.removeprefix(BOM)
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def document(self) -> "Document":
        return read_document(self.text, self.format, bool(self.cell))

    @cached_property
    def embedded(self) -> "list[Embedded]":
        """The texts inside this one, in order. Cutting them out costs more than a screen does."""
        found = embedded.insets(self.text, self.format, bool(self.cell), lambda: self.document)
        by_place = {(inset.start, -inset.end): inset for inset in found}
        return [Embedded(self, by_place[place]) for place in sorted(by_place)]

    @cached_property
    def glance(self) -> str:
        """What a screen can read in place of the embedded texts. It has other lines too."""
        return embedded.glance(self.text, self.format, bool(self.cell))

    @property
    def needs_glance(self) -> bool:
        """Whether an embedded text can hold a cue that the passage, as it is written, lacks."""
        return embedded.may_break_lines(self.text, self.format, bool(self.cell))

    @cached_property
    def text_cells(self) -> "list[Embedded]":
        """The embedded texts that are pages. Asking costs little."""
        may_hold = embedded.may_hold_cells(self.text, self.format, bool(self.cell))
        return [inner for inner in self.embedded if inner.inset.is_cell] if may_hold else []

    def is_own_text(self, offset: int) -> bool:
        """False for what may read as a comment, but is the text of a cell that this embeds."""
        if self.only_embeds:
            return False
        inner = self.embedded_at(offset) if self.text_cells else None
        return not (inner and inner.inset.is_cell) or inner.inset.is_string

    def has_tag(self, tag: str, offset: int) -> bool:
        tagged = (inner.inset for inner in self._tagged if tag in inner.tags)
        return tag in self.tags or any(inset.start <= offset < inset.end for inset in tagged)

    @cached_property
    def _tagged(self) -> "list[Embedded]":
        return [inner for inner in self.embedded if inner.tags] if "tags" in self.text else []

    def embedded_at(self, offset: int) -> "Embedded | None":
        index = bisect_right(self.embedded, offset, key=lambda inner: inner.inset.start)
        last = self.embedded[index - 1] if index else None
        return last if last and offset < last.inset.end else None

    def lifted(self, start: int, end: int) -> "tuple[Passage, int, int]":
        """Where a span stands in one of the file's own passages."""
        return self, start, end

    def read_as_meant(self, tokens: Iterable[Span]) -> None:
        """From now on, the document is what it would be if none of these tokens broke a fence."""
        if spans := sorted(tokens):
            self.document = self.document.as_meant(spans)

    def saved_span(self, start: int, end: int) -> Span:
        """Where a span of `text` stands in `saved`."""
        return self._from_saved.source_span(start, end)

    @cached_property
    def line_end(self) -> str:
        return "\r\n" if self._has_crlf else "\n"

    @cached_property
    def _has_crlf(self) -> bool:
        return "\r" in self.saved and "\r\n" in self.saved  # one character is found far sooner

    @cached_property
    def _from_saved(self) -> MappedText:
        found = re.finditer("\r\n", self.saved) if self._has_crlf else ()
        line_ends = (Edit(*crlf.span(), "\n") for crlf in found)
        return MappedText(self.saved, line_ends, int(self.saved.startswith(BOM)))


class Embedded(Passage):
    """Text inside another passage, without its quotes and margins. Rules read it as any other."""

    def __init__(self, outer: Passage, inset: "Inset") -> None:
        self.outer = outer
        self.inset = inset
        self.way_out = inset.unwrap(outer.text, inset.start, inset.end)
        super().__init__(self.way_out.text, inset.format, outer.cell, outer.tags + inset.tags)
        self.text = self.saved
        self.path = outer.path
        self.embedded = self.text_cells = []

    @cached_property
    def document(self) -> "Document":
        return read_document(self.text, self.format, is_cell=True)

    def lifted(self, start: int, end: int) -> tuple[Passage, int, int]:
        return self.outer, *self.way_out.source_span(start, end)


class Source:
    """A file's text. The format follows from the name unless it is given."""

    def __init__(self, text: str, path: Path, format: str | None = None) -> None:
        self._read = text
        self.has_bom = text.startswith(BOM)
        self.path = path
        self.format = format or _known_format(path)
        if "\0" in text:
            raise FileError(_nul_cause(text), path)
        self.has_cells = has_cells(self.format)
        if self.has_cells:
            from llm_residue.formats.notebook import read_cells

            self.passages = [Passage(*cell) for cell in read_cells(text, path)]
        else:
            self.passages = [Passage(text, self.format)]
        for passage in self.passages:
            passage.path = path

    @property
    def text(self) -> str:
        """As it is saved. Rules ask the passages, since a notebook's outputs can be huge."""
        return self._read

    @cached_property
    def data(self) -> bytes:
        return encode(self.text)

    def holds(self, words: str) -> bool:
        return any(words in passage.text for passage in self.passages)

    def edited(self, edits: Sequence[Edit]) -> "Source":
        return Source(MappedText(self.text, edits).text, self.path, self.format)

    @property
    def texts(self) -> Iterator[Passage]:
        """The passages, each followed by those that it embeds. Ask only after a cue."""
        return self.cued_texts(lambda glance: True)

    def cued_texts(self, is_cued: Callable[[str], object]) -> Iterator[Passage]:
        """The passages, each with those that it embeds if a glance at them shows a cue."""
        for passage in self.passages:
            if not passage.only_embeds:
                yield passage
            if passage.glance and is_cued(Folded(passage.glance).text):
                yield from passage.embedded

    @property
    def notices(self) -> list[Notice]:
        message = "is not UTF-8, so only its ASCII text was checked. Save it as UTF-8."
        return [] if self._is_utf8() else [Notice(self.path, message)]

    def saved_edits(self, passage: Passage, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        """A passage's edits, as edits to the file as it is saved."""
        saved = (
            Edit(*passage.saved_span(start, end), text.replace("\n", passage.line_end), safe)
            for start, end, text, safe in edits
        )
        if passage.cell:
            return tuple(e for edit in saved for e in self._layout.file_edits(passage.cell, edit))
        return tuple(saved)

    def place_of(self, finding: Finding) -> tuple[Passage, Span]:
        """The passage that holds one of this source's findings, and its span there."""
        passage = next(passage for passage in self.passages if passage.cell == finding.cell)
        start = passage.line_starts[(finding.line or 1) - 1] + (finding.column or 1) - 1
        return passage, (start, start + len(finding.text))

    def span_of(self, finding: Finding) -> Span:
        """Where a finding stands in the text as it is saved, which may be a notebook's JSON."""
        passage, span = self.place_of(finding)
        pieces = self.saved_edits(passage, [Edit(*span, "?")])
        return pieces[0].start, pieces[-1].end

    def file_line(self, passage: Passage, offset: int) -> int | None:
        """For an offset in a cell, the line of the JSON file."""
        return self._layout.position(self._in_json(passage, offset))[0] if passage.cell else None

    def _in_json(self, cell: Passage, offset: int) -> int:
        return self._layout.file_offset(cell.cell or 0, cell.saved_span(offset, offset)[0])

    def _is_utf8(self) -> bool:
        return is_utf8(self.text)

    @cached_property
    def _layout(self) -> "NotebookLayout":
        from llm_residue.formats.notebook_layout import NotebookLayout

        return NotebookLayout(self.text, self.text.isascii())


def read_source(path: Path, format: str | None = None) -> Source:
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            os.listdir(path)  # the walk gives only folders that it could not list, so say why
        if not stat.S_ISREG(status.st_mode):
            raise FileError("is not a regular file.", path)
        check_size(status.st_size, path)
        format = format or _known_format(path)
        with open(path, "rb", buffering=0) as file, reading(path):
            return decoded(file.readall(), path, format)
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}.", path) from error


def decoded(data: bytes, path: Path, format: str | None = None) -> Source:
    format = format or _known_format(path)
    if len(data) > LARGE_NOTEBOOK and has_cells(format):
        from llm_residue.formats.large_notebook import LargeNotebook

        return LargeNotebook(data, path, format)
    return Source(decode(data), path, format)


def check_size(size: int, path: Path) -> None:
    if size > MAX_FILE_BYTES:
        raise FileError(f"is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.", path)


def is_utf8(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


def _nul_cause(text: str) -> str:
    first = text.index("\0")
    if text.count("\0", 0, 6) > 1 or not is_utf8(text[:first]):
        return "holds NUL bytes, so it is UTF-16 or binary. Save it as UTF-8."
    before = Passage(text[:first], "")
    line, column = before.position(len(before.text))
    return f"holds stray NUL bytes, the first at line {line}, column {column}. Remove them."


def _known_format(path: Path) -> str:
    if format := format_of(path.name):
        return format
    raise FileError("is not a kind of file that llm-residue reads.", path)
