"""Where Python's strings and comments start and end, and the text that a string holds."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from llm_residue.formats.inset import Inset, indents
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, MappedText, Span

_QUOTED = "|".join(
    [rf"{q}{{3}}(?>[^{q}\\]++|\\.|{q}(?!{q}{q}))*+{q}{{3}}" for q in "\"'"]
    + [rf"{q}(?!{q}{q})(?>[^{q}\\\n]++|\\.)*+{q}" for q in "\"'"]
)
_QUOTE = r""""{3}|'{3}|"|'"""
_STRING = regex(_QUOTED, re.DOTALL)
_COMMENT_OR_STRING = regex(rf"#[^\n]*|{_QUOTED}|\"{{3}}.*|'{{3}}.*|\"|'", re.DOTALL)
_OPENER = regex(rf"([rRuUfF]{{0,2}})({_QUOTE})")
_FORMATTED = regex(rf"(?i:(?<=\b[ft])|(?<=\br[ft])|(?<=\b[ft]r))({_QUOTE})")
_MAGIC_LINE = regex(r"[ \t]*(?:\w+ *= *)?(?:!(?!=)|%[a-z])")
_IN_TEXT = regex(r"""\\[^{}]|[{}\n"']""")
_IN_FIELD = regex(r"""#.*|[][(){}:"']""")
_ESCAPE = regex(r"""\\([\\"'\nn])""")
_CODED = regex(r"\\(?:\\|([abfnrtvxuUN0-7]))")
_BRACE = regex(r"\{\{|\}\}")
_LONGEST_FIELD = 2000  # characters


def comments_and_strings(code: str) -> Iterator[Span]:
    """A string's span leaves out its prefix, and takes in all that an f-string's fields hold."""
    end = broken_until = 0
    while found := _COMMENT_OR_STRING.search(code, end):
        start, end = found.span()
        if code[start] == "#":
            if code[start - 1 : start].strip() and _is_magic(code, start):
                end = start + 1  # to a shell, it is part of a word such as an address
            else:
                yield start, end
            continue
        may_go_on = end == start + 1 or "{" in found[0]
        if may_go_on and start >= broken_until and _FORMATTED.match(code, start):
            if formatted := _formatted(code, start):
                end = formatted[0]
            else:  # trying each string inside a field that never ends would take long
                broken_until = start + _LONGEST_FIELD
        if end > start + 1:
            yield start, end


def string_at(code: str, start: int) -> Span | None:
    """With its prefix, if a whole string of text starts here."""
    if not (opener := _OPENER.match(code, start)):
        return None
    if formatted := _formatted(code, opener.start(2)):
        return start, formatted[0]
    plain = _STRING.match(code, opener.start(2))
    return plain and (start, plain.end())


def string_inset(
    code: str, span: Span, format: str, is_cell: bool = False, breaks: bool = False
) -> Inset:
    """With `breaks`, an escaped `n` ends a line, as it does for a program that shows the string."""

    def is_intact(written: str) -> bool:
        """An edit may not change a field, which is code, or join a backslash to a letter."""
        saved = code[slice(*span)]
        return (
            string_at(written, 0) == (0, len(written))
            and _field_texts(written) == _field_texts(saved)
            and _coded(written) <= _coded(saved)
        )

    unwrap = partial(_unquoted, breaks=breaks)
    return Inset(*span, format, unwrap, is_intact, is_cell, is_string=True)


def _is_magic(code: str, offset: int) -> bool:
    return bool(_MAGIC_LINE.match(code, code.rfind("\n", 0, offset) + 1, offset))


def _formatted(code: str, start: int) -> tuple[int, list[Span]] | None:
    """The end and the fields of a whole f-string. From Python 3.12, these may hold any quote."""
    if not (opener := _FORMATTED.match(code, start)):
        return None
    opened = [opener[0]]  # quotes, brackets, and `:` for a field that has reached its format
    position = field = opener.end()
    fields = []
    while opened:
        inner, depth = opened[-1], len(opened)
        limit = len(code) if depth == 1 else field + _LONGEST_FIELD
        if not (found := (_IN_FIELD if inner in "([{" else _IN_TEXT).search(code, position, limit)):
            return None
        sign, (at, position) = found[0], found.span()
        if inner in "([{":
            if sign in "([{":
                opened.append(sign)
            elif sign in ")]}":
                opened.pop()
            elif sign == ":" and inner == "{" and opened[-2] not in "([{":
                opened[-1] = sign
            elif nested := _FORMATTED.match(code, at):
                opened.append(nested[0])
                position = nested.end()
            elif plain := _STRING.match(code, at, limit):
                position = plain.end()
        elif inner != ":" and code.startswith("{{", at):
            position += 1
        elif sign == "{":
            opened.append(sign)
            field = at if depth == 1 else field
        elif code.startswith(closer := inner.replace(":", "}"), at):
            opened.pop()
            position = at + len(closer)
        elif sign == "\n" and len(inner) == 1:
            return None
        if len(opened) == 1 < depth:
            fields.append((field, position))
    return position, fields


def _fields(code: str, start: int) -> list[Span]:
    opener = _OPENER.match(code, start)
    formatted = _formatted(code, opener.start(2)) if opener else None
    return formatted[1] if formatted else []


def _coded(string: str) -> Counter[str]:
    """The escapes that stand for another character."""
    is_raw = "r" in string[: string.index(string[-1])].lower()
    return Counter() if is_raw else Counter(filter(None, _CODED.findall(string)))


def _field_texts(string: str) -> list[str]:
    return [string[start:end] for start, end in _fields(string, 0)]


def _unquoted(code: str, start: int, end: int, breaks: bool) -> MappedText:
    """An escape such as `\\u200b` stays, since whoever wrote it meant it."""
    opener = _OPENER.match(code, start)
    assert opener
    fields = _fields(code, start)
    prefix, start, end = opener[1].lower(), opener.end(), end - len(opener[2])
    edits = [*indents(code, start, end), *(Edit(*field, "{}") for field in fields)]
    if "r" not in prefix:
        escapes = (
            found for found in _ESCAPE.finditer(code, start, end) if breaks or found[1] != "n"
        )
        edits += (Edit(*found.span(), found[1].strip().replace("n", "\n")) for found in escapes)
    if "f" in prefix:
        edits += _doubled_braces(code, start, end, fields)
    return MappedText(code, sorted(edits), start, end)


def _doubled_braces(code: str, start: int, end: int, fields: list[Span]) -> Iterator[Edit]:
    for first, last in [*fields, (end, end)]:
        yield from (Edit(*pair.span(), pair[0][0]) for pair in _BRACE.finditer(code, start, first))
        start = last
