"""`unknown-name` on pages: a dotted name or an import that is not in one of `packages`."""

import re
from collections.abc import Iterator

from llm_residue.formats.fold import Folded
from llm_residue.formats.samples import Code, code_blocks, code_span_at
from llm_residue.formats.source import Passage, Source
from llm_residue.model.finding import quote
from llm_residue.model.paths import display_path
from llm_residue.model.settings import Package
from llm_residue.rules.names.declared import is_declared
from llm_residue.rules.names.imports import python_imports
from llm_residue.rules.names.occurrences import FILE_OR_HOST_ENDING, Word, words
from llm_residue.rules.names.packages import api_of, locate
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

REACH = 300

_PYTHON = re.compile(r"|i?py(?:thon|con|odide)?3?|(?:doc)?test\w*|code(?:-cell|-block)?")
# These speak of an API other than today's, which the source cannot tell us about.
_HISTORY_PAGE = re.compile(
    r"(?:^|[\W_])(?:change[\W_]?logs?|changes|history|news|releases|release[\W_]?notes"
    r"|whats[\W_]?new|migrating|migration|upgrade|upgrading|deprecations?|deprecated)(?:[\W_\d]|$)",
    re.IGNORECASE,
)
_HISTORY_WORDS = re.compile(
    r"\b(?:deprecated|renamed|formerly|previously|no\s+longer|used\s+to\s+be|there\s+is\s+no"
    r"|(?:was|were|been|is|are)\s+(?:now\s+)?(?:removed|moved|replaced|dropped)|removed\s+in"
    r"|(?:not|n't)\s+exist|loggers?|entry[\s_-]?points?|until\s+\S*\d+)\b",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"^[ \t>+]*(?:(?:async )?def|class) (\w+)[(:]", re.MULTILINE)
_STAND_IN = re.compile(r"(?<=[a-z_])(?:XX|Xxx)|_xxx")
_SENTENCE_END = re.compile(r"[.!?]\s|\n\s*\n")
_FAILS_ON_PURPOSE = re.compile(r"\b(?:Import|ModuleNotFound)Error\b")
_BEFORE_NAME = re.compile(r"(?:\A\s*[~@]?|[(\[,<|]\s*|=\s+|\b(?:await|raise|except|with)\s+)\Z")


def find(page: Page, rule: Rule) -> list[Problem]:
    source, settings = page.source, page.settings
    if page.sources is not None:
        from llm_residue.rules.names.identifiers import unknown_names

        return unknown_names(source, page.sources, rule)
    problems: list[Problem] = []
    for package in settings.packages:
        locate(package)  # a misspelt package is on no page, so look for it whatever the page says
        if package.name in source.text and not _is_history(source, package):
            for passage in source.passages:
                if package.name in passage.text:
                    problems += _problems(passage, package, rule)
    return list(dict.fromkeys(problems))


def _is_history(source: Source, package: Package) -> bool:
    return bool(_HISTORY_PAGE.search(display_path(source.path, package.named_in.parent)))


def _problems(passage: Passage, package: Package, rule: Rule) -> Iterator[Problem]:
    root = package.name.split(".")
    defined = set(_DEFINITION.findall(passage.text))  # as by a tutorial that adds to the package
    for path in (*_in_spans(passage, package.name), *_in_blocks(passage, package.name)):
        names = [word.text for word in path]
        if names[: len(root)] != root or names == root:
            continue
        if not (missing := api_of(package).missing(*names)):
            continue
        word = path[missing.depth]
        if word.text in defined or _STAND_IN.search(word.text):
            continue
        if _is_reference(passage, word) and is_declared(names[: missing.depth + 1], package):
            continue
        # A dotted name is reported whole; the name after `import` stands alone.
        is_dotted = passage.text[word.start - 1] == "."
        start = word.start - (len(".".join(names[: missing.depth])) + 1) * is_dotted
        advice = f"Did you mean {quote(missing.nearest)}?" if missing.nearest else "Look it up."
        name = ".".join(names[: missing.depth + 1])
        message = f"{quote(name)} is not in the API of {package.name}. {advice}"
        yield Problem(passage, start, word.end, rule.name, message)


def _is_reference(passage: Passage, word: Word) -> bool:
    code = code_span_at(passage.document, word.start)
    return bool(code and code.role)


def _in_spans(passage: Passage, package: str) -> Iterator[list[Word]]:
    dotted = (
        rf"(?<![\w./\\-]){re.escape(package)}(?:(?:\.\w+)++(?![-/@*:{{]|<\w|\.[*{{<])|(?= import ))"
    )
    for mention in re.finditer(dotted, passage.text):
        span = passage.document.region_at(mention.start())
        # A span is read once for each name in it, so a huge one would take quadratic time.
        code = span.end - span.start <= REACH and code_span_at(passage.document, mention.start())
        if not code or _is_about_the_past(passage, mention.start()):
            continue
        if imports := list(python_imports(code)):
            yield from (found.path for found in imports)
        elif _is_name(mention, code):
            yield words(mention[0], mention.start())


def _is_name(mention: re.Match[str], code: Code) -> bool:
    """Not a file, a host, a string or the argument of a command."""
    if FILE_OR_HOST_ENDING.fullmatch(mention[0].rpartition(".")[2]):
        return False
    before = code.text[: mention.start() - code.start]
    return bool(_BEFORE_NAME.search(before)) and not re.search("[\"']", before)


def _is_about_the_past(passage: Passage, offset: int) -> bool:
    block = passage.document.block_at(offset)
    before = passage.text[max(block.start, offset - REACH) : offset]
    after = passage.text[offset : min(block.end, offset + REACH)]
    sentence = _SENTENCE_END.split(before)[-1] + _SENTENCE_END.split(after)[0]
    return bool(_HISTORY_WORDS.search(Folded(sentence).text))


def _in_blocks(passage: Passage, package: str) -> Iterator[list[Word]]:
    if not re.search(rf"(?:from|import|[,>])\s*{re.escape(package)}\b", passage.text):
        return
    for block in code_blocks(passage):
        if _PYTHON.fullmatch(block.language) and not _FAILS_ON_PURPOSE.search(block.text):
            yield from (found.path for found in python_imports(block))
