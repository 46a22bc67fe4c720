"""`broken-code`: code that lost its fence or its line breaks."""

from collections.abc import Iterator

from llm_residue.formats import signs
from llm_residue.formats.loose_code import flattened_code, unfenced_code
from llm_residue.formats.source import Passage
from llm_residue.model.finding import quote
from llm_residue.rules.context.purpose import is_prompt
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_KINDS = (
    (
        "unfenced-code",
        unfenced_code,
        "starts code that has no fence, so it shows as plain text. Put a fence round it.",
    ),
    (
        "flattened-code",
        flattened_code,
        "is a code block that lost its line breaks, and shows as one line. "
        "Restore them, in a fence.",
    ),
)


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    for passage in page.passages_with(signs.of_loose_code):
        for form, finder, said in _KINDS:
            for start, end in finder(passage):
                if is_prompt(passage):  # a model reads the source, and sees no damage
                    break
                if form == "unfenced-code" and _keeps_layout(page, passage, start):
                    continue
                message = f"{quote(passage.text[start:end])} {said}"
                yield Problem(passage, start, end, rule.name, message, form=form)


def _keeps_layout(page: Page, passage: Passage, start: int) -> bool:
    """A site that shows each line end loses only indents."""
    renderer, document = page.renderer_of(passage), passage.document
    has_indent = any(mark in document.text_of(document.block_at(start)) for mark in ("\n ", "\n\t"))
    return bool(renderer.name) and not has_indent and not renderer.lacks("line breaks")
