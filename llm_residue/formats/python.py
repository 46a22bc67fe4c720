"""Find Python's docstrings and comments.

`ast` would refuse a whole file for one line of newer syntax or one notebook magic, and is slower.
"""

import re
from collections.abc import Iterator

from llm_residue.formats.inset import Inset, indents
from llm_residue.model.text import Edit, MappedText, Span

_QUOTED = "|".join(
    [rf"{q}{{3}}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{{3}}" for q in "\"'"]
    + [rf"{q}(?!{q}{q})(?:[^{q}\\\n]++|\\.)*+{q}" for q in "\"'"]
)
STRING = re.compile(rf"[rRuUfF]{{0,2}}(?:{_QUOTED})", re.DOTALL)
_COMMENT_OR_STRING = re.compile(rf"#[^\n]*|{_QUOTED}|\"{{3}}.*|'{{3}}.*", re.DOTALL)
_OPENER = re.compile(r"""(\w*)("{3}|'{3}|"|')""")
_ESCAPE = re.compile(r"""\\(?:([\\"'])|\n)""")
_FIELD = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}")
# These read the outline, in which a string is `"...` and a comment is blank.
_LAST_STRING = re.compile(r'"\.*+(?=[ \t]*(?:[\n;]|\Z))')
_BEFORE_DOCSTRING = re.compile(r"(?:[ \t\f]*|(?P<header>.*:)[ \t]*)(?P<prefix>[rRuU]?)")
_DEFINITION = re.compile(r"^(?P<indent>[ \t]*)(?:(?:async +)?def|class) +(?P<name>\w+)", re.M)
_ASSIGNMENT = re.compile(r"\s*(?:type +|self\.)?(?P<name>\w+) *(?:=|: *\S)")
_LONGEST_STATEMENT = 5000  # lines


def outline_of(code: str) -> str:
    """Of the same length, without the text of strings and comments."""
    return _COMMENT_OR_STRING.sub(
        lambda found: " " * len(found[0]) if found[0][0] == "#" else '"'.ljust(len(found[0]), "."),
        code,
    )


def comments(code: str) -> Iterator[Span]:
    for found in _COMMENT_OR_STRING.finditer(code):
        start = found.start()
        if code[start] == "#" and (start or not code.startswith("#!")):
            yield start, start + len(found[0].rstrip())


def docstrings(code: str, outline: str) -> Iterator[Inset]:
    """Of the module, and of each class, function and attribute."""
    for span, _ in _documented(outline):
        if STRING.fullmatch(code, *span):
            yield string_inset(span, "docstring")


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


def string_inset(span: Span, format: str, is_cell: bool = False) -> Inset:
    return Inset(*span, format, _unquoted, STRING, is_cell, is_string=True)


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


def _unquoted(code: str, start: int, end: int) -> MappedText:
    """An escape such as `\\u200b` stays, since whoever wrote it meant it."""
    opener = _OPENER.match(code, start)
    assert opener
    prefix, start, end = opener[1].lower(), opener.end(), end - len(opener[2])
    edits = list(indents(code, start, end))
    if "r" not in prefix:
        edits += (
            Edit(*found.span(), found[1] or "") for found in _ESCAPE.finditer(code, start, end)
        )
    if "f" in prefix:
        edits += (
            Edit(*field.span(), field[0][0] if field[0] in ("{{", "}}") else "{}")
            for field in _FIELD.finditer(code, start, end)
        )
    return MappedText(code, sorted(edits), start, end)
