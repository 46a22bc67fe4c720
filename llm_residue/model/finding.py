"""What a rule reports, by line and column in a file."""

from pathlib import Path
from typing import Literal, NamedTuple

from llm_residue.model.paths import display_path
from llm_residue.model.text import Edit, legible

Severity = Literal["error", "warning", "note"]
# In a source file. A string counts as code unless it was found only by reading that as a page.
Place = Literal["", "comment", "code", "string"]


class Finding(NamedTuple):
    """Lines, columns and cells count from 1. `end_column` is one past the last character.

    The position is None for text that a build generated and that stands in no file.
    """

    path: Path
    cell: int | None
    line: int | None
    column: int | None
    end_line: int | None
    end_column: int | None
    rule: str
    severity: Severity
    text: str
    message: str
    vendor: str | None = None
    edits: tuple[Edit, ...] = ()  # final, by offset in the file as it is saved
    before: str = ""  # what precedes the text on its first line, shortened
    after: str = ""  # what follows it on its last line, shortened
    file_line: int | None = None  # in a notebook, the line of the JSON file
    link: str = ""  # the address that it stands in, which tells equal tags apart
    form: str | None = None
    after_bom: bool = False  # its file starts with one, which `edits` count
    is_old: bool = False  # under `--since`, its lines are unchanged
    place: Place = ""

    @property
    def fixable(self) -> bool:
        return bool(self.edits) and all(edit.safe for edit in self.edits)

    def can_mend(self, unsafe: bool) -> bool:
        return bool(self.edits) if unsafe else self.fixable

    @property
    def location(self) -> str:
        parts = (display_path(self.path), self.cell and f"cell_{self.cell}", self.line, self.column)
        return ":".join(str(part) for part in parts if part)

    def __str__(self) -> str:
        return f"{printable(self.location)}: {self.rule} {self.message}"


def printable(text: str) -> str:
    """Spell out invisible and control characters, so that they show and do nothing."""
    text = text.replace("\ufffc", "<U+FFFC>")  # Python calls it printable, but most fonts do not
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else f"<U+{ord(char):04X}>" for char in legible(text))


def quote(text: str, limit: int = 80) -> str:
    """Checked text as a message shows it: one line, short and printable."""
    line = " ".join(text.split())
    return f'"{printable(line[:limit])}{"…" if len(line) > limit else ""}"'
