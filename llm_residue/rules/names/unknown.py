"""`unknown-name` on pages: a dotted name or an import that is not in one of `packages`."""

import re
from collections.abc import Iterator

from llm_residue.formats.samples import Code, code_span_at
from llm_residue.formats.sessions import PYTHON, example_blocks
from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.model.settings import Package
from llm_residue.rules.names.declared import is_declared
from llm_residue.rules.names.examples import invented_in_commands, invented_in_python
from llm_residue.rules.names.history import in_history_section, in_history_sentence, is_history
from llm_residue.rules.names.imports import python_imports
from llm_residue.rules.names.invented import Invented
from llm_residue.rules.names.occurrences import FILE_OR_HOST_ENDING, Word, words
from llm_residue.rules.names.packages import api_of, locate
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

REACH = 300

_DEFINITION = regex(r"^[ \t>+]*(?:(?:async )?def|class) (\w+)[(:]", re.MULTILINE)
_STAND_IN = regex(
    r"(?<=[a-z_])(?:XX|Xxx)|_xxx|^(?:function|method|class|module)_name$"
    r"|^(?:(?:sub_?)*(?:module|package)|foo|bar_?baz|foo_?bar|xyz|something)$"
    r"|^(?:(?:my|your)_|(?:My|Your)[A-Z])"
)
_FAILS_ON_PURPOSE = regex(r"\b(?:Import|ModuleNotFound)Error\b")
_BEFORE_NAME = regex(r"(?:\A\s*[~@]?|[(\[,<|]\s*|=\s+|\b(?:await|raise|except|with)\s+)\Z")


def find(page: Page, rule: Rule) -> list[Problem]:
    source, settings = page.source, page.settings
    if page.sources is not None:
        from llm_residue.rules.names.identifiers import unknown_names

        return unknown_names(page, page.sources, rule)
    found: list[tuple[Passage, Invented]] = []
    for package in settings.packages:
        locate(package)  # a misspelt package is on no page, so look for it whatever the page says
        if is_history(source, package):
            continue
        for passage in source.cued_texts(re.compile(re.escape(package.name)).search):
            if package.name in passage.text:
                found += ((passage, invented) for invented in _written_out(passage, package))
        found += (*invented_in_python(source, package), *invented_in_commands(source, package))
    return [
        Problem(passage, *invented.word[:2], rule.name, invented.message, form=invented.form)
        for passage, invented in dict.fromkeys(found)
        if not in_history_section(passage, invented.word.start)
    ]


def _written_out(passage: Passage, package: Package) -> Iterator[Invented]:
    """In code spans and imports, which give a name from the package's top."""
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
        whole = Word(start, word.end, ".".join(names[: missing.depth + 1]))
        yield Invented(whole, "name", f"in the API of {package.name}", missing.nearest)


def _is_reference(passage: Passage, word: Word) -> bool:
    code = code_span_at(passage.document, word.start)
    return bool(code and code.role)


def _in_spans(passage: Passage, package: str) -> Iterator[list[Word]]:
    dotted = (
        rf"(?<![\w./\\-]){re.escape(package)}(?:(?>\.\w+)++(?![-/@*:{{]|<\w|\.[*{{<])|(?= import ))"
    )
    # A page about templates may have a variable of the package's name.
    in_template = re.search(rf"\{{[{{%][^{{}}\n]{{0,80}}?\b{re.escape(package)}\.", passage.text)
    for mention in re.finditer(dotted, passage.text):
        span = passage.document.region_at(mention.start())
        # A span is read once for each name in it, so a huge one would take quadratic time.
        code = span.end - span.start <= REACH and code_span_at(passage.document, mention.start())
        if not code or in_history_sentence(passage, mention.start()):
            continue
        if imports := list(python_imports(code)):
            yield from (found.path for found in imports)
        elif _is_name(mention, code) and not (in_template and mention[0].count(".") == 1):
            yield words(mention[0], mention.start())


def _is_name(mention: re.Match[str], code: Code) -> bool:
    """Not a file, a host, a string, a table of settings or the argument of a command."""
    if code.text.strip() in (f"[{mention[0]}]", f"[[{mention[0]}]]"):
        return False
    if FILE_OR_HOST_ENDING.fullmatch(mention[0].rpartition(".")[2]):
        return False
    before = code.text[: mention.start() - code.start]
    return bool(_BEFORE_NAME.search(before)) and not re.search("[\"']", before)


def _in_blocks(passage: Passage, package: str) -> Iterator[list[Word]]:
    if not re.search(rf"(?:from|import|[,>])\s*{re.escape(package)}\b", passage.text):
        return
    for block in example_blocks(passage):
        if PYTHON.fullmatch(block.language) and not _FAILS_ON_PURPOSE.search(block.text):
            yield from (found.path for found in python_imports(block))
