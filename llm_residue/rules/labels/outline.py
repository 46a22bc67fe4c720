"""Pair a file's markers into sections, and cascade the properties."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from llm_residue.formats.source import Passage, Source
from llm_residue.rules.labels.marks import BEGIN, END, WHOLE_FILE_TAG, Mark, find_marks


class MarkedSection(NamedTuple):
    """One that is not closed runs to the next one, or to the end of the file."""

    begin: Mark
    end: Mark | None
    properties: dict[str, object]


class Outline:
    def __init__(self, passages: Iterable[Passage]) -> None:
        self.marks = [mark for passage in passages for mark in find_marks(passage)]
        self.tags = [mark for mark in self.marks if mark.name not in (BEGIN, END)]
        self.properties: dict[str, object] = {}
        for tag in self.tags:
            for key, value in tag.properties.items():
                self.properties.setdefault(key, value)
        self.parts: list[MarkedSection] = []
        self.strays: list[Mark] = []
        self._pair_markers()

    @property
    def whole_file_tag(self) -> Mark | None:
        tags = (tag for tag in self.tags if tag.name == WHOLE_FILE_TAG)
        return None if self.parts else next(tags, None)

    def _pair_markers(self) -> None:
        depth = 0
        for mark in self.marks:
            part = self.parts[-1] if self.parts and not self.parts[-1].end else None
            if mark.name == BEGIN:
                depth = depth + 1 if part else 1
                self.parts.append(MarkedSection(mark, None, self.properties | mark.properties))
            elif mark.name == END:
                if part:
                    self.parts[-1] = part._replace(end=mark)
                elif not depth:  # otherwise it closes the outer one of two nested sections
                    self.strays.append(mark)
                depth = max(depth - 1, 0)
            elif part:  # a tag speaks first for the section that it stands in
                part.properties.update(mark.properties | part.begin.properties)


_OUTLINES: WeakKeyDictionary[Source, Outline] = WeakKeyDictionary()


def outline_of(source: Source) -> Outline:
    """`find` and `amend` both ask, and the comments are read once."""
    if source not in _OUTLINES:
        _OUTLINES[source] = Outline(source.passages)
    return _OUTLINES[source]
