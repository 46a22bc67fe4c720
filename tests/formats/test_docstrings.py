"""Python's docstrings are small pages, and a fix leaves the code round them as it was."""

import argparse
import ast
import dataclasses
import inspect
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from residue import unmarked

from llm_residue import check_text, fix_text, read_labels
from llm_residue.formats.python import owners
from llm_residue.formats.source import Passage

T = "[cite: 1]"


def function(body, quotes='"""', prefix=""):
    return f"def f():\n    {prefix}{quotes}{body}{quotes}\n    return 1\n"


@pytest.mark.parametrize(
    "example",
    [
        '#!/usr/bin/env python\n"""Tides. ⟦[cite: 1]⟧"""\n',
        "class A:\n    r'''Tides. ⟦[cite: 1]⟧'''\n",
        'async def f(\n    a: str = ")",\n) -> int:  # why\n    "Tides. ⟦[cite: 1]⟧"\n',
        'def f(): "Tides. ⟦[cite: 1]⟧"\n',
        'SIZES = [\n    1,\n]\n"""Tides. ⟦[cite: 1]⟧"""\n',
        '%matplotlib inline\ndef f[T](a: T):\n    """Tides. ⟦[cite: 1]⟧"""\n',
        function("Fit.\n\n    Args:\n        x: Größe. ⟦[cite: 1]⟧\n    "),
        function("Fit.\n\n    Args:\n\n        x: Size. ⟦[cite: 1]⟧\n    "),
        function("Fit.\n\n    a: One.\n    b: Two, which\n        wraps. ⟦[cite: 1]⟧\n    "),
        function("⟦ChatGPT said:⟧", prefix="r"),
        function("Fit.\n\n    :param x: Size. ⟦[cite: 1]⟧\n    "),
        function("See `this <https://a.org/?⟦utm_source=chatgpt.com⟧>`_."),
        function("Fit. ⟦I hope this\n    helps!⟧\n    "),
        function(f"Drop `{T}`, ``{T}`` and :code:`{T}`."),
        function(f"Example:\n    ```python\n    a = 1\n\n    {T}\n    ```\n    ⟦{T}⟧"),
        function(f"Example:\n    >>> f()\n    Done {T}\n    "),
        function(f"Like so::\n\n        Done {T}\n    "),
        function(f"It prints this:\n\n        Done {T}\n    "),
        function(f"Fit. <!-- {T} -->\n\n    .. {T}\n    "),
        function(f"Fit {T}", prefix="f"),
        f'A = """Tides. {T}"""\nprint(\n    """Tides. {T}"""\n)\nB = \\\n    "Tides. {T}"\n',
        f'def f():\n    run()\n    """Tides. {T}"""\n    if a:\n        "Tides. {T}"\n',
        f'def f():\n    """Tides. {T}""".strip()\n',
        f'"""Never closed. {T}\n',
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_what_is_found(example, line_end):
    text, expected = unmarked(example)
    assert [f.text for f in check_text(text.replace("\n", line_end), "a.py")] == expected


def test_a_finding_has_the_files_position_and_line():
    [found] = check_text(function(f"Fit.\n\n    Tides \\\\ turn. {T} More.\n    "), "a.py")
    assert (found.line, found.column, found.before) == (4, 20, "    Tides \\\\ turn. ")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"Fit. {T}", "Fit."),
        (f'A \\"b\\" \\\\ {T} c\\n.', 'A \\"b\\" \\\\ c\\n.'),
        (f"Fit.\n\n    {T}\n\n    More.\n    ", "Fit.\n\n    More.\n    "),
        (f"Fit.\n\n    {T}\n    ", "Fit.\n    "),
        (f"Fit.\n    {T}\n    More.\n    ", "Fit.\n    More.\n    "),
        (f"Fit.\n\n    {T} More.\n    ", "Fit.\n\n    More.\n    "),
        (f"{T}\n    Fit.\n    ", "Fit.\n    "),
        (f'Say "yes" {T}', None),
        (f"A path\\ {T}", None),
        (T, None),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_fixes(before, after, line_end):
    written, fixed = (function(text).replace("\n", line_end) for text in (before, after or before))
    assert [found.fixable for found in check_text(written, "a.py")] == [bool(after)]
    assert fix_text(written, "a.py") == fixed


@pytest.mark.filterwarnings("ignore:.*invalid escape")
@given(
    st.lists(st.sampled_from([T, T, " ", "a", '"', "'", "\\", "\n", "\n    ", "\n\n    ", "`"])),
    st.sampled_from(['"""', "'''", '"']),
    st.sampled_from(["", "r"]),
)
def test_a_fix_changes_only_the_docstring(pieces, quotes, prefix):
    text = function("".join(pieces), quotes, prefix)
    try:
        before = ast.parse(text).body[0]
    except SyntaxError:
        return
    after = ast.parse(fix_text(text, "a.py")).body[0]
    assert list(map(ast.dump, after.body[1:])) == list(map(ast.dump, before.body[1:]))
    old, new = ("".join((ast.get_docstring(node) or "").split()) for node in (before, after))
    assert re.sub(r"\[cite:1]|\\", "", new) == re.sub(r"\[cite:1]|\\", "", old)


@pytest.mark.parametrize("module", [argparse, dataclasses, inspect])
def test_the_docstrings_are_those_that_python_finds(module):
    text = Path(module.__file__).read_text("utf-8")
    owning = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
    nodes = [n for n in ast.walk(ast.parse(text)) if isinstance(n, owning) and ast.get_docstring(n)]
    code = Passage(text, "code:python")
    lines = [code.position(inner.inset.start)[0] for inner in code.embedded]
    assert lines == sorted(node.body[0].lineno for node in nodes)


def test_owners():
    code = '"a"\nclass A:\n "b"\n def f(self):\n  "c"\n x: int\n "d"\ndef g():\n "e"\n'
    assert list(owners(code).values()) == ["", "A", "A.f", "A.x", "g"]


@pytest.mark.parametrize(
    "first",
    [
        function(f"Fit.\n\n    .. llm-residue: ignore[citation-token]\n\n    Tides. {T}\n    "),
        function(f"Fit.\n\n    <!-- llm-residue: ignore[citation-token] -->\n    Tides. {T}\n    "),
        function(f"Tides. {T} <!-- llm-residue: ignore-file -->"),
        function(f"<!-- llm-residue: off -->\n\n    Tides. {T}"),
        "# llm-residue: ignore[citation-token]\n" + function(f"Fit.\n\n    Tides. {T}\n    "),
        f'def f():\n    """A {T}\n\n    B.\n    """  # llm-residue: ignore[citation-token]\n',
    ],
)
def test_a_suppression_reaches_one_docstring(first):
    found = check_text(f"{first}\n\n{function('Other. [cite: 2]')}", "a.py")
    assert [finding.text for finding in found] == ["[cite: 2]"]


def test_an_unused_suppression_is_reported_where_it_stands():
    [found] = check_text(function("Fit.\n\n    .. llm-residue: ignore[elision]\n    "), "a.py")
    assert (found.rule, found.line, found.column) == ("unused-suppression", 4, 8)


def test_a_label_round_the_docstring_names_its_model():
    text = '# @ai-generated model="m1"\n' + function(f"Tides. {T}")
    assert read_labels(text, "a.py").whole_file
    assert '"m1"' in check_text(text, "a.py")[0].message
