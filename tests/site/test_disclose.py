"""With `disclose`, readers see which parts a model wrote, and never its prompts."""

import re
from html import unescape
from pathlib import Path

import pytest
from builds import files_holding, mkdocs, notebook, place, sphinx

PAGE = """\
<!-- @partially-generated model="<b>gpt-4</b>" date=2024-05-01 -->

# Guide

Written by a person.

<!-- BEGIN AI SECTION prompt="Explain secretword." -->
Written by a model [cite: 1].
<!-- END AI SECTION -->
"""
NOTE = "<b>gpt-4</b>.*2024-05-01"
PYTHON = '''\
# @partially-generated model="gpt-4"


def add(a, b):
    """Add two numbers."""
    # BEGIN AI SECTION prompt="""Add them
    # with secretword & care."""
    return a + b
    # END AI SECTION
'''
CODE_CELL = '# BEGIN AI SECTION prompt="Code secretword."\nx = 1\n# END AI SECTION'
BOOK = notebook(
    '# Book\n\n<!-- @partially-generated model="claude" -->',
    '<!-- BEGIN AI SECTION prompt="Tell secretword." -->\nText.\n<!-- END AI SECTION -->',
    (CODE_CELL, "Output"),
)


def shown_text(page):
    return unescape(re.sub(r"<!--.*?-->|<[^>]*>", "", Path(page).read_text(), flags=re.DOTALL))


def test_mkdocs(project):
    config = """\
site_name: Demo
theme: {name: material, font: false}
markdown_extensions: [admonition, pymdownx.snippets, pymdownx.superfences]
plugins:
  - search
  - mkdocstrings
  - mkdocs-jupyter: {include: ["*.ipynb"], include_source: true}
"""
    files = {
        "docs/index.md": PAGE,
        "docs/whole.md": '---\n# @ai-generated model="llama" prompt="secretword"\ntitle: All\n---\n'
        "\n# Whole\n\nText.\n",
        "docs/api.md": '# API\n\n::: adder.add\n\n--8<-- "part.md"\n\n--8<-- "broken.md"\n'
        '\n```python\n--8<-- "adder.py"\n```\n\n!!! note\n\n    --8<-- "tagged.md"\n',
        "tagged.md": '<!-- @ai-generated model="phi" prompt="secretword" -->\n\nAll of it.\n',
        "part.md": PAGE.replace("# Guide", "").replace("gpt-4", "mistral"),
        "broken.md": "Text.\n\n<!-- END AI SECTION -->\n",
        "adder.py": PYTHON,
        "docs/book.ipynb": BOOK,
    }
    project(files | {"mkdocs.yml": config + "  - llm-residue\n"})
    plain = mkdocs()
    assert len(files_holding("site", "secretword")) == 5
    assert {place("docs/index.md", "[cite"), place("part.md", "[cite")} < set(plain.places)
    assert ("broken.md:3:6", "ai-label") in plain.findings

    project({"mkdocs.yml": config + "  - llm-residue: {disclose: true}\n"})
    assert mkdocs().findings == plain.findings
    assert files_holding("site", "secretword") == []
    pages = ["api/index.html", "book/index.html", "index.html", "whole/index.html"]
    assert files_holding("site", 'class="ai-note"') == pages
    assert re.search(NOTE, shown_text("site/index.html"))
    assert "This section was written by AI (phi)" in shown_text("site/api/index.html")
    assert re.search(
        r"mistral.*by a model.*phi.*All of it", shown_text("site/api/index.html"), re.S
    )
    assert all(Path(name).read_text() == text for name, text in files.items())


def test_mkdocs_with_parts_of_files_and_text_notebooks(project):
    tag = '<!-- @ai-generated model="phi" prompt="secretword" -->'
    project(
        {
            "mkdocs.yml": """\
site_name: Demo
markdown_extensions: [pymdownx.snippets]
plugins:
  - include-markdown
  - mkdocs-jupyter: {include_source: true}
  - llm-residue: {disclose: true}
""",
            "part.md": f"{tag}\n\n# Part\n\nOne.\n\nTwo.\n",
            "docs/lines.md": '# Lines\n\n--8<-- "part.md:1:5"\n',
            "docs/offset.md": '# Top\n\n> {% include-markdown "../part.md" heading-offset=1 %}\n',
            "docs/listing.md": '# Listing\n\n```\n--8<-- "part.md"\n```\n',
            "docs/script.py": f"# %% [markdown]\n# {tag}\n# Kept [cite: 1].\n\n# %%\nx = 1\n",
            "docs/text.md": "---\njupyter:\n  kernelspec: {name: python3, language: python, "
            f"display_name: Python}}\n---\n\n# Text\n\n```python\n# @partially-generated\n"
            f"{CODE_CELL}\n```\n",
        }
    )
    assert mkdocs().places == [place("docs/script.py", "[cite")]
    assert files_holding("site", "secretword") == []
    assert {"script/index.html", "script/script.py"} <= set(files_holding("site", "Kept"))
    for page, note in {
        "lines": "This section was",
        "offset": "This section was",
        "script": "This page was",
        "text": "Parts of this page were",
    }.items():
        shown = shown_text(f"site/{page}/index.html")
        assert re.findall(r"(?:This|Parts) [a-z ]*(?= written by AI)", shown) == [note]


@pytest.mark.parametrize("extensions", [["myst_nb"], ["nbsphinx", "myst_parser"]])
def test_sphinx(project, extensions):
    files = {
        "docs/conf.py": f"""\
import sys
sys.path.insert(0, "..")
extensions = ["llm_residue_sphinx", "sphinx.ext.autodoc", "sphinx.ext.viewcode", *{extensions}]
llm_residue = {{"disclose": True}}
nb_execution_mode = "off"
nbsphinx_execute = "never"
""",
        "docs/index.rst": """\
.. @ai-generated model="<b>gpt-4</b>" date=2024-05-01 prompt="Write secretword."

Home
====

Text [cite: 2], and :download:`the code <../adder.py>`.

.. toctree::

   guide
   book

.. autofunction:: adder.add

.. literalinclude:: ../adder.py

.. literalinclude:: ../adder.py
   :lines: 7-8

.. literalinclude:: ../part.rst

.. include:: ../part.rst
""",
        "part.rst": '.. @ai-generated model="phi" prompt="secretword"\n\nAll of it.\n',
        "docs/guide.md": PAGE,
        "docs/alone.rst": ".. @ai-generated\n\n:orphan:\n\nNo title.\n",
        "docs/begun.rst": ".. @partially-generated\n.. BEGIN AI SECTION\n\n:orphan:\n\n"
        "Title\n=====\n\n.. END AI SECTION\n",
        "adder.py": PYTHON,
        "docs/book.ipynb": BOOK,
    }
    project(files)
    build = sphinx()
    assert build.places == [place("docs/guide.md", "[cite"), place("docs/index.rst", "[cite")]
    assert files_holding("out", "secretword") == []
    assert all(re.search(NOTE, shown_text(f"out/{name}.html")) for name in ("guide", "index"))
    assert "This section was written by AI (phi)" in shown_text("out/index.html")
    assert "book.html" in files_holding("out", "ai-note")
    assert "toctree" not in build.log
    assert {"alone.html", "begun.html"} <= set(files_holding("out", "written by AI"))
    assert "_modules/adder.html" in files_holding("out", "BEGIN AI SECTION")
    assert all(Path(name).read_text() == text for name, text in files.items())
