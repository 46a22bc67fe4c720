"""Find Python's docstrings and comments.

`ast` would refuse a whole file for one line of newer syntax or one notebook magic, and is slower.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from llm_residue.formats.inset import Inset
from llm_residue.formats.python_strings import comments_and_strings, string_at, string_inset
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

# These read the outline, in which a string is `"...` and a comment is blank.
_LAST_STRING = regex(r'"\.*+(?=[ \t]*(?:[\n;]|\Z))')
_BEFORE_DOCSTRING = regex(r"(?:[ \t\f]*|(?P<header>.*:)[ \t]*)(?P<prefix>[rRuU]?)")
_DEFINITION = regex(r"^(?P<indent>[ \t]*)(?:(?:async +)?def|class) +(?P<name>\w+)", re.M)
_ASSIGNMENT = regex(r"\s*(?:type +|self\.)?(?P<name>\w+) *(?:=|: *\S)")
_LONGEST_STATEMENT = 5000  # lines


@lru_cache(maxsize=1)
def _scanned(code: str) -> list[Span]:
    """A file's docstrings and its comments are asked for in turn."""
    return list(comments_and_strings(code))


def outline_of(code: str) -> str:
    """Of the same length, without the text of strings and comments."""
    pieces: list[str] = []
    done = 0
    for start, end in _scanned(code):
        blank = " " * (end - start) if code[start] == "#" else '"'.ljust(end - start, ".")
        pieces += code[done:start], blank
        done = end
    return "".join([*pieces, code[done:]])


def comments(code: str) -> Iterator[Span]:
    for start, end in _scanned(code):
        if code[start] == "#" and (start or not code.startswith("#!")):
            yield start, start + len(code[start:end].rstrip())


def docstrings(code: str, outline: str, is_cell: bool = False) -> Iterator[Inset]:
    """Of the module, and of each class, function and attribute."""
    for span, statement in _documented(outline):
        # A cell is no module. A short string at its top is a value for the notebook to show.
        is_value = is_cell and not statement and not code.endswith(('"""', "'''"), *span)
        if not is_value and string_at(code, span[0]) == span:
            yield string_inset(code, span, "docstring")


def owners(code: str) -> dict[int, str]:
    """The dotted name that each docstring belongs to, by its start. The module's is empty."""
    outline = outline_of(code)
    names = {}
    scopes: list[re.Match[str]] = []
    done = 0
    for (start, _), statement in _documented(outline):
        for definition in _DEFINITION.finditer(outline, done, start):
            scopes = [*(s for s in scopes if s["indent"] < definition["indent"]), definition]
        done = start
        path = scopes
        if attribute := _ASSIGNMENT.match(statement):
            indent = statement[: len(statement) - len(statement.lstrip())]
            path = [*(scope for scope in scopes if scope["indent"] < indent), attribute]
        names[start] = ".".join(scope["name"] for scope in path)
    return names


def _documented(outline: str) -> Iterator[tuple[Span, str]]:
    """Each string that is a statement and documents something, with the statement before it."""
    depth = done = 0
    for string in _LAST_STRING.finditer(outline):
        start, end = string.span()
        depth, done = max(depth + _opened(outline[done:start]), 0), start
        line = outline.rfind("\n", 0, start) + 1
        before = None if depth else _BEFORE_DOCSTRING.fullmatch(outline, line, start)
        if not before or outline.endswith("\\\n", 0, line):
            continue
        statement = _last_statement(outline, before.start("prefix"))
        opens_body = _DEFINITION.match(statement) and statement.endswith(":")
        if not statement or opens_body or (_ASSIGNMENT.match(statement) and not before["header"]):
            yield (before.start("prefix"), end), statement


def _last_statement(outline: str, end: int) -> str:
    while end and outline[end - 1].isspace():
        end -= 1
    start, depth = end + 1, 0
    for _ in range(_LONGEST_STATEMENT):
        last, start = start, outline.rfind("\n", 0, start - 1) + 1
        depth += _opened(outline[start : last - 1])
        if not start or (depth >= 0 and not outline.endswith("\\\n", 0, start)):
            break
    return outline[start:end]


def _opened(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
