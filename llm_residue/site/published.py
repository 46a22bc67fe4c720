"""What a host hands over: each text that it publishes, and where that can have been written."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from llm_residue.formats.source import Passage, Source, read_source
from llm_residue.formats.table import BREAKS, format_of, has_cells
from llm_residue.model.errors import FileError
from llm_residue.model.renderer import Renderer
from llm_residue.rules.labels.cue import has_label_cue
from llm_residue.rules.page import ProseTest


class Origin(NamedTuple):
    file: Source
    passages: tuple[Passage, ...]  # all of the file's, one docstring, or its translations
    is_embedded: bool = False


class Published(NamedTuple):
    """One text of a page. Give a file before any text that may have been drawn from it."""

    text: Source
    # None: the text is a file as it was written. Called only if the text has residue.
    origins: Callable[[], Sequence[Origin]] | None = None
    prose_test: ProseTest | None = None
    shows: Callable[[Passage, int, int], bool] | None = None  # where only some spans get out
    repeats: bool = False  # what was written once can stand in the text many times
    converted: bool = False  # its origin in another format, with its own labels and suppressions
    renderer: Renderer | None = None  # what shows it, if it is Markdown
    # True: only the rules of markup read it. False: all others do. None: every rule does.
    for_markup: bool | None = None


def whole(source: Source) -> Origin:
    if translations := [inner for p in source.passages if p.only_embeds for inner in p.embedded]:
        return Origin(source, tuple(translations), is_embedded=True)
    return Origin(source, tuple(source.passages))


def format_for(path: Path, default: str | None = None, declared: str | None = None) -> str | None:
    """A host may declare a suffix's format, but it cannot make a notebook's JSON a page."""
    known = format_of(path.name)
    return known if has_cells(known) else declared or known or default


def file_origins(paths: Iterable[Path], format: str) -> list[Origin]:
    """`format` is for unknown suffixes. What is not text cannot be the origin of any."""
    origins = []
    for path in dict.fromkeys(paths):
        try:
            origins.append(whole(read_source(path, format_for(path, format))))
        except FileError:
            continue
    return origins


def docstring_origins(paths: Iterable[Path], names: Collection[str]) -> list[Origin]:
    """Docstrings of objects with these names come first, and the whole files last."""
    from llm_residue.formats.python import owners

    files = file_origins(paths, "code:python")
    named = [
        (owner or file.path.stem, Origin(file, (docstring,), is_embedded=True))
        for file, (code, *_), _ in files
        for start, owner in owners(code.text).items()
        if (docstring := code.embedded_at(start))
    ]
    tails = {".".join(name.split(".")[-count:]) for name in names for count in (1, 2, 3)}
    named.sort(key=lambda pair: pair[0] not in tails)
    return [origin for _, origin in named] + files


def is_labelled(text: str) -> bool:
    return has_label_cue(text)


def assembled(pieces: Iterable[str], path: Path, format: str) -> Source:
    """Pieces as one page, in which none can leave a list or an admonition open for the next."""
    return Source(BREAKS[format].join(pieces).replace("\0", " "), path, format)


def values_as_page(values: object, path: Path) -> Source:
    """Titles, descriptions and links from nested settings, each as a paragraph."""
    return Source("\n".join(f"<p>{text}</p>" for text in _strings(values)), path, "html")


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.replace("\0", "")
    elif isinstance(value, Mapping):
        yield from _strings(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)
