"""Shorthand for tables of residue and its look-alikes."""

from llm_residue import check_text
from llm_residue.model.settings import Settings


def found(rule, text, name="page.md", **settings):
    """The text of each finding of one rule."""
    return [f.text for f in check_text(text, name, Settings(**settings)) if f.rule == rule]


def unmarked(example):
    """Split an example whose findings are marked ⟦so⟧ into its text and those findings."""
    marked = [piece.partition("⟧")[0] for piece in example.split("⟦")[1:]]
    return example.replace("⟦", "").replace("⟧", ""), marked


def table(**examples_by_suffix):
    """Rows of file name, text and expected findings."""
    return [
        (f"sample.{suffix}", *unmarked(example))
        for suffix, examples in examples_by_suffix.items()
        for example in examples
    ]
