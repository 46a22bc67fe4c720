"""Whether text speaks of an API other than today's, which the source cannot tell us about."""

import re
from pathlib import Path

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Passage, Source
from llm_residue.model.paths import display_path
from llm_residue.model.regex import regex
from llm_residue.model.settings import Package
from llm_residue.rules.names.packages import module_name
from llm_residue.rules.names.project import project_of

REACH = 300

_TITLE = regex(
    r"(?:^|[\W_])(?:change[\W_]?logs?|changes|history|news|releases?|release[\W_]?notes"
    r"|whats[\W_]?new|migrating|migration|upgrade|upgrading|deprecations?|deprecated"
    r"|roadmap|proposals?|rfcs?|[jnp]eps?)(?:[\W_\d]|$)",
    re.IGNORECASE,
)
# v2, 1.4, 3.x and version-2.0, but not a chapter's plain number.
_VERSION_FOLDER = regex(r"(?:^|(?<=/))(?:v|version[-_]?|(?=\d+\.))(\d+(?:\.\d+)*)(?:\.x)*/")
_HEADING = regex(
    r"\b(?:change ?log|release notes|breaking changes|deprecat\w+|migration guide"
    r"|(?:migrating|upgrading) (?:from|to))\b",
    re.IGNORECASE,
)
_WORDS = regex(
    r"\b(?:deprecated|renamed|formerly|previously|no\s+longer|used\s+to\s+be|there\s+is\s+no"
    r"|(?:was|were|been|is|are)\s+(?:now\s+)?(?:removed|moved|replaced|dropped)|removed\s+in"
    r"|(?:not|n't)\s+exist|loggers?|entry[\s_-]?points?"
    r"|(?:until|prior\s+to)\s+(?:\w+\s+)?\S*\d+|(?:earlier|older|previous)\s+(?:version|release)s"
    r"|config(?:uration)?\s+(?:file|section|key)s?"
    r"|(?:add|create)\s+a\s+new\s+(?:module|(?:sub)?package)|suppose|imagine|hypothetical|for\s+example,\s+if)\b",
    re.IGNORECASE,
)
_SENTENCE_END = regex(r"[.!?]\s|\n\s*\n")


def is_history(source: Source, package: Package) -> bool:
    path = display_path(source.path, package.named_in.parent)
    if _TITLE.search(path):
        return True
    # The package's own source is today's, whatever its folders are called.
    return not module_name(source.path, package) and any(
        not _is_current(folder[1], package.named_in.parent / path[: folder.end()], package)
        for folder in _VERSION_FOLDER.finditer(path)
    )


def _is_current(version: str, folder: Path, package: Package) -> bool:
    """Without a version to go by, it is the highest, if only such folders stand beside it."""
    if current := project_of(package).version:
        return f"{current}.".startswith(f"{version}.")
    beside = [_VERSION_FOLDER.fullmatch(f"{other.name}/") for other in folder.parent.glob("[!._]*")]
    return all(other and _numbers(other[1]) <= _numbers(version) for other in beside)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in version.split(".")]


def in_history_section(passage: Passage, offset: int) -> bool:
    if passage.is_program or not _HEADING.search(passage.text, 0, offset):
        return False
    headings: dict[int, str] = {}  # those that the offset stands under, by level
    for block in passage.document.blocks():
        if block.role == "heading" and block.start <= offset:
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level] = passage.document.text_of(block)
    return any(map(_HEADING.search, headings.values()))


def in_history_sentence(passage: Passage, offset: int) -> bool:
    block = passage.document.block_at(offset)
    before = passage.text[max(block.start, offset - REACH) : offset]
    after = passage.text[offset : min(block.end, offset + REACH)]
    sentence = _SENTENCE_END.split(before)[-1] + _SENTENCE_END.split(after)[0]
    return bool(_WORDS.search(Folded(sentence).text))
