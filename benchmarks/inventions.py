"""Measure `unknown-name` on a project: its findings, and how many planted inventions it catches.

    python benchmarks/inventions.py PROJECT PACKAGE PATH...

The sites are found by plain patterns that know nothing of the package's API, so they include the
calls on which the rule has to stay silent. One word is changed at a time, and only in memory.

Each miss is printed, to be sorted by reading the source. A miss is "unknowable" only if the callee
takes `**kwargs`, a decorator changes its signature, the page rebinds the name, the command builds
flags at run time or passes unknown ones on, or the flag is another command's. Any other miss counts
against the rule in both figures, even where the rule is silent by design.
"""

import argparse
import copy
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from llm_residue.formats.samples import Code, blank
from llm_residue.formats.sessions import example_blocks
from llm_residue.formats.source import Passage, Source, read_source
from llm_residue.formats.walk import Walk
from llm_residue.model.errors import FileError
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Package, Settings
from llm_residue.rules.names.history import is_history
from llm_residue.rules.names.imports import python_imports
from llm_residue.rules.names.project import project_of
from llm_residue.run.check import check_source

FORMS = ("name", "keyword", "flag", "extra")
ENDINGS = ("auto", "strict", "batched", "mode", "safe", "cached")
STRING_OR_COMMENT = re.compile(r"""("{3}|'{3})[\s\S]*?\1|"[^"\n]*"|'[^'\n]*'|#.*""")


class Site(NamedTuple):
    form: str
    source: Source
    passage: Passage
    end: int  # of the real word, which gets an invented ending


def sites(source: Source, package: Package) -> Iterator[Site]:
    imported: set[str] = set()
    for passage in source.passages:
        if passage.is_program:  # a docstring's example may use its module's imports
            imported.update(imported_names(Code(0, passage.text), package))
        for text in (passage, *passage.embedded):
            for block in example_blocks(text):
                imported.update(imported_names(block, package))
                for form, end in (*python_sites(block, imported), *shell_sites(block, package)):
                    end += block.start
                    yield Site(form, source, passage, text.lifted(end - 1, end)[2])


def imported_names(block: Code, package: Package) -> Iterator[str]:
    for path, alias in python_imports(block):
        if path[0].text == package.name:
            is_dotted = block.text[path[-1].start - block.start - 1] == "."
            yield alias or path[0 if is_dotted else -1].text


def python_sites(block: Code, imported: set[str]) -> Iterator[tuple[str, int]]:
    """The last name, and each keyword, of a call that starts with an imported name."""
    text = STRING_OR_COMMENT.sub(blank, block.text)
    for call in re.finditer(r"(?<![\w.])(?<!def )(?<!class )(\w+)((?:\.\w+)*)\(", text):
        if call[1] not in imported:
            continue
        if call[2]:
            yield "name", call.end(2)
        depth = 1
        for token in re.compile(r"[(\[{]|[)\]}]|\w+(?==[^=])").finditer(text, call.end()):
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if not depth:
                break
            if depth == 1 and token[0].isidentifier():
                yield "keyword", token.end()


def shell_sites(block: Code, package: Package) -> Iterator[tuple[str, int]]:
    project = project_of(package)
    for name in project.scripts:
        command = rf"(?m)^[ \t]*(?:[$!] ?)?(?:\w+ run |uvx )?{name} (?:\\\n|[^\n|&;#])*"
        for line in re.finditer(command, block.text):
            for flag in re.finditer(r" --[a-z][\w-]*", line[0].partition(" -- ")[0]):
                yield "flag", line.start() + flag.end()
    install = rf"(?:install|add)\b.*[ '\"]{project.name}\[[\w,-]+"
    for extra in re.finditer(install, block.text) if project.name else ():
        yield "extra", extra.end()


def findings(source: Source, package: Package) -> list[Finding]:
    found = check_source(source, Settings(packages=(package,)))
    return [finding for finding in found if finding.rule == "unknown-name"]


def is_caught(site: Site, ending: str, package: Package) -> bool:
    text, old = site.passage.text, site.passage
    ending = ("_" if site.form in ("name", "keyword") else "-") + ending
    new = Passage(text[: site.end] + ending + text[site.end :], old.format, old.cell, old.tags)
    new.path = old.path
    source = copy.copy(site.source)
    source.passages = [new if passage is old else passage for passage in source.passages]
    return any(f.form == site.form and f.text.endswith(ending) for f in findings(source, package))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("package")
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--plants", type=int, default=25, help="of each form, at most")
    arguments = parser.parse_args()
    package = Package(arguments.package, arguments.project.resolve() / "pyproject.toml")
    everywhere: list[Site] = []
    files = 0
    for path in (arguments.project / name for name in arguments.paths):
        for file in sorted(Walk(path).files) if path.is_dir() else [path]:
            try:
                source = read_source(Path(file))
            except FileError:
                continue
            files += 1
            for finding in findings(source, package):
                print("finding", finding.form, finding)
            if not is_history(source, package):
                everywhere += sites(source, package)
    print("files", files)
    chance = random.Random(0)
    for form in FORMS:
        own = [site for site in everywhere if site.form == form]
        chosen = chance.sample(own, min(len(own), arguments.plants))
        missed = [s for s in chosen if not is_caught(s, chance.choice(ENDINGS), package)]
        for _, source, passage, end in missed:
            line = passage.text[passage.line_span(end)[0] : end].strip()
            print("missed", form, f"{source.path}:{passage.position(end)[0]}", line[-100:])
        print("caught", form, len(chosen) - len(missed), "of", len(chosen))


if __name__ == "__main__":
    main()
