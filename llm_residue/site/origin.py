"""Where published text can have been written: a file, or one docstring in it."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from llm_residue.formats.source import Source, read_source
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError
from llm_residue.rules.rule import Problem


class Origin(NamedTuple):
    file: Source
    text: Source  # the file itself, or a docstring of it read as a page
    first_line: int = 1
    margins: Sequence[int] = ()  # how many characters each line of a docstring lost

    def in_file(self, problem: Problem) -> Problem:
        """Move a problem from `text` to `file`."""
        if self.text is self.file:
            return problem
        passage = self.file.passages[0]

        def offset(old: int) -> int:
            line, column = problem.passage.position(old)
            line_start = passage.line_starts[self.first_line + line - 2]
            return line_start + self.margins[line - 1] + column - 1

        return problem._replace(
            passage=passage, start=offset(problem.start), end=offset(problem.end)
        )


def whole(source: Source) -> Origin:
    return Origin(source, source)


def file_origins(paths: Iterable[Path], format: str) -> list[Origin]:
    """`format` is for unknown suffixes. What is not text cannot be the origin of any."""
    origins = []
    for path in dict.fromkeys(paths):
        try:
            origins.append(whole(read_source(path, format_of(path.name) or format)))
        except FileError:
            continue
    return origins
