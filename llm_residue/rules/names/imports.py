"""The names that Python code imports. Examples are often fragments, which `ast` would refuse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.comments import PYTHON_COMMENT
from llm_residue.formats.samples import Code, blank
from llm_residue.model.regex import regex
from llm_residue.rules.names.occurrences import Word, words

# Quote markers, prompts, and the plus sign of a diff.
LINE_START = r"(?:^(?>[ \t>+]|\.\.\.:?|In \[\d*\]:)*+|;[ \t]*+)"
_PATH = r"[\w.]++"
_ITEM = rf"{_PATH}(?:[ \t]+as[ \t]+\w+)?"
_GAP = r"(?>[ \t]|\\\n)*+"
_STATEMENT = regex(
    rf"{LINE_START}(?:from[ \t]+(?P<module>{_PATH})[ \t]+)?import\b{_GAP}"
    rf"(?P<items>\([\w\s,.>:]*+\)|\*|{_ITEM}(?>{_GAP},{_GAP}{_ITEM})*+)(?=[ \t]*(?:;|$))",
    re.MULTILINE,
)
_NAMED = regex(r"(?<![\w.])(?P<path>[^\W\d]\w*(?:\.\w+)*)(?:\s+as\s+(?P<alias>\w+))?")


class Import(NamedTuple):
    path: list[Word]  # `from a.b import c` has the path a, b, c
    alias: str = ""


def python_imports(code: Code) -> Iterator[Import]:
    """Relative imports are left out: they name the reader's own files."""
    text = re.sub(PYTHON_COMMENT, blank, code.text)
    for statement in _STATEMENT.finditer(text):
        module = statement["module"] or ""
        if module.startswith("."):
            continue
        parents = words(module, code.start + statement.start("module"))
        if parents and statement["items"] == "*":
            yield Import(parents)
        for item in _NAMED.finditer(text, *statement.span("items")):
            path = words(item["path"], code.start + item.start())
            yield Import(parents + path, item["alias"] or "")
