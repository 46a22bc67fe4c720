"""The fixes as a patch, which `git apply` and `patch -p1` take."""

import io
import json
import sys
from collections import Counter
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import takewhile
from pathlib import Path

from llm_residue.model.finding import printable
from llm_residue.model.paths import display_path
from llm_residue.model.text import encode

_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


def write_diff(path: Path, old: str, new: str) -> None:
    """Byte for byte, but on a terminal with invisible characters spelled out."""
    lines = _patch(display_path(path), _lines(old), _lines(new))
    if not sys.stdout.isatty():
        sys.stdout.buffer.writelines(map(encode, lines))
        return
    from rich.console import Console

    console = Console(highlight=False)
    for line in lines:
        console.out(printable(line.rstrip("\r\n").expandtabs()), style=_COLOURS.get(line[0]))


def _patch(name: str, old: list[str], new: list[str]) -> Iterator[str]:
    yield f"--- {_quoted(f'a/{name}')}\n"
    yield f"+++ {_quoted(f'b/{name}')}\n"
    for hunk in LineMatcher(old, new).get_grouped_opcodes():
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@\n"
        for tag, old_start, old_end, new_start, new_end in hunk:
            yield from _marked(" " if tag == "equal" else "-", old[old_start:old_end])
            if tag != "equal":
                yield from _marked("+", new[new_start:new_end])


class LineMatcher(SequenceMatcher[str]):
    """difflib is quadratic in the changes. Fixes move no line, so align on the unique ones."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self.old, self.new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks = []
        old_done = new_done = 0
        for i, j in [*self._anchors(), (len(self.old), len(self.new))]:
            if i >= old_done and j >= new_done:
                back = self._equal(range(i - 1, old_done - 1, -1), range(j - 1, new_done - 1, -1))
                ahead = self._equal(range(i, len(self.old)), range(j, len(self.new)))
                blocks.append(Match(i - back, j - back, back + ahead))
                old_done, new_done = i + ahead, j + ahead
        return blocks

    def _equal(self, old: range, new: range) -> int:
        """How many of these lines are the same before the first that differs."""
        same = (self.old[i] == self.new[j] for i, j in zip(old, new, strict=False))
        return sum(takewhile(bool, same))

    def _anchors(self) -> list[tuple[int, int]]:
        in_old, in_new = Counter(self.old), Counter(self.new)
        places = {line: index for index, line in enumerate(self.new)}
        unique = (pair for pair in enumerate(self.old) if in_old[pair[1]] == in_new[pair[1]] == 1)
        return [(0, 0), *((index, places[line]) for index, line in unique)]


def _lines(text: str) -> list[str]:
    return io.StringIO(text, newline="\n").readlines()  # a patch knows only LF


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        if line.endswith("\n"):
            yield mark + line
        else:
            yield from (f"{mark}{line}\n", "\\ No newline at end of file\n")


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _quoted(name: str) -> str:
    quoted = json.dumps(name, ensure_ascii=False)
    return name if quoted[1:-1] == name and " " not in name else quoted
