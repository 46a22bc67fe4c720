"""Clean what a build wrote. Hosts and their plugins copy sources, and join pages into new files."""

import os
from collections.abc import Iterable, Iterator
from html import unescape
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote

from llm_residue.formats.source import MAX_FILE_BYTES, Source
from llm_residue.formats.table import format_of, is_program
from llm_residue.model.errors import FileError
from llm_residue.model.finding import Finding, printable
from llm_residue.model.paths import display_path
from llm_residue.model.settings import Settings
from llm_residue.model.text import decode, encode
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.site.strip import RULE, STRIPPED, Stripper

_UNPUBLISHED = {".git", ".doctrees"}
_SNIFF = 8192


class Output:
    """Takes out prompts and tracking, and tells which of the stripped links got out anyway."""

    def __init__(self, settings: Settings, strip: Stripper, findings: list[Finding]) -> None:
        self.settings, self.strip, self.findings = settings, strip, findings
        self._links = {_address(found) for found in findings if found.rule == STRIPPED}
        self._joined: set[Path] = set()
        self._in_samples: set[str] = set()
        # Each link with a file that still has it.
        self._in_prose: dict[str, Path] = {}
        self._in_unknown: dict[str, Path] = {}

    def clean(self, files: Iterable[Path], format: str | None = None, write: bool = True) -> None:
        """`format` is for names that tell none. Only a build's own files may be written."""
        for path in files:
            if path.is_file() and not path.is_symlink():
                name = path.name.removesuffix(".txt")
                is_digest = path.match("llms*.txt") and path not in self._joined
                known = "markdown" if is_digest else format_of(name) or format
                if path.suffix == ".zip" and write:
                    self._clean_archive(path)
                elif known or (self._links and _is_text(path)):
                    saved = path.read_bytes()
                    _replace(path, saved, self._cleaned(saved, path, known, write))

    def clean_joined(self, path: Path, parts: Iterable[Source]) -> None:
        """A file that holds these sources in any order and at any margin, and has no one format."""
        from llm_residue.site.disclose import replace_lines

        self._joined.add(path)
        saved = path.read_bytes()
        text = decode(saved)
        for part in parts:
            if not part.has_cells:
                written = part.passages[0].text
                text = replace_lines(text, written, self.edited(written, part.format))
        _replace(path, saved, encode(text))

    def edited(self, text: str, format: str) -> str:
        """For text that is not in the output, though a plugin may put it there."""
        text = self._without_prompts(text, format)
        return self.strip.text(text, format) if self.settings.strip_tracking else text

    def due(self) -> list[Finding]:
        """The findings, in which a stripped link counts again if some file still has it."""
        # A search index repeats the code samples, whose links stay on purpose.
        left = {link: f for link, f in self._in_unknown.items() if link not in self._in_samples}
        left |= self._in_prose

        def judged(found: Finding) -> Finding:
            if found.rule != STRIPPED or not (file := left.get(_address(found))):
                return found
            cause = f"It could not be stripped from {printable(display_path(file))}."
            return found._replace(rule=RULE, message=f"{found.message} {cause}")

        return list(map(judged, self.findings))

    def _without_prompts(self, text: str, format: str) -> str:
        if not (self.settings.disclose and has_label_cue(text)):
            return text
        from llm_residue.site.disclose import without_prompts

        return without_prompts(text, format)

    def _text(self, text: str, path: Path, format: str) -> str:
        try:
            text = self._without_prompts(text, format)
        except (FileError, ValueError) as error:
            raise FileError(f"cannot be cleared of prompts: {error}", path) from error
        # A program may be another's and have a checksum, so only a page's link makes us edit it.
        if self.settings.strip_tracking and (not is_program(format) or self._held(text)):
            try:
                text, left = self.strip.with_rest(text, format)
            except FileError:
                self._note_unknown(text, path)
                return text
            in_prose = dict.fromkeys(map(_address, left), path)
            self._in_prose |= in_prose
            if is_program(format):
                self._note_unknown(text, path)
            else:
                self._in_samples |= self._held(text) - in_prose.keys()
        return text

    def _cleaned(self, saved: bytes, path: Path, format: str | None, write: bool = True) -> bytes:
        text = decode(saved)
        cleaned = self._text(text, path, format) if format else text
        if not format or (cleaned != text and not write):
            self._note_unknown(text, path)
            return saved
        return saved if cleaned == text else encode(cleaned)

    def _clean_archive(self, path: Path) -> None:
        """sphinx-gallery offers its examples as zip files too."""
        from zipfile import BadZipFile, ZipFile

        try:
            with ZipFile(path) as archive:
                changed = {
                    entry: cleaned
                    for entry in archive.infolist()
                    if (format := format_of(entry.filename)) and entry.file_size <= MAX_FILE_BYTES
                    for saved in [archive.read(entry)]
                    if (cleaned := self._cleaned(saved, path / entry.filename, format)) != saved
                }
                if not changed:
                    return
                with ZipFile(packed := BytesIO(), "w") as copy:
                    for entry in archive.infolist():
                        copy.writestr(entry, changed.get(entry) or archive.read(entry))
        except (BadZipFile, RuntimeError):  # not an archive after all, or an encrypted one
            return
        _replace(path, b"", packed.getvalue())

    def _note_unknown(self, text: str, path: Path) -> None:
        self._in_unknown |= dict.fromkeys(self._held(text), path)

    def _held(self, text: str) -> set[str]:
        plain = _plain(text) if self._links else ""
        return {link for link in self._links if link in plain}


def files_under(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - _UNPUBLISHED)
        yield from (Path(parent, name) for name in sorted(names))


def _replace(path: Path, saved: bytes, cleaned: bytes) -> None:
    if cleaned != saved:
        path.unlink()  # a hard link must not lead the edit to a source
        path.write_bytes(cleaned)


def _is_text(path: Path) -> bool:
    with path.open("rb") as file:
        return b"\0" not in file.read(_SNIFF) and path.stat().st_size <= MAX_FILE_BYTES


def _address(finding: Finding) -> str:
    return _plain(finding.link or finding.text)


def _plain(text: str) -> str:
    """Without the escapes of HTML inside a feed, of JSON and LaTeX, and of addresses."""
    text = text.replace("\\u0026", "&").replace("\\", "")
    return unquote(unescape(text.replace("&amp;", "&")))
