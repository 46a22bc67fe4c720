"""`unrendered-markup`: what a chat window renders, and this page's site shows as plain text."""

from collections.abc import Iterator

from llm_residue.formats.unrendered import (
    alerts,
    as_strong,
    glued_bold,
    set_apart,
    tight_lists,
    tight_tables,
)
from llm_residue.model.finding import quote
from llm_residue.model.renderer import Feature
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_NEEDS_GAP = "that {} runs into the paragraph above. Add a blank line before it."
_KINDS: tuple[tuple[Feature, str, str], ...] = (
    ("tight lists", "tight-list", f"starts a list {_NEEDS_GAP}"),
    ("tight tables", "tight-table", f"starts a table {_NEEDS_GAP}"),
    (
        "alerts",
        "alert",
        "is GitHub's alert, which {} shows as text in a quote. "
        "Write an admonition, or turn on an extension for alerts.",
    ),
    (
        "glued bold",
        "glued-bold",
        "has punctuation on one side of its ** and a letter on the other, so {} shows the "
        "asterisks. Move the punctuation out, or write <strong>.",
    ),
)
_FINDERS = {
    "tight-list": tight_lists,
    "tight-table": tight_tables,
    "alert": alerts,
    "glued-bold": glued_bold,
}


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    for passage in page.source.passages:
        renderer = page.renderer_of(passage)
        for feature, form, said in _KINDS:
            for start, end in _FINDERS[form](passage) if renderer.lacks(feature) else ():
                message = f"{quote(passage.text[start:end])} {said.format(renderer.name)}"
                edits = set_apart(passage, start) if form.startswith("tight") else ()
                edits = as_strong(passage, start, end) if form == "glued-bold" else edits
                yield Problem(passage, start, end, rule.name, message, None, edits, form=form)
