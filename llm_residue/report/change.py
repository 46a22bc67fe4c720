"""A finding among the lines round it, with the change that its fix would make."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rich.table import Table
from rich.text import Text

from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding, printable
from llm_residue.model.text import Span, legible, line_starts
from llm_residue.report.diff import LineMatcher
from llm_residue.rules.addresses import starred
from llm_residue.run.fix.review import difference

CONTEXT = 3  # lines on each side
REACH = 160  # characters of unmarked text that are kept beside a mark
_COLOURS = {"-": "red", "+": "green"}

Row = tuple[str, str, Text]  # a line's number, its sign and its text


def in_context(source: Source, finding: Finding) -> Table:
    """Of a notebook it shows the cell, not the JSON."""
    passage, span = source.place_of(finding)
    fixed = source.edited(finding.edits)
    changed = next(other for other in fixed.passages if other.cell == passage.cell)
    old, new = (_Side(starred(legible(one.text))) for one in (passage, changed))
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", style="dim", no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    found = range((finding.line or 1) - 1, finding.end_line or 1)
    for number, sign, text in _rows(old, new, span, found):
        table.add_row(number, Text(sign, _COLOURS.get(sign, "bold")), text)
    return table


class _Side:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.removesuffix("\n").split("\n") if text else []
        self.starts = line_starts(text)

    def line(self, index: int, marks: dict[str, Span]) -> Text:
        """`marks` gives a span of the whole text for each style."""
        first = self.starts[index]
        last = first + len(self.lines[index])
        cuts = {edge for span in marks.values() for edge in span if first < edge < last}
        line = Text()
        for start, end in pairwise(sorted({first, last, *cuts})):
            styles = [name for name, span in marks.items() if span[0] <= start < span[1]]
            piece = re.sub(r"\*{12,}", "****", self.text[start:end]).replace("\t", "    ")
            if not styles and len(piece) > 2 * REACH:
                piece = f"{piece[:REACH]} … {piece[-REACH:]}"
            line.append(printable(piece), " ".join(styles))
        return line


def _rows(old: _Side, new: _Side, span: Span, found: range) -> Iterator[Row]:
    opcodes = LineMatcher(old.lines, new.lines).get_opcodes()
    wanted = [found, *(range(i, j) for tag, i, j, _, _ in opcodes if tag != "equal")]
    shown = {i for lines in wanted for i in range(lines.start - CONTEXT, lines.stop + CONTEXT)}
    finding = {"bold underline": span}
    for tag, first, stop, new_first, new_stop in opcodes:
        if tag == "equal":
            for index in sorted(shown.intersection(range(first, stop))):
                if index - 1 not in shown and index > min(shown):
                    yield "⋮", "", Text()
                yield str(index + 1), ">" if index in found else " ", old.line(index, finding)
            continue
        edit = difference(
            "\n".join(old.lines[first:stop]), "\n".join(new.lines[new_first:new_stop])
        )
        removed = old.starts[first] + edit.start, old.starts[first] + edit.end
        added = new.starts[new_first] + edit.start
        for index in range(first, stop):
            yield str(index + 1), "-", old.line(index, {"red": removed} | finding)
        for index in range(new_first, new_stop):
            yield "", "+", new.line(index, {"bold green": (added, added + len(edit.text))})
