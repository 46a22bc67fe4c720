"""Find given names in a passage, as whole words and in their own letter case."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex

# Chinese, Japanese and Korean text runs straight into a Latin name, so it is no part of one.
WORD_CHAR = r"[^\W\u2e80-\uffff]"
FILE_OR_HOST_ENDING = regex(
    r"py[ic]?|ipynb|[cm]?[jt]sx?|vue|rs|go|rb|java|c|h|cpp|sh|bat|exe|so|dll|css|html?|mdx?|rst|txt"
    r"|jsonl?|ya?ml|toml|ini|cfg|conf|env|lock|log|xml|csv|db|sql|sqlite3?|pid|sock|service|pth"
    r"|pot?|mo|sty|tex|bib|ps1|php|plist|spec|sass|scss|less|j2|jinja2?|tsv|tar|bin|dat|pkl|bak"
    r"|pdf|png|jpe?g|svg|gif|zip|gz|whl|pem|com|org|net|io|dev|ai|edu"
)


class Word(NamedTuple):
    """A name, and where it stands in the passage."""

    start: int
    end: int
    text: str


def words(text: str, start: int) -> list[Word]:
    return [Word(start + w.start(), start + w.end(), w[0]) for w in re.finditer(r"\w+", text)]


def occurrences(passage: Passage, names: tuple[str, ...]) -> Iterator[Word]:
    """Where names overlap, the longest counts. Only a name between underscores costs a parse."""
    folded = Folded(passage.text)
    present = tuple(name for name in names if name.split()[0] in folded.text)
    if not present:
        return
    spellings = {" ".join(name.split()): name for name in present}
    for match in _pattern(present).finditer(folded.text):
        start, end = folded.source_span(*match.span("name"))
        if not match["emphasis"] or passage.document.zone_at(start) == "prose":
            yield Word(start, end, spellings[" ".join(match["name"].split())])


@cache
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(map(_whole, sorted(names, key=len, reverse=True)))
    return re.compile(
        rf"(?P<emphasis>(?<!\w)__?)?(?P<name>{choices})(?(emphasis)(?P=emphasis)(?!\w))"
    )


def _whole(name: str) -> str:
    """A hyphen continues a name that is spelled with hyphens or slashes, such as a flag."""
    joined = f"(?:{WORD_CHAR}|-)" if re.search("[-/]", name) else WORD_CHAR
    before = rf"(?(emphasis)|(?<!{joined}))" if re.match(joined, name[0]) else ""
    after = rf"(?(emphasis)|(?!{joined}))" if re.match(joined, name[-1]) else ""
    return before + r"\s+".join(map(re.escape, name.split())) + after
