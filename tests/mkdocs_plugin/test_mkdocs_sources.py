"""Whatever MkDocs publishes is checked, once, where it was written."""

import re

import pytest
from builds import mkdocs, notebook, output_files, place, planted, run

CONFIG = """\
INHERIT: parts/base.yml
site_name: Demo
extra: {slogan: "Fast [cite: 23]"}
site_description: "Tools [cite: 1]"
theme: {name: material, font: false}
nav:
  - index.md
  - "Guide [cite: 2]": guide.md
  - api.md
  - macros.md
  - book.ipynb
  - script.py
  - made.md
  - blog/index.md
  - Forum: https://example.org/forum?utm_source=chatgpt.com
markdown_extensions:
  - admonition
  - attr_list
  - footnotes
  - md_in_html
  - smarty
  - toc: {permalink: true}
  - abbr
  - pymdownx.snippets: {auto_append: [parts/terms.md]}
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
plugins:
  - llm-residue
  - search
  - meta
  - blog
  - include-markdown
  - macros
  - gen-files: {scripts: [generate.py]}
  - mkdocstrings: {handlers: {python: {paths: [src]}}}
  - mkdocs-jupyter: {include: ["*.ipynb", "*.py"]}
"""
SITE = {
    "mkdocs.yml": CONFIG,
    "docs/index.md": """\
---
title: "Home [cite: 3]"
description: >
  All about it [cite: 4]
reviewer: "[cite: 100]"
tags: ["Tag [cite: 24]"]
---

# Home `[cite: 101]`

Plain [cite: 5] and `[cite: 102]`. <!-- [cite: 103] -->

!!! note
    ~~~
    one

    [cite: 104]
    ~~~

    In a note [cite: 6].

=== "Tab"

    In a tab [cite: 7].

- Item

      Six spaces are prose here [cite: 8].

<div>
Backticks do nothing in raw HTML: `[cite: 9]`
</div>

Mangled [cite: 10][cite: 11] and [span_1](start_span)more.

--8<-- "parts/outer.md"

--8<-- "parts/sections.md:wanted"

```
--8<-- "parts/sample.txt"
```
""",
    "parts/outer.md": 'Outer [cite: 12].\n\n--8<-- "parts/inner.txt"\n',
    "parts/inner.txt": "\ufeffFirst.\r\n\r\nInner [cite: 13].\r\n",
    "parts/sections.md": """\
Left out [cite: 105].

<!-- --8<-- [start:wanted] -->
Taken [cite: 14].

<!-- llm-residue: ignore[citation-token] -->
Accepted [cite: 106].
<!-- --8<-- [end:wanted] -->
""",
    "parts/base.yml": 'copyright: "Ours [cite: 25]"\n',
    "parts/terms.md": "*[API]: On every page [cite: 26]\n",
    "docs/script.py": """\
# %% [markdown]
'''
In a string [cite: 27], beside `[cite: 114]`.
'''

# %% [markdown]
# <!-- llm-residue: ignore[citation-token] -->
# Accepted [cite: 115].

# %%
x = "[cite: 116]"  # [cite: 28]
""",
    "parts/sample.txt": "Only shown as code [cite: 107]\n",
    "parts/shared.md": "Intro.\n\nShared [cite: 15].\n",
    "docs/guide.md": """\
# Guide

{% include-markdown "../parts/shared.md" %}

--8<-- "parts/outer.md"

!!! note

    {% include-markdown "../parts/shared.md" %}
""",
    "main.py": """\
def define_env(env):
    env.variables.update({"token": "[cite: %d]" % 900, "hidden": "[cite: %d]" % 901})
    env.variables["name"] = "Ann"
""",
    "docs/macros.md": """\
# Macros

Hello {{ name }} [cite: 16]. {{ slogan }}

Computed {{ token }}.

<!-- llm-residue: ignore[citation-token] -->
Accepted {{ hidden }}.

Example: `[cite: 900]`
""",
    "generate.py": """\
import mkdocs_gen_files

with mkdocs_gen_files.open("made.md", "w") as page:
    page.write("# Made\\n\\nGenerated [cite: 902].\\n")
""",
    "docs/blog/index.md": "# Blog\n",
    "docs/blog/posts/one.md": "---\ndate: 2024-01-01\ncategories: ['News [cite: 29]']\n---\n"
    "\n# One\n\nIn a post [cite: 17].\n",
    "docs/blog/posts/.meta.yml": 'description: "Inherited [cite: 30]"\n',
    "docs/api.md": "# API\n\n::: demo\n\n::: demo.shown\n",
    "src/demo/__init__.py": '''\
"""The package [cite: 18]."""

from demo._core import shown
''',
    "src/demo/_core.py": '''\
def hidden():
    """Never published [cite: 108].

    Would you like me to add more?
    """


def shown(count):
    """

    Count things [cite: 19][cite: 20].

    Would you like me to add more?

    <!-- llm-residue: ignore[citation-token] -->
    Accepted [cite: 109].

    Args:
        count (int): How many,
            at most [cite: 21].

    Examples:
        >>> shown("[cite: 110]")
    """
    return "[cite: 111]"
''',
    "docs/book.ipynb": notebook(
        "# Book", ("x = '[cite: 112]'", "Output [cite: 113]"), "First.\n\nIn a cell [cite: 22]."
    ),
}


