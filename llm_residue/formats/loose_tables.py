"""Tables that a paste turned into paragraphs. Each comes with the table that was meant."""

import re
from collections.abc import Iterator

from llm_residue.formats import shapes
from llm_residue.formats.loose_code import is_paragraph, shown
from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Repair

_TAB_ROWS = regex(r"(?:\S.*\t.*(?:\n|\Z))+")
_PARTED_ROWS = regex(r"\|.*(?:\n\s*\n\|.*)+")
_ITEM = regex(r"(?:[•·]|\d+[.)])\t")


def tab_tables(passage: Passage) -> Iterator[Edit]:
    """A table that is copied as plain text has a tab between its cells."""
    text = passage.text
    for found in _rows(passage, shapes.TAB_TABLE, _TAB_ROWS):
        lines = found[0].rstrip("\n").split("\n")
        rows = [line.rstrip().replace("|", "\\|").split("\t") for line in lines]
        is_even = len({len(row) for row in rows[:3]}) == 1
        if is_even and not _ITEM.match(lines[1]) and not lines[0].endswith(("  ", "\\", ">")):
            rows.insert(1, ["---"] * len(rows[0]))
            table = "\n".join(f"| {' | '.join(row)} |" for row in rows)
            start, end = found.start(), found.start() + len("\n".join(lines))
            block = passage.document.block_at(start)
            above = "\n" if text[block.start : start].strip() else ""
            yield Repair(start, end, above + table + "\n" * (end < block.end), safe=False)


def has_header(passage: Passage, table: Edit) -> bool:
    """Not if the first row starts with a number, or if a row stands apart above it."""
    above = passage.text[max(table.start - 500, 0) : table.start].rstrip().rpartition("\n")[2]
    return "\t" not in above.strip() and not passage.text[table.start].isdigit()


def parted_tables(passage: Passage) -> Iterator[Edit]:
    """A copy from an editor may have a blank line after each row."""
    for found in _rows(passage, shapes.PARTED_TABLE, _PARTED_ROWS):
        yield Repair(*found.span(), re.sub(r"\n\s*\n", "\n", found[0]), safe=False)


def _rows(passage: Passage, shape: str, rows: re.Pattern[str]) -> Iterator[re.Match[str]]:
    done = 0
    for start, _ in shown(passage, shape):
        if start >= done and (found := rows.match(passage.text, start)):
            document, done = passage.document, found.end()
            is_prose = document.zone_at(start) == "prose"
            if is_prose and is_paragraph(passage, document.block_at(start)):
                yield found
