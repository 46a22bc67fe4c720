"""In these pages `@@` is a token that must be found, and `%%` one that must not."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import MARKUP, pages

from llm_residue import FileError, check_text, fix_text

TOKEN = "[cite: 12]"

PAGES = {
    "a.md": [
        "# Title @@\n\nText @@ and `%%` and ``a ` %%`` and @@\n",
        "---\ntitle: @@\nslug: %%\n---\n\n@@\n",
        "+++\nslug = '%%'\n+++\n\n@@\n",
        "---\n\nA rule opens this page. @@\n\n---\n",
        "    %%\n\n- item @@\n\n      %%\n\n  more @@\n",
        "> ```\n> %%\n> ```\n> @@\n",
        "````\n```\n%%\n```%%\n````\n\n@@\n",
        "```sh\nmake\n```@@\n\nStill checked. @@\n\n```\n%%\n```\n",
        '!!! note "Title @@"\n\n    @@\n\n\n    @@\n\n        %%\n',
        '=== "Tab"\n\n    === "Inner"\n\n        @@\n\n        ```\n        %%\n        ```\n',
        "Term\n:   @@\n\n    @@\n\n[^a]: One.\n\n    @@\n",
        "````{note} @@\n@@\n\n```python\n%%\n```\n````\n",
        "```{code-cell}\n%%\n```\n\n:::{code-block} c\n%%\n:::\n\n:::{tip}\n@@\n:::\n",
        "```{eval-rst}\n@@ ``%%``\n\n::\n\n   %%\n```\n",
        "::: package.one\n\n::: package.two\n\n@@\n",
        "| a | `%%` |\n|---|---|\n| b \\| @@ | `%%` @@ |\n| ` | @@ ` |\n",
        "<details>\n<summary>@@</summary>\n<pre>%%</pre>\n</details>\n",
        "<details>\n<summary>a</summary>\n```\n%%\n\n%%\n```\n</details>\n\n@@\n",
        "<div>\n<pre>\n%%\n\n%%\n</pre>\n<!-- %%\n\n%% -->\n    <p>@@</p>\n</div>\n",
        "<summary>`%%` @@</summary>\n",
        "<div markdown>\n`%%` @@\n```\n%%\n```\n</div>\n",
        "Text <code>%%</code> <kbd>%%</kbd> <!-- %% --> <img alt='@@' data-x='%%'> @@\n",
        "<!--\n%%\n\n%%\n-->\n\n[//]: # (%%)\n\n@@\n",
        "% a MyST comment %%\n%\n% %%\n@@ rose by 5\n% in a year @@\n",
        "An escaped \\` opens no span @@ `%%`\n",
        "😀 e\u0301 \u2028 \x0c \x85\t@@\n",
    ],
    "a.mdx": [
        "import A from './%%'\n\n<Tabs>\n    @@\n    ```js\n    %%\n    ```\n</Tabs>\n",
        "{/* %%\n\n%% */}\n\nText {/* %% */} @@\n",
    ],
    "a.qmd": ["```{python}\n%%\n```\n\n::: {.callout-note}\n@@\n:::\n"],
    "A.RST": [
        "Title @@\n================\n\n@@ ``%%`` :code:`%%` *@@*\n",
        "Run::\n\n   %%\n\n@@\n\nQuoted::\n\n> %%\n\n@@\n",
        ".. a comment\n   %%\n\n..\n\n   A quote @@\n",
        ".. unknown-directive:: @@\n   :option: x\n\n   @@\n\n   .. code:: c\n\n      %%\n",
        ".. note:: @@ for example::\n\n      %%\n\n   @@\n",
        ".. raw:: html\n\n   <p>@@ <code>%%</code></p>\n\n.. raw:: latex\n\n   %%\n",
        "+----------------+------------+\n| ``%%`` | @@ |\n+----------------+------------+\n",
        "==============  ===\n``%%``  @@\n\nsecond          @@\n==============  ===\n",
        "Term @@\n   @@\n\n:Field: @@\n\n| @@\n\n.. [1] @@\n\n>>> %%\n%%\n",
        "- a\tb @@\n\n\t- ``%%``\t@@\n",
        "+---+\n| a malformed table @@\n",
    ],
    "a.html": [
        "<title>@@</title><script>'%%'</script><style>/* %% */</style><p>@@</p>",
        "<pre><code><b>%%</b><p>%%</p></code></pre>\n<p>@@ <code>a <T> %%</code> @@",
        "<!-- %% --><input value='%%' title='@@'><![if x]>@@",
        "<p>@@ <a href='never closed @@",
    ],
    "a.py": ['y = """%%"""\nx = "# %%"  # @@ `%%`\n# ```\n# %%\n# ```\n# @@'],
    "a.rs": ['/// @@\n//! @@\n/** @@ */\nlet s = r#"// %%"#; /* a /* @@ */ @@ */\n'],
    "a.php": ["<?php\n/** @@ */\n$a = '// %%'; # @@\n"],
    "a.tsx": ["const a = <p>{/* @@ */}</p>; // @@\nconst b = `\n// %%\n`;\n"],
    "a.jsx": ["const a = <p>We'll call</p>;\n// @@\nconst b = '// %%';\n"],
    "a.c": ['#include "%%"\n#define A 1 // @@\n'],
    "a.sh": ["cat <<EOF\n# %%\nEOF\n# @@\n"],
    "Justfile": ["# @@\nbuild:\n    echo '# %%'\n"],
}
CASES = [(name, page) for name, group in PAGES.items() for page in group]
SAVED = {
    "plain": lambda text: text,
    "crlf and bom": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
}


def planted(page):
    positions = [
        (number, mark.start() + 1)
        for number, line in enumerate(page.split("\n"), 1)
        for mark in re.finditer("@{10}", re.sub("@@|%%", lambda m: m[0] * 5, line))
    ]
    return re.sub("@@|%%", TOKEN, page), positions


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(("name", "page"), CASES)
def test_tokens_in_prose_are_found_in_place(name, page, saved):
    text, positions = planted(page)
    assert [(f.line, f.column) for f in check_text(SAVED[saved](text), name)] == positions


def test_notebook_cells_count_from_one_over_all_cells():
    cells = [
        {"cell_type": "raw", "source": TOKEN},
        {
            "cell_type": "code",
            "source": ["x = 1\n", f"y = '{TOKEN}'  # {TOKEN}"],
            "outputs": [TOKEN],
        },
        {"cell_type": "markdown", "source": ["😀\n", f"é {TOKEN}"]},
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1)
    findings = check_text(text, "a.ipynb")
    assert [(f.cell, f.line, f.column) for f in findings] == [(2, 2, 21), (3, 2, 3)]
    assert all(TOKEN in text.split("\n")[f.file_line - 1] for f in findings)


@pytest.mark.parametrize(
    "text", ["", "{", "[]", "{}", '{"cells": 1}', '{"cells": [{}]}', "[" * 10**5]
)
def test_broken_notebook_is_an_error(text):
    with pytest.raises(FileError, match=r"a\.ipynb: is "):
        check_text(text, "a.ipynb")


@pytest.mark.parametrize(("name", "nesting"), [("a.md", "> " * 200), ("a.rst", "- " * 2000)])
def test_deep_nesting_is_refused(name, nesting):
    with pytest.raises(FileError, match="nested more deeply"):
        check_text(nesting + TOKEN, name)


def test_rst_opens_no_other_file(project):
    project({"other.rst": TOKEN})
    page = f".. include:: other.rst\n\n.. raw:: html\n   :file: other.rst\n\n{TOKEN}\n"
    assert [finding.line for finding in check_text(page, "a.rst")] == [6]


@pytest.mark.parametrize("name", MARKUP)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(data=st.data())
def test_any_markup_is_read(name, data):
    page = data.draw(pages(MARKUP[name], st.just(TOKEN)))
    for finding in check_text(page, name):
        line = page.split("\n")[finding.line - 1]
        assert line[finding.column - 1 :].startswith(finding.text.split("\n")[0])


def test_stray_bytes_are_reported_as_windows_1252(project, check_json):
    project({"a.md": "Café: [Insert the café’s name]\n".encode("cp1252")})
    [finding] = check_json()[1]["findings"]
    assert (finding["column"], finding["text"]) == (7, "[Insert the café’s name]")


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_a_code_element_ends_at_its_own_closing_tag(name):
    text = "Write <code>a <code>b</code> <div> [cite: 1]</code> to test it [cite: 2]."
    assert [finding.text for finding in check_text(text, name)] == ["[cite: 2]"]


def test_a_notebook_cell_has_no_front_matter():
    cell = {"cell_type": "markdown", "source": "---\n## Step\n\nNote: it runs [cite: 3].\n\n---"}
    assert [f.line for f in check_text(json.dumps({"cells": [cell]}), "a.ipynb")] == [4]


@pytest.mark.parametrize("format", ["html", "markdown"])
def test_long_html_is_read_in_parts_as_it_is_whole(monkeypatch, format):
    from llm_residue.formats import html, markdown
    from llm_residue.formats.table import read_document

    paragraphs = "<p>One <code><b>two</b></code></p>" * 40
    rows = "<tr><td><p>a</p><td><ul><li>b<li>c</ul></tr>" * 40
    page = (
        f"Above\n\n{paragraphs}<my-box>{paragraphs}</my-box>\n"
        f"{paragraphs}<!-- {paragraphs} --><div title='{paragraphs}'><pre>{paragraphs}</pre>"
        f"<table><tr><th>A<th>B</tr>{rows}</table><script>{paragraphs}</script>"
        f"<blockquote><ol><li>{paragraphs}</li><li>{paragraphs}</ol></blockquote>{paragraphs}"
        f"\n\n    code\n\n- {paragraphs}\n\n<div markdown>\n{paragraphs}\n\n<p>`a`{paragraphs}"
    )

    def read():
        document, numbers, blocks = read_document(page, format), {}, []
        for block in document.blocks():
            place = [numbers.setdefault(one, len(numbers)) for one in block.containers()]
            blocks.append((*block[:3], block.header, document.regions(block), place))
        return document, blocks

    whole = read()[1]
    monkeypatch.setattr(html, "PART", 1)
    monkeypatch.setattr(markdown, "PART", 1)
    document, in_parts = read()
    assert len(document._part_starts()) > 40
    assert in_parts == whole


@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_a_token_amid_a_long_table_is_found_and_fixed(name):
    rows = "<tr><td>Kept</td><td><b>for days</b></td></tr>" * 5_000
    page = f"<table>{rows}<tr><td>a @@.<td><code>%%</code></tr>{rows}</table>\n\nb @@.\n"
    page = page.replace("%%", TOKEN)
    is_fixed = fix_text(page.replace("@@", TOKEN), name) == page.replace(" @@", "")
    assert is_fixed  # a diff of such lines would take minutes
