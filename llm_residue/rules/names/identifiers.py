"""`unknown-name` on drafts: the names in its code that none of its sources has."""

import re
import sys
from collections.abc import Iterator

from llm_residue.formats.comments import C_COMMENT, HASH_OR_SLASH_COMMENT
from llm_residue.formats.samples import Code, blank, code_blocks, code_spans
from llm_residue.model.finding import quote
from llm_residue.model.regex import regex
from llm_residue.rules.addresses import DraftSource
from llm_residue.rules.names.definitions import defined_in_block, defined_in_span
from llm_residue.rules.names.imports import Import, python_imports
from llm_residue.rules.names.occurrences import FILE_OR_HOST_ENDING, WORD_CHAR, Word, words
from llm_residue.rules.names.vocabulary import (
    BUILTINS,
    MEMBERS,
    NAMESPACES,
    STANDARD_MODULES,
    USUAL_ALIASES,
    WELL_KNOWN,
)
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_WORD = regex(f"{WORD_CHAR}+")
_NOT_NAMES = regex(
    r"""(?<!\w)[rbf]?(?:"[^"]*"|'[^']*')"""  # a string
    r"|(?<![\w@./\\~:-])(?=[\w@.~:-]*+[/\\](?!>))[\w@./\\~:?=&%#{}*-]++"  # a path or a URL
    r"|(?<![\w.@-])(?=[\w.]*+-\w|--|[\w.]++@)[\w.@-]++"  # a flag, a hyphenated word or a mailbox
    rf"|(?<![\w.])\.env\b[\w.]*|&\w+;|\s{HASH_OR_SLASH_COMMENT}"
)
_DOTTED = regex(rf"(?<!{WORD_CHAR})(?!\d){WORD_CHAR}+(?:(?:\??\.|::)(?!\d){WORD_CHAR}+)*")
_COMMAND_OR_MESSAGE = regex(r"\s*(?:\$ )?(?P<first>[\w./-]+):? +[\w./@\"'-]")
_SPELLED_AS_CODE = regex(r"[a-z0-9][A-Z]|[^\W_]_+[^\W_]")
# JavaScript's two kinds, then Rust's, C#'s and Java's static ones.
_OTHER_IMPORT = regex(
    r"\b(?:import|export)\s++(?:type\s++)?(?P<names>(?:[\w$]++[\s,]*+)?(?:\{[^{}]*+\})?)\s*+"
    r"""from\s*["'](?P<module>[^"'\n]*)"""
    r"|\b(?:const|let|var)\s*(?P<required>\{[^{}]*+\})\s*=\s*"
    r"""require\(["'](?P<required_module>[^"'\n]*)"""
    r"|^[ \t>]*(?:pub )?(?:use|using|import static) (?P<used>[\w:.{},\s*]++);",
    re.MULTILINE,
)
_ALIAS_OR_COMMENT = regex(rf"{C_COMMENT}|(?:\bas|:(?<!::)(?!:))\s+\w+")
_STANDARD_ROOTS = {*sys.stdlib_module_names, "java", "javax", "kotlin"}


def unknown_names(page: Page, sources: list[DraftSource], rule: Rule) -> list[Problem]:
    """One problem for each name, where it first stands."""
    named = []
    known = set(BUILTINS)
    outside = WELL_KNOWN - _subjects(page, sources)
    usual = {*outside, *(alias for alias, name in USUAL_ALIASES.items() if name in outside)}
    for passage in page.source.passages:
        spans, blocks = list(code_spans(passage.document)), list(code_blocks(passage))
        imports = [found for code in spans + blocks for found in _imports(code, outside)]
        standard = {
            name
            for (path, alias), is_standard in imports
            if is_standard
            for name in (alias, *(word.text for word in path))
        }
        known.update(standard, *map(defined_in_span, spans), *map(defined_in_block, blocks))
        found = [word for imported, _ in imports for word in imported.path]
        found += [word for span in spans for word in _named(span, standard | usual)]
        named += [(passage, word) for word in sorted(found)]
    problems = []
    for passage, word in named:
        if word.text not in known and not any(_has_word(s.text, word.text) for s in sources):
            message = f"{quote(word.text)} is in none of the sources. Look it up, or drop it."
            problems.append(Problem(passage, word.start, word.end, rule.name, message))
        known.add(word.text)
    return problems


def _subjects(page: Page, sources: list[DraftSource]) -> set[str]:
    """A well-known package is no outsider to its own project, whose name is in its addresses."""
    addresses = [source.address for source in sources if source.address]
    # On a forge the project is named by the start of the path.
    homes = [
        " ".join((a.host, *a.path.split("/")[:3] * a.host.startswith("git"))) for a in addresses
    ]
    homes += [package.name for package in page.settings.packages]
    return set(re.findall(r"\w+", " ".join(homes)))


def _has_word(text: str, word: str) -> bool:
    """Markdown sources may escape an underscore."""
    for spelling in {word, word.replace("_", r"\_")}:
        start = text.find(spelling)
        while start >= 0:
            end = start + len(spelling)
            if not _WORD.search(text[max(0, start - 1) : start] + text[end : end + 1]):
                return True
            start = text.find(spelling, end)
    return False


def _imports(code: Code, outside: frozenset[str]) -> Iterator[tuple[Import, bool]]:
    """Each import, and whether it is from the standard library or a well-known outside package."""
    for found in python_imports(code):
        yield found, found.path[0].text in _STANDARD_ROOTS | outside
    for statement in _OTHER_IMPORT.finditer(code.text):
        group = next(g for g in ("names", "required", "used") if statement[g] is not None)
        names = _ALIAS_OR_COMMENT.sub(blank, statement[group])
        if path := words(names, code.start + statement.start(group)):
            module = statement["module"] or statement["required_module"] or path[0].text
            yield Import(path), re.split("[:/]", module)[0] in STANDARD_MODULES | outside


def _named(span: Code, standard: set[str]) -> Iterator[Word]:
    """In a command or an error message, only what is spelled as code is an identifier."""
    opening = _COMMAND_OR_MESSAGE.match(span.text)
    is_code = not opening or opening["first"] in ("await", "new", "return", "raise", "throw")
    text = _NOT_NAMES.sub(blank, span.text)
    for dotted in _DOTTED.finditer(text):
        chain = words(dotted[0], span.start + dotted.start())
        is_called = text.startswith("(", dotted.end())
        is_file = len(chain) > 1 and FILE_OR_HOST_ENDING.fullmatch(chain[-1].text)
        if (is_file and not is_called) or chain[0].text in NAMESPACES or chain[0].text in standard:
            continue
        for word in chain:
            is_member = text.endswith(".", 0, word.start - span.start) and word.text in MEMBERS
            looks_like_code = is_code or is_called or _SPELLED_AS_CODE.search(word.text)
            if looks_like_code and len(word.text) > 1 and not is_member:
                yield word
