"""What a page's examples do with a package that its source does not allow."""

import re
from collections.abc import Iterator

from llm_residue.formats.samples import Code
from llm_residue.formats.sessions import example_blocks, python_lines, shell_lines
from llm_residue.formats.source import Passage, Source
from llm_residue.model.regex import regex
from llm_residue.model.settings import Package
from llm_residue.rules.names.invented import Invented
from llm_residue.rules.names.packages import api_of, module_name
from llm_residue.rules.names.shell import invented_in_shell, mentions_project
from llm_residue.rules.names.uses import Examples, Use

# A block that shows the error, or that says of itself that it is wrong or out of date.
_WRONG_ON_PURPOSE = regex(
    r"\b(?:Type|Attribute|Import|ModuleNotFound)Error\b"
    r"|(?i:no such option|unrecognized arguments)|❌"
    r"|(?i:#[^\w\n]*don't(?: do| use| call| pass|\W*$))"
    r"|(?i:#[^\w\n]*(?:bad|wrong|incorrect|old|before\W*$|deprecated|no longer))",
    re.MULTILINE,
)
_EXAMPLE_MARKS = (">>>", "```py", "```{py", ":: python", ":: ipython")
# It looks like a call, but shows the attributes of an object, which need not be its arguments.
_PRINTED_OBJECT = regex(r"\s*+[A-Z]\w*+\(.*\)\s*", re.DOTALL)


def invented_in_commands(source: Source, package: Package) -> Iterator[tuple[Passage, Invented]]:
    for passage in source.passages:
        if not mentions_project(passage.text, package):
            continue
        for text in (passage, *passage.embedded):
            for block in example_blocks(text) if mentions_project(text.text, package) else ():
                if mentions_project(block.text, package) and _is_meant_to_work(block):
                    lines = shell_lines(text, block)
                    yield from ((text, found) for found in invented_in_shell(lines, package))


def invented_in_python(source: Source, package: Package) -> Iterator[tuple[Passage, Invented]]:
    root = tuple(package.name.split("."))
    examples = Examples()
    imported = re.compile(rf"(?:from|import|,)\s+{re.escape(root[0])}\b")
    if any(map(source.holds, _EXAMPLE_MARKS)) and (module := module_name(source.path, package)):
        examples.enter_module(module, source.passages[0].text)
    elif not any(imported.search(passage.text) for passage in source.passages):
        return
    uses = [
        (text, use)
        for passage in source.passages
        for text in (passage, *passage.embedded)
        for block in example_blocks(text)
        for use in examples.read(python_lines(text, block), ">>>" in block.text)
        if use.path[: len(root)] == root and _is_meant_to_work(block)
    ]
    for passage, use in uses:
        yield from ((passage, found) for found in _invented(use, package, examples.own_names))


def _is_meant_to_work(block: Code) -> bool:
    is_output = not block.language and _PRINTED_OBJECT.fullmatch(block.text)
    return not is_output and not _WRONG_ON_PURPOSE.search(block.text)


def _invented(use: Use, package: Package, own_names: set[str]) -> Iterator[Invented]:
    api = api_of(package)
    if own_names.intersection(use.path[api.modules_in(*use.path) :]):
        return
    if missing := api.missing(*use.path, is_run=True):
        # An earlier name is reported where it was imported or assigned.
        index = len(use.members) - len(use.path) + missing.depth
        if index >= 0:
            word = use.members[index]._replace(text=api.spelled(use.path[: missing.depth + 1]))
            yield Invented(word, "name", f"in the API of {package.name}", missing.nearest)
    elif use.keywords and (known := api.keywords(*use.path)) is not None:
        what = f"an argument of {api.spelled(use.path)}"
        for word in use.keywords:
            if word.text not in known:
                yield Invented(word, "keyword", what, api.nearest_keyword(use.path, word.text))