@pytest.mark.parametrize("host", ["mkdocs", "properdocs"])
def test_each_source_is_reported_at_its_own_line(project, host):
    project(SITE)
    build = run(host, "build", "--strict", "-f", "mkdocs.yml")
    assert build.code == 1
    assert build.places == sorted(
        [
            *planted(SITE),
            place("mkdocs.yml", "utm_source"),
            place("docs/index.md", "[span_1]"),
            place("src/demo/_core.py", "Would you", copy=1),
            "docs/book.ipynb:cell_3:3:11",
            "docs/macros.md",
            "docs/made.md",
        ]
    )
    assert 'docs/macros.md: citation-token "[cite: 900]"' in build.log
    assert 'docs/made.md: citation-token "[cite: 902]"' in build.log


def test_a_clean_site_is_byte_identical(project):
    residue = re.compile(r"\[cite: [^]]*\]|\[span_1\]\(\w+\)|\?utm_source=[\w.]+|Would you")
    clean = {name: residue.sub("fine", text) for name, text in SITE.items()}
    clean = {name: re.sub("<!-- llm-residue.*", "", text) for name, text in clean.items()}
    clean["main.py"] = re.sub(r" % \d+", "", clean["main.py"])
    clean["docs/script.py"] = ""  # jupytext gives its cells random ids
    config = clean["mkdocs.yml"]
    project(clean | {"mkdocs.yml": config.replace("  - llm-residue\n", "")})
    assert mkdocs("-d", "without").code == 0
    options = "llm-residue: {mode: enforce, strip_tracking: true, disclose: true}"
    project({"mkdocs.yml": config.replace("llm-residue", options)})
    build = mkdocs("-d", "with")
    assert (build.code, build.findings) == (0, [])
    assert output_files("with") == output_files("without")


def test_copies_of_one_token_keep_their_own_places(project):
    project(
        {
            "mkdocs.yml": "site_name: Demo\nplugins: [llm-residue]\n"
            "markdown_extensions: [pymdownx.snippets]\n",
            "docs/index.md": '--8<-- "twice.md"\n\n--8<-- "twice.md"\n\n--8<-- "part.md:3:5"\n',
            "twice.md": "Prose [cite: 1] and `[cite: 1]`.\n",
            "part.md": "Same [cite: 2].\n\nFrom here on\n\nSame [cite: 2].\n",
        }
    )
    assert mkdocs().places == ["part.md:5:6", "twice.md:1:7"]


def test_a_nav_that_a_plugin_makes_is_checked(project):
    files = {
        "mkdocs.yml": "site_name: Demo\nplugins: [llm-residue]\nhooks: [hook.py]\n",
        "hook.py": "from mkdocs.structure.nav import Link\n\ndef on_nav(nav, **_):\n"
        '    nav.items.append(Link(open("docs/.pages").read()[7:].strip(), "https://a.org"))\n',
        "docs/.pages": "title: Forum [cite: 1]\n",
        "docs/index.md": "# Home\n",
    }
    project(files)
    assert mkdocs().places == planted(files)


def test_without_the_extension_an_admonition_body_is_code(project):
    page = (
        "!!! note\n\n    Shown as code [cite: 100].\n\n```python foo bar\nProse [cite: 1]\n\n```\n"
    )
    files = {"mkdocs.yml": "site_name: Demo\nplugins: [llm-residue]\n", "docs/index.md": page}
    project(files)
    assert mkdocs().places == planted(files)


def test_residue_that_aborts_mkdocstrings_is_named(project):
    project(
        {
            "mkdocs.yml": "site_name: Demo\nplugins: [llm-residue, mkdocstrings]\n",
            "docs/index.md": '# Home\n\n:::writing{variant="document" id="1"}\nText.\n:::\n',
        }
    )
    build = mkdocs()
    assert (build.code, build.findings) == (1, [("docs/index.md:3:1", "citation-token")])
