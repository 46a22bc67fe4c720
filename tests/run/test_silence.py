"""In each example, the finding to suppress is `[cite: 1]`, or else the first."""

import json
import re
from functools import partial
from pathlib import Path

import markdown
import pytest
from docutils.core import publish_parts
from docutils.writers.html5_polyglot import Writer
from markdown_it import MarkdownIt

from llm_residue import Settings
from llm_residue.formats.code import comment_form
from llm_residue.formats.source import Source
from llm_residue.formats.table import SOURCE_FILES
from llm_residue.model.text import MappedText
from llm_residue.run.check import check_source
from llm_residue.run.fix.silence import suppression_edits

A, B = "[cite: 1]", "[cite: 2]"
IGNORE = "llm-residue: ignore[citation-token]"
check = partial(check_source, settings=Settings())


def suppressed(text, name):
    """The new text, and how many other findings it hides."""
    source = Source(text, Path(name))
    findings = check(source)
    finding = next((f for f in findings if f.text == A), findings[0])
    edits = suppression_edits(source, finding, check)
    assert edits
    result = MappedText(text, edits).text
    left = [f.text for f in check(Source(result, Path(name)))]
    assert finding.text not in left
    assert set(left) <= {f.text for f in findings}
    return result, len(findings) - 1 - len(left)


def shown(html):
    html = re.sub(r"<!--.*?-->", "", html, flags=re.DOTALL)
    return re.sub(r"\s*(<[^>]*>)\s*", r"\1", " ".join(html.split())).replace("<p></p>", "")


@pytest.mark.parametrize(
    "text",
    [
        f"Jobs {A}\nrun {B}\n",
        f"Jobs {A}  \nrun {B}\n",
        f"Jobs {A} run {B} hourly.",
        f"Jobs {B} run {A}.",
        f"{A} Jobs run {B} hourly.",
        f"Jobs run{A}, {B}.",
        f"**Jobs {A}** and *more {B}*",
        f"# Jobs {A}\n\nRun {B}",
        f"## Jobs {A} ##\n\nRun {B}",
        f"## Jobs {A} {{#jobs}}\n\nRun {B}",
        f"Jobs {A}\n====\n\nRun {B}",
        f"- a {B}\n- b {A}\n- c\n",
        f"1. a {B}\n\n    - b {A}\n    - c\n",
        f"> a {B}\n>\n> b {A}\n",
        f"| a | b |\n|---|---|\n| c | d {A} |\n| e {B} | f |\n",
        f"| a {A} | b |\n|---|---|\n| c | d {B} |\n",
        f"| a | b |\n|---|---|\n| c {A} | d {B} |\n",
        f"!!! note\n    a {A}\n\n    b {B}\n",
        f'!!! note "Jobs {A}"\n    a\n\nb {B}\n',
        f'=== "a"\n\n    b\n\n=== "c {A}"\n\n    d\n\ne {B}\n',
        f"[a](b){{.c {A} d=e}}\nf {B}",
        f"$$\nx {A}\n$$\n\nb {B}",
        f"a {A} $x +\ny$ b\n\nc {B}",
        f"a {A} `code\nspan` b\n\nc {B}",
        f"![a {A}\nb](c.png)\n\nd {B}",
        f"<div>\na {A}\nb {B}\n</div>\n",
        f"Text.\n\n[a]: https://example.org/?utm_source=chatgpt.com\n\n[a] {B}",
        f"See [a](https://example.org/?utm_source=chatgpt.com) {B}",
        f"Jobs run.\n\nI hope this helps!\n\nb {B}",
        f"Jobs run.\n\nCopy code\n\n```\nx\n```\n\nb {B}",
        f"Jobs run.\n\n```python\n# ... rest of the code remains the same ...\n```\n\nb {B}",
    ],
)
def test_markdown_reads_the_same_and_keeps_its_other_findings(text):
    result, hidden = suppressed(text, "a.md")
    assert hidden == 0
    extensions = ["extra", "admonition", "toc", "pymdownx.tabbed", "pymdownx.arithmatex"]
    renderers = [partial(markdown.markdown, extensions=extensions)]
    renderers += [] if text.startswith("===") else [MarkdownIt().enable("table").render]
    for render in renderers:
        assert shown(render(result)) == shown(render(text)), result


