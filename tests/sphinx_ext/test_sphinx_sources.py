"""Whatever Sphinx publishes is checked, once, where it was written."""

import re
from pathlib import Path

import pytest
from builds import files_holding, notebook, output_files, place, planted, sphinx

SITE = {
    "docs/conf.py": '''\
import os, sys

sys.path.insert(0, os.path.abspath("../src"))
project = "Demo [cite: 1]"
extensions = [
    "llm_residue_sphinx",
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
]
myst_enable_extensions = ["attrs_inline", "colon_fence", "substitution"]
myst_substitutions = {"motto": "Fast [cite: 2]"}
rst_epilog = """
.. |slogan| replace:: Safe [cite: 3]
"""


def setup(app):
    def expand(app, docname, text):
        text[0] = text[0].replace("COMPUTED", "[cite: %d]" % 900)

    app.connect("source-read", expand)
''',
    "docs/index.rst": """\
Home [cite: 4]
==============

.. toctree::
   :caption: Contents [cite: 5]

   page
   api
   summary

A paragraph that wraps,
and only then has it [cite: 6], beside ``[cite: 100]``. |slogan| |twice| |twice|

.. |twice| replace:: Used twice [cite: 7]

.. A comment [cite: 101]

::

   [cite: 102]

+------+-------------+
| Grid | x [cite: 8] |
+------+-------------+

.. csv-table::

   one, two
   three, four [cite: 9]

.. csv-table::
   :file: table.csv

.. image:: https://example.org/a.png
   :alt: A chart [cite: 10]

.. include:: ../parts/shared.txt

.. include:: ../parts/sections.rst
   :start-after: .. wanted

.. include:: ../parts/sample.txt
   :literal:

.. raw:: html
   :file: ../parts/raw.html

Made by an extension: COMPUTED.
""",
    "docs/table.csv": "a,b\nc,In a file [cite: 11]\n",
    "parts/shared.txt": "\ufeffFirst.\r\n\r\nShared [cite: 12].\r\n",
    "parts/sections.rst": """\
Left out [cite: 103].

.. wanted

Taken [cite: 13].

.. llm-residue: ignore[citation-token]

Accepted [cite: 104].
""",
    "parts/sample.txt": "Only shown as code [cite: 105]\n",
    "parts/raw.html": "<p>Raw\n<b>text</b> [cite: 14]</p>\n<pre>[cite: 106]</pre>\n",
    "parts/part.md": "Intro.\n\nMangled :contentReference[oaicite:1]{index=1} and [cite: 15].\n"
    '\n:::writing{variant="document"}\nInside.\n:::\n\n```python\nCopyimport json\n```\n',
    "docs/page.md": """\
---
myst:
  substitutions:
    local: "Small [cite: 16]"
    unused: "[cite: 107]"
---
# Page

{{ motto }} and {{ local }}, `[cite: 108]`. <!-- [cite: 109] -->

Mangled :contentReference[oaicite:0]{index=0} here.

Quotes turn curly :chatgpt-content-reference{index="0"}

:::writing{variant="document"}
Inside.
:::

````{note}
In a note [cite: 17].

```python
"[cite: 110]"
```
````

| A | B |
|---|---|
| a | b [cite: 18] |

```{eval-rst}
.. include:: ../parts/shared.txt
```

```{include} ../parts/part.md
```
""",
    "docs/api.rst": """\
API
===

.. autofunction:: demo.shown

.. autoclass:: demo._core.Child
   :members:
""",
    "docs/summary.rst": "Summary\n=======\n\n.. autosummary::\n\n   demo.shown\n   demo.listed\n",
    "src/demo/__init__.py": "from demo._core import Child, listed, shown\n",
    "src/demo/_base.py": '''\
class Base:
    def run(self):
        """Inherited [cite: 19]."""
''',
    "src/demo/_core.py": '''\
from demo._base import Base


def hidden():
    """Never published [cite: 111].

    Would you like me to add more?
    """


def shown(count):
    """

    Count "things" -- it's [cite: 20].

    Would you *like*
    me to add more?

    .. llm-residue: ignore[citation-token]

    Accepted [cite: 112].

    Args:
        count (int): How many,
            at most [cite: 21].

    Returns:
        The count [cite: 24].

    Example:
        >>> shown("[cite: 113]")
    """
    return "[cite: 114]"


def listed():
    """Only in a summary [cite: 22]."""


class Child(Base):
    """A child."""

    #: An attribute [cite: 23].
    size = 1

    def run(self):
        pass
''',
}


