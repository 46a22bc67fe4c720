"""Which texts each format holds inside it."""

from collections.abc import Iterator

from llm_residue.formats.inset import Inset


def insets(text: str, format: str) -> Iterator[Inset]:
    if format in ("code:python", "code:python3", "code:ipython", "code:ipython3"):
        from llm_residue.formats.python import docstrings, outline_of

        yield from docstrings(text, outline_of(text))
