"""What the hosts share: new findings, and the saved cell that a host's copy came from."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.check import check_source
from llm_residue.run.tally import Tally


def new_findings(source: Source, settings: Settings) -> list[Finding]:
    tally = Tally()
    tally.add(source.path, check_source(source, settings), settings)
    return tally.findings


def origins(
    copies: Iterable[str], saved: Sequence[Passage], is_copy: Callable[[str, str], bool]
) -> Iterator[Passage | None]:
    """The saved cell behind each copy. Hosts leave cells out, but keep their order."""
    first = 0
    for copy in copies:
        found = (index for index in range(first, len(saved)) if is_copy(copy, saved[index].saved))
        index = next(found, None)
        if index is not None:
            first = index + 1
        yield None if index is None else saved[index]