def test_each_source_is_reported_at_its_own_line_however_the_build_runs(project):
    project(SITE)
    expected = [
        *planted(SITE),
        place("docs/page.md", ":contentReference"),
        place("docs/page.md", ":::writing"),
        place("parts/part.md", ":contentReference"),
        place("parts/part.md", ":::writing"),
        place("parts/part.md", "Copyimport"),
        place("docs/page.md", ":chatgpt-content"),
        place("src/demo/_core.py", "Would you", copy=1),
        "docs/index.rst",
    ]
    fresh = sphinx("-W")
    assert (fresh.code, fresh.places) == (1, sorted(expected))
    assert '"[cite: 900]"' in fresh.log and "[llm_residue.chat-phrase]" in fresh.log

    again = sphinx("-W")
    assert "0 added, 0 changed" in again.log
    assert (again.code, again.findings) == (1, fresh.findings)

    # Sphinx 8 reads in parallel only from six documents on.
    project({f"docs/more{number}.rst": ":orphan:\n\nFine.\n" for number in range(6)})
    parallel = sphinx("-W", "-j2", output="parallel")
    assert (parallel.code, parallel.findings) == (1, fresh.findings)

    expected.remove(place("src/demo/_core.py", "[cite: 22]"))
    core = Path("src/demo/_core.py")
    core.write_text(core.read_text().replace(" [cite: 22]", ""))
    assert sphinx("-W").places == sorted(expected)


def test_copies_of_one_token_keep_their_own_places(project):
    project(
        {
            "docs/conf.py": 'extensions = ["llm_residue_sphinx"]\n',
            "docs/index.rst": ".. include:: ../twice.rst\n\n" * 2
            + ".. include:: ../part.rst\n   :start-line: 2\n",
            "twice.rst": "Prose [cite: 1] and ``[cite: 1]``.\n",
            "part.rst": "Same [cite: 2].\n\nFrom here on\n\nSame [cite: 2].\n",
        }
    )
    assert sphinx().places == ["part.rst:5:6", "twice.rst:1:7"]


def test_a_translation_is_reported_in_its_catalog(project):
    files = {
        "docs/conf.py": 'extensions = ["llm_residue_sphinx"]\nlanguage = "de"\n',
        "docs/index.rst": "Hello.\n",
        "docs/locales/de/LC_MESSAGES/index.po": 'msgid "Hello."\nmsgstr "Hallo [cite: 1]."\n',
    }
    project(files)
    assert sphinx().places == planted(files)


def test_stripping_reaches_alt_texts_and_descriptions(project):
    link = "https://example.org/?utm_source=chatgpt.com"
    project(
        {
            "docs/conf.py": 'extensions = ["llm_residue_sphinx"]\nhtml_copy_source = False\n',
            "docs/index.rst": f".. meta::\n   :description: See {link}\n\n"
            f".. image:: https://example.org/a.png\n   :alt: From {link}\n",
        }
    )
    assert sphinx("-W", "-D", "llm_residue.strip_tracking=1").code == 0
    assert files_holding("out", "utm_source") == []


def test_a_clean_site_is_byte_identical(project):
    residue = re.compile(r"\[cite: \d+\]|:(content|chatgpt)\S+|writing\{.*|Would.*|Copy|COMPUTED\.")
    clean = {name: residue.sub(lambda m: "x" * len(m[0]), text) for name, text in SITE.items()}
    clean = {name: re.sub(r"\.\. llm-residue.*", "", text) for name, text in clean.items()}
    conf = clean["docs/conf.py"]
    project(clean | {"docs/conf.py": conf.replace('"llm_residue_sphinx",', "")})
    assert sphinx(output="without").code == 0
    options = 'llm_residue = {"mode": "enforce", "strip_tracking": True, "disclose": True}\n'
    project({"docs/conf.py": conf + options})
    build = sphinx(output="with")
    assert (build.code, build.findings) == (0, [])
    ours, theirs = output_files("with"), output_files("without")
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []


@pytest.mark.parametrize("extension", ["myst_nb", "nbsphinx"])
def test_notebooks_are_reported_by_cell(project, extension):
    cells = "# Book", ("x = '[cite: 100]'", "Output [cite: 101]"), "First.\n\nIn a cell [cite: 1]."
    files = {
        "docs/conf.py": f"""\
extensions = ["llm_residue_sphinx", "{extension}"]
nb_execution_mode = "off"
nbsphinx_execute = "never"
""",
        "docs/index.rst": "Home\n====\n\n.. toctree::\n   :glob:\n\n   *\n",
        "docs/book.ipynb": notebook(*cells),
    }
    if extension == "myst_nb":
        files["part.md"] = "Included by a cell [cite: 3].\n"
        files["docs/book.ipynb"] = notebook(*cells, "```{include} ../part.md\n```")
        files["docs/text.md"] = (
            "---\nfile_format: mystnb\nkernelspec: {name: python3}\n---\n# Text\n\n"
            "```{code-cell}\n'[cite: 102]'\n```\n\nAfter a cell [cite: 2].\n"
        )
    project(files)
    build = sphinx("-W")
    assert (build.code, build.places) == (
        1,
        sorted(["docs/book.ipynb:cell_3:3:11", *planted(files)]),
    )
