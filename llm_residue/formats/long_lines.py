"""Shorten the lines of minified code and of data, so that a slow lexer soon finds their comments.

A cut must leave the lexer in the state that it would have had, though we do not know whether the
cut lies in code, a string or a comment. So only these go: the middle of a repeated unit, items of a
list whose brackets and quotes all close, and stretches without a mark. A mark is a character that
can open or close something.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from llm_residue.model.regex import any_number, regex
from llm_residue.model.text import Edit, MappedText, Span

LONG_LINE = 2_000  # characters
LONG_RUN = 20_000  # of one repeated unit
DATA_LINE = 200_000  # a line that is still this long after the other cuts

_KEPT = 100  # characters on each side of a cut that may split a token
_DEEPEST_GROUP = 4
_QUOTES = "\"'`"
# What can open or close a string, a comment, a pattern, or the code inside a string.
_MARKS = rf"{_QUOTES}/\\#()\[\]{{}}<?-"
# `-`, `?` and `<` are marks only in `--`, in `?>`, and where a heredoc or a tag with attributes
# opens. This matches them everywhere else.
_HARMLESS_MARK = regex(r"-(?<!--)(?!-)|\?(?!>)|<(?!<[-~<]? ?[\"']?[A-Za-z_]{2}|[A-Za-z][\w.]* )")
_LONE_SLASH = regex(r"/(?<![/*]/)(?![/*])")
_PLAIN = rf"[^{_MARKS}]++"
_ADDRESS = r"[\w.:/#?&=%+~@-]++"
# A string that holds no marks, or an address.
_SIMPLE_STRING = "|".join(
    f"{q}(?!{q}{q})(?:{any_number(_PLAIN)}|{_ADDRESS}){q}(?!{q}{q})" for q in _QUOTES
)
_STRING = "|".join(q + f"(?!{q}{q})" + any_number(rf"[^{q}\\]++|\\.") + q for q in "\"'")


def shortened(code: str, slash_opens: Callable[[], bool] = lambda: True) -> MappedText:
    """`slash_opens` tells whether one slash can open a pattern or a string in the language."""
    repeats = (cut for line in _longer_lines(code, LONG_RUN) for cut in _repeats(code, *line))
    short = MappedText(code, (Edit(*cut) for cut in repeats))
    for cuts, length in ((_inert, LONG_LINE), (_data, DATA_LINE)):
        if lines := list(_longer_lines(short.text, length)):
            # Cuts are sought in a copy where what opens nothing is a plain operator.
            read = _HARMLESS_MARK.sub("+", short.text)
            read = read if slash_opens() else _LONE_SLASH.sub("+", read)
            short = MappedText(short, (Edit(*cut) for line in lines for cut in cuts(read, *line)))
    return short


def _longer_lines(code: str, length: int) -> Iterator[Span]:
    """Lines over this length. No span has its line's last character, which may end a comment."""
    start = 0
    while start + length < len(code):
        if (end := code.rfind("\n", start, start + length)) < 0:
            end = code.find("\n", start) % (len(code) + 1)  # or the end of the text
            yield start, start + len(code[start:end].rstrip()) - 1
        start = end + 1


def _repeats(code: str, start: int, end: int) -> Iterator[Span]:
    """The middle of each long run of one unit, in which a lexer repeats the same states."""
    while start + LONG_RUN < end:
        last = start
        if (again := code.find(code[start : start + _KEPT], start + 1, start + LONG_LINE)) > 0:
            # The states can repeat only every 2, 3 or 4 units, as with quotes. 12 suits them all.
            dozen = code[start:again] * 12
            units = dozen * (_KEPT // len(dozen) + 1)
            while code.startswith(units, last, end):
                last += len(units)
            if last - start > 2 * len(units) + LONG_RUN:
                yield start + len(units), last - len(units)
        start = last + LONG_LINE


def _inert(code: str, start: int, end: int) -> Iterator[Span]:
    """Items whose marks all come in pairs, and the middle of each long stretch with no mark."""
    edge = f"[^,;{_MARKS}]"
    # The cut lies between two letters, so that its sides cannot join into an operator.
    stretch = rf"(?<!{edge}){edge}{{{_KEPT}}}(?>{edge}*?\w)({edge}+)\w{edge}{{{_KEPT}}}"
    cuts = re.compile(f"{_items(_SIMPLE_STRING)}|{stretch}").finditer(code, start, end)
    return (cut.span(cut.lastindex or 0) for cut in cuts)


def _data(code: str, start: int, end: int) -> Iterator[Span]:
    """Items whose strings hold anything, as far as the line has only strings and brackets.

    Up to there no comment can have opened, so each quote really opens or closes a string.
    """
    data = re.compile(any_number(rf"{_PLAIN}|[()\[\]{{}}]|{_STRING}"))
    end = next(data.finditer(code, start, end)).end()
    cuts = re.compile(f"{_items(_STRING)}|({_STRING})").finditer(code, start, end)
    return (cut.span() for cut in cuts if not cut.lastindex)


@cache
def _items(string: str) -> str:
    """A pattern for whole items of a list. A lexer expects the same after each `,` or `;`."""
    group = "(?!)"
    for _ in range(_DEEPEST_GROUP):
        inside = any_number(f"{_PLAIN}|{string}|{group}")
        group = rf"[({{]{inside}[)}}]|\[{inside}\]"
    item = any_number(rf"[^,;{_MARKS}]++|{string}|{group}")
    return f"(?<=[,;])(?>{item}[,;])++"
