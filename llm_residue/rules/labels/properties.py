"""Read a label's properties: TOML, as loosely as people write it."""

import json
import re
import tomllib
from typing import NamedTuple

from llm_residue.formats.comments import CLOSER_TAIL, PAGE_CLOSER
from llm_residue.model.finding import quote
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

MAX_ARRAY = 10_000  # characters
_OWN_KEYS = ("model", "prompt", "date")
_TAG = r"@(?:ai|partially)-generated"

_AFTER_MARKER = regex(r"[ \t:*=–—-]*")
_GAP = regex(r"[ \t,;]*")
_KEY = regex(r"""([\w.-]+|"[^"\n]+")[ \t]*=(?!=)[ \t]*""")
_QUOTED = regex(
    "|".join(
        [
            r'"""(?:[^\\]|\\.)*?"{3,5}',
            r"'''.*?'{3,5}",
            r'"(?!"")(?>[^"\\\n]|\\[^\n])*+"',
            r"'(?!'')[^\n]*?'(?!\w)",  # may hold an apostrophe
        ]
    ),
    re.DOTALL,
)
_BRACKET = regex(r""""(?>[^"\\\n]|\\.)*+"|'[^'\n]*'|([\[{])|([\]}])""")
_BARE = regex(
    r"(?!(?<=\s)\w+=)[^\s\"'].*?(?<![ \t,;*])"
    rf"(?=[ \t,;*]*(?:{PAGE_CLOSER}[ \t]*)?$|[ \t,;]+(?:[\w.-]+[ \t]*=|#|{_TAG}))",
    re.MULTILINE,
)
_LINE_END = regex(rf"[ \t.*=-]*+(?:{CLOSER_TAIL}[ \t]*)?(?:#.*)?(?:\n\s*|\Z|(?={_TAG}))")
_REST_OF_LINE = regex(rf"(?:(?!{_TAG}).)*")
_MEANT_ON_MARKER_LINE = regex(r"\b(?:model|prompt|date)[ \t]*[=:\"]|\w=")
_MEANT_ON_LATER_LINE = regex(r"(?:model|prompt|date)[ \t]*(?:=|:?[ \t]*[\"'])")
_NEXT_LABEL = regex(rf"\n[ \t]*(?:(?:BEGIN|END) AI SECTION|{_TAG})|\Z")


class Properties(NamedTuple):
    values: dict[str, object]
    prompts: list[Span]  # each pair that holds a prompt
    end: int
    fault: tuple[Span, str] | None = None


class _Pair(NamedTuple):
    key: str
    written: str
    span: Span

    @property
    def is_bare(self) -> bool:
        return self.written[0] not in "\"'[{"


def read_properties(text: str, start: int) -> Properties:
    """`text` is a comment's bare lines, and `start` is just after the tag or marker."""
    values: dict[str, object] = {}
    prompts: list[Span] = []
    end = start
    position = first = _skip(_AFTER_MARKER, text, start)
    while position < len(text) and not text.startswith("@", position):
        pairs, stop = _pairs(text, position)
        line_end = _LINE_END.match(text, stop)
        if position != first and _is_ordinary(text, position, pairs, bool(line_end), values):
            break
        if position == first and not pairs and not line_end:
            title_end = _skip(_REST_OF_LINE, text, position)
            if not _MEANT_ON_MARKER_LINE.search(text, position, title_end):
                line_end = _LINE_END.match(text, title_end)
        complaint = "" if line_end else _complaint(text, stop)
        for pair in pairs:
            if "prompt" in pair.key.lower():
                prompts.append(pair.span)
            if pair.key in values and not complaint:
                stop, complaint = pair.span[0], f"{quote(pair.key)} is set twice. Keep one."
            values.setdefault(pair.key, _value(pair))
            end = pair.span[1]
        if complaint or not line_end:
            fault = stop, _skip(_REST_OF_LINE, text, stop)
            following = _NEXT_LABEL.search(text, max(stop, end))
            last = following.start() if following else len(text)
            # Where a broken prompt ends is unknown, so all that could be part of it counts.
            if "prompt" in text[position:last].lower():
                prompts.append((max(stop, end), last))
            return Properties(values, prompts, last, (fault, complaint))
        position = line_end.end()
    return Properties(values, prompts, end)


def _pairs(text: str, position: int) -> tuple[list[_Pair], int]:
    """The pairs that follow one another on a line, and where they stop."""
    pairs = []
    while key := _KEY.match(text, position := _skip(_GAP, text, position)):
        start = key.end()
        end = _skip(_QUOTED, text, start) if text.startswith(('"', "'"), start) else start
        if text.startswith(("[", "{"), start):
            end = _closing_bracket(text, start)
        elif end == start:
            end = _skip(_BARE, text, start)
        if end == start:
            break
        pairs.append(_Pair(key[1].strip('"'), text[start:end], (position, end)))
        position = end
    return pairs, position


def _closing_bracket(text: str, start: int) -> int:
    depth = 0
    for piece in _BRACKET.finditer(text, start, start + MAX_ARRAY):
        depth += bool(piece[1]) - bool(piece[2])
        if not depth:
            return piece.end()
    return start


def _is_ordinary(
    text: str, start: int, pairs: list[_Pair], is_whole: bool, values: dict[str, object]
) -> bool:
    """Whether a line after the marker's is a plain comment, though it may hold an equals sign."""
    if not pairs:
        key = _KEY.match(text, start)
        opens_string = key and text.startswith(('"', "'"), key.end())
        return not opens_string and not _MEANT_ON_LATER_LINE.match(text, start)
    first = pairs[0]
    if first.is_bare and first.key in values:
        return True
    if any(pair.key in _OWN_KEYS for pair in pairs):
        return False
    return not is_whole or (first.is_bare and bool(re.search(r"[\s(]", first.written)))


def _complaint(text: str, position: int) -> str:
    key = _KEY.match(text, position)
    if not key:
        return 'Write each property as key="value", and other text on a line of its own.'
    name, opening = quote(key[1]), text[key.end() : key.end() + 3]
    if opening in ('"""', "'''"):
        return f"Close the value of {name} with {opening}."
    if opening.startswith(('"', "'")):
        return f'Close the value of {name} on its line, or put it between """ and """.'
    if opening.startswith(("[", "{")):
        return f"Close the bracket in the value of {name}."
    return f"Give {name} a value."


def _value(pair: _Pair) -> object:
    """What TOML makes of it, if JSON can hold that. Otherwise the text as it was written."""
    if pair.is_bare and pair.key in _OWN_KEYS:
        return pair.written  # model=4.10 is no number
    try:
        value = tomllib.loads(f"value = {pair.written}")["value"]
        return json.loads(json.dumps(value, default=str, allow_nan=False))
    except (ValueError, RecursionError):  # such as the backslash in "C:\docs"
        quotes = 3 if pair.written.startswith(('"""', "'''")) else int(pair.written[0] in "\"'")
        return pair.written[quotes : len(pair.written) - quotes].removeprefix("\n")


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
