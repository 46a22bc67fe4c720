"""Shorthand for tables of residue and its look-alikes."""

from functools import partial
from pathlib import Path

from llm_residue import check_text
from llm_residue.formats.source import Source
from llm_residue.model.settings import Settings
from llm_residue.run.check import check_source
from llm_residue.run.fix.apply import fix_source


def found(rule, text, name="page.md", **settings):
    """The text of each finding of one rule."""
    return [f.text for f in check_text(text, name, Settings(**settings)) if f.rule == rule]


def reviewed(text, name="page.md", **settings):
    """The text after its unsafe fixes too."""
    check = partial(check_source, settings=Settings(**settings))
    return fix_source(Source(text, Path(name)), check, unsafe=True)[0].text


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
