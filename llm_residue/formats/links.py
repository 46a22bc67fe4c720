"""Where each address in a block starts and ends. Any link syntax gets pasted into any format."""

import re
from collections.abc import Iterator

from llm_residue.formats.fold import Folded
from llm_residue.model.block import Block, Link
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

_OPENER = regex(
    r"""(?P<destination>\]\(\s*+)
      | (?P<definition>\]:\s++)
      | \b(?:href|src)\s*=\s*(?:(?P<quote>["'])(?P<value>(?>(?!(?P=quote)).)*+)(?P=quote))?
      | <(?P<bracketed>https?://[^\s<>]++(?=>)|[^<>`]++(?=>`_))
      | (?:\b(?:image|figure)::|:target:)[ \t]++(?P<argument>\S+)
      | (?=https?://|(?<![\w./@-])www\.)""",
    re.VERBOSE | re.IGNORECASE,
)
# Brackets belong to a bare address only in pairs; typographic and CJK punctuation never does.
_CHAR = (
    r"(?>\\[_&*#~.=?-]|(?![,;]https?://|&(?:[lg]t|quot|nbsp|#34|#8203);)"
    r"""[^\s<>"`|\\()\[\]\u200b\u2014\u2018-\u2026\u3000-\u3004\u3008-\u303f\ue000-\uf8ff\uff00-\uff20])"""
)
_BARE = regex(rf"(?>{_CHAR}|\({_CHAR}*+\)|\[(?!\^){_CHAR}*+\](?=[=:/&]))*+")
# Any other character is part of the address if one of its parameters is still to come.
_UP_TO_PARAMETER = regex(r"""(?:(?!://|\]\()[^\s<>"`]){1,200}?[?&](?=[\w\\]+=)""")
CLOSING_PUNCTUATION = ".,;:!?*_~'–"
_AFTER_DESTINATION = regex(r"""\s*\)|\s+["'(]""")
_LOOSE_TARGET = regex(
    r"(?<=\]\()(?>[^()\n]|\([^()\n]*\))++(?=\))|(?<=<)(?:file:[^<>\n]++(?=>)|[^<>\n]++(?=>`_))"
    r"|(?<=: )file:\S+"
)
_LABEL_TO_TARGET = regex(r"""\]\(<?|\s?["'][^<>]*>|\s+<""")


def find_links(text: str, block: Block) -> Iterator[Link]:
    position, last = block.start, None
    while opener := _OPENER.search(text, position, block.end):
        position = opener.end()
        if opener["definition"] and block.role != "target":
            continue
        start, end = delimited = _delimited(opener, block.end)
        if start == end:
            start, end = _bare(text, position, block.end)
        position = max(end, opener.start() + 1)
        if url := Folded(text, start, end).text.strip():
            repeats = last and last.url == url and _LABEL_TO_TARGET.fullmatch(text, last.end, start)
            anchor = last.anchor if last and repeats else start
            yield (last := Link(start, end, url, (start, end) != delimited, anchor))


def target_end(text: str, start: int, link: Link | None) -> int:
    """Where the target that starts here ends, or `start` if it is none. Paths may hold spaces."""
    if link and link.start == start and not link.is_bare:
        return link.end
    loose = _LOOSE_TARGET.match(text, start)
    return loose.end() if loose else start


def _delimited(opener: re.Match[str], limit: int) -> Span:
    """Empty if no markup says where the address ends."""
    text, start = opener.string, opener.end()
    if opener.lastgroup in ("value", "bracketed", "argument"):
        first = opener.start(opener.lastgroup)
        return first, first + len(opener[opener.lastgroup].rstrip())
    if opener.lastgroup:
        from markdown_it.helpers import parseLinkDestination

        found = parseLinkDestination(text, start, limit)
        if found.ok and (opener["definition"] or _AFTER_DESTINATION.match(text, found.pos, limit)):
            angle = int(text[start] == "<")
            return start + angle, found.pos - angle
    return start, start


def _bare(text: str, start: int, limit: int) -> Span:
    end = start
    while address := _BARE.match(text, end, limit):
        end = address.end()
        if not (more := _UP_TO_PARAMETER.match(text, end, limit)):
            break
        end = more.end()
    return start, start + len(text[start:end].rstrip(CLOSING_PUNCTUATION))