@pytest.mark.parametrize(
    "text",
    [
        f"a {A}\n\nb {B}\n",
        f"Jobs {A}\n==============\n\nb {B}\n",
        f"==============\nJobs {A}\n==============\n\nb {B}\n",
        f"- a {B}\n- b {A}\n- c\n",
        f"1. a {B}\n2. b {A}\n3. c\n",
        f"Text.\n\n   a {A}\n\n   b {B}\n",
        f"Text.\n\n.. _label:\n\nJobs {A}\n==============\n\nb {B}\n",
        f".. _label:\n\nJobs {A}\n==============\n\nb {B}\n",
        f".. [1] a\n.. [2] b {A}\n\nc {B}\n",
        f"==  ===========\na   b\n\nc   d {A}\n==  ===========\n\ne {B}\n",
        f".. csv-table::\n   :header: a {A}\n\n   b\n\nc {B}\n",
        f".. note:: a {A}\n\nb {B}\n",
        f".. note::\n\n   a {B}\n\n   b {A}\n",
        f"term\n   a {A}\nother\n   b {B}\n",
        f"+-------------+\n| a {A} |\n+-------------+\n\nb {B}\n",
    ],
)
def test_rst_reads_the_same_and_keeps_its_other_findings(text):
    result, hidden = suppressed(text, "a.rst")
    assert hidden == 0
    before, after = (publish_parts(t, writer=Writer())["html_body"] for t in (text, result))
    assert shown(after) == shown(before), result


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", f"\ufeffa {A}\r\nb\r\n", f"\ufeffa {A} <!-- {IGNORE} -->\r\nb\r\n"),
        ("a.rst", f"\ufeffa {A}\r\n", f"\ufeff.. {IGNORE}\r\n\r\na {A}\r\n"),
        ("a.mdx", f"a {A}\n", f"a {A} {{/* {IGNORE} */}}\n"),
        ("a.html", f"<p>a {A}</p>\n", f"<p>a {A}</p> <!-- {IGNORE} -->\n"),
        ("a.html", f"<title>a {A}\n</title>", f"<!-- {IGNORE} -->\n\n<title>a {A}\n</title>"),
        ("a.py", f"x = 1  # a {A}\n", f"x = 1  # a {A}  # {IGNORE}\n"),
        ("a.py", f"if x:\n    # a {A}\n    y\n", f"if x:\n    # {IGNORE}\n    # a {A}\n    y\n"),
        ("a.py", f'"""a {A}\n\nb\n"""\nx = 1\n', f'"""a {A}\n\nb\n"""  # {IGNORE}\nx = 1\n'),
        ("a.py", f'def f():\n    "a {A}"\n', f'def f():\n    "a {A}"  # {IGNORE}\n'),
        ("a.rs", f"/// a {A}\nfn f() {{}}", f"// {IGNORE}\n/// a {A}\nfn f() {{}}"),
        ("a.js", f"/*\n * a {A}\n */\n", f"/*\n * {IGNORE}\n * a {A}\n */\n"),
        ("a.css", f"b {{}} /* a {A} */\n", f"b {{}} /* a {A} */ /* {IGNORE} */\n"),
        ("a.jsx", f"<b>\n{{/* a {A} */}}\n</b>", f"<b>\n{{/* a {A} */ /* {IGNORE} */}}\n</b>"),
        (
            "a.md",
            f"[Your Name] {A} <!-- llm-residue: ignore[placeholder] -->",
            f"[Your Name] {A} <!-- llm-residue: ignore[placeholder, citation-token] -->",
        ),
    ],
)
def test_what_is_written(name, text, expected):
    assert suppressed(text, name) == (expected, 0)


@pytest.mark.parametrize(
    ("name", "text", "comment"),
    [
        ("a.po", f'msgctxt "x"\nmsgid "a"\nmsgstr "b {A}"\n', f"# {IGNORE}\nmsgctxt"),
        ("a.md", f"---\nslug: a\nabstract: |\n  b {A}\n---\n", f"# {IGNORE}\nabstract"),
        ("a.py", f"# %% [markdown]\n# a {A}\n", f"{A} <!-- {IGNORE} -->\n"),
        ("a.py", f'mo.md("a {A}")\n', f'{A} <!-- {IGNORE} -->")'),
        ("a.py", f'"""\nA\n====\n"""\n# %%\n# a {A}\n', f"# .. {IGNORE}\n#\n# a"),
    ],
)
def test_embedded_text_gets_a_comment_that_is_not_published(name, text, comment):
    assert comment in suppressed(text, name)[0]


@pytest.mark.parametrize(("suffix", "format"), [p for p in SOURCE_FILES.items() if p[0] != ".po"])
def test_every_language(suffix, format):
    form = comment_form(format.removeprefix("code:"))
    assert form.split()[0] in {"c": "//", "lua": "--", "sql": "--", "css": "/*"}.get(
        suffix[1:], "// #"
    )
    text = "<?php\n" * (suffix == ".php") + "\n".join(form.replace("…", f"a {t}") for t in (A, B))
    assert suppressed(text, f"a{suffix}" if "." in suffix else suffix)[1] == 0


def test_front_matter_stays_first():
    result, _ = suppressed(f'---\ntitle: a\n---\n!!! note "Jobs {A}"\n    b\n', "a.md")
    assert result.startswith("---\ntitle: a\n---\n")


def test_no_edits_where_any_comment_would_change_the_finding():
    source = Source("b { color: navy }\n</content>\n</invoke>\n", Path("a.css"))
    assert suppression_edits(source, check(source)[0], check) == ()


def test_findings_that_no_comment_can_part_go_together():
    assert suppressed(f"a {A} b {B}\n", "a.rst") == (f".. {IGNORE}\n\na {A} b {B}\n", 1)


def test_cells():
    for kind, lines, expected in [
        ("markdown", [f"a {A}\n", "b"], f"a {A} <!-- {IGNORE} -->\nb"),
        ("code", ["x\n", f"# a {A}"], f"x\n# {IGNORE}\n# a {A}"),
    ]:
        cells = [
            {"cell_type": "markdown", "source": f"c {B}"},
            {"cell_type": kind, "source": lines},
        ]
        result, hidden = suppressed(json.dumps({"cells": cells}, indent=1), "a.ipynb")
        assert hidden == 0
        assert "".join(json.loads(result)["cells"][1]["source"]) == expected
