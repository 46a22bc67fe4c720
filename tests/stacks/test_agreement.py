"""`check` and each build give the same findings on one tree, and share a baseline."""

from pathlib import Path

import pytest
from builds import mkdocs, notebook, planted, run, sphinx

GUIDE = """\
---
title: Guide [cite: 1]
---

# Guide

Certainly! Here's a guide to the scheduler:

Jobs run hourly [cite: 2], as [the notes](https://example.org/?utm_source=chatgpt.com) say.
Write to [Your Name] about `[cite: 100]`.

- An item [cite: 3]
- Accepted [cite: 101] <!-- llm-residue: ignore[citation-token] -->

| Job | Time |
|---|---|
| Sync [cite: 4] | **Noon** :contentReference[oaicite:0]{index=0} |

> Quoted [cite: 5].

```python
x = "[cite: 102]"
```

<!-- Hidden [cite: 103]. -->

<!-- llm-residue: ignore[placeholder] -->
Nothing to hide.

Let me know if you'd like me to expand on any of these steps!
"""
PYTHON = '''\
def add(a):
    """Add one [cite: 6], as in ``[cite: 104]``.

    Would you like me to add type hints as well?
    """
'''
JUPYTEXT = '''\
---
jupyter:
  kernelspec:
    display_name: Python
    language: python
    name: python3
---

# Paired

```python
"""Sum [cite: 11] up."""
x = 1  # So [cite: 12] far
```

```python
%%markdown
Shown [cite: 13] here.
```

```yaml
x: 1  # So [cite: 109] far
```
'''
TREE = {
    "docs/index.md": "\ufeff# Home\r\n\r\nSaved on Windows [cite: 7].\r\n",
    "docs/guide.md": GUIDE,
    "docs/old.md": "# Old\n\nIgnored [cite: 105].\n",
    "docs/draft.md": "# Draft\n\nExcluded [cite: 106].\n",
    "docs/book.ipynb": notebook(
        "# Book\n\nCell [cite: 8].", ("x = 1  # So [cite: 9]", "[cite: 107]")
    ),
    "docs/extra/plain.html": "<p>Copied [cite: 10], <code>[cite: 108]</code>.</p>\n",
    "adder.py": PYTHON,
    ".llm-residue.toml": 'exclude = ["docs/draft.md"]\n'
    'per_file_ignores = { "old.md" = ["citation-token"] }\n',
}
HOSTS = {
    mkdocs: {
        "mkdocs.yml": "site_name: A\nplugins: [mkdocstrings, mkdocs-jupyter, llm-residue]\n",
        "docs/api.md": "::: adder.add\n",
        "docs/paired.md": JUPYTEXT,
    },
    sphinx: {
        "docs/conf.py": """\
import sys
sys.path.insert(0, "..")
extensions = ["myst_nb", "sphinx.ext.autodoc", "llm_residue_sphinx"]
nb_execution_mode = "off"
html_extra_path = ["extra"]
""",
        "docs/api.rst": ".. autofunction:: adder.add\n",
    },
}


@pytest.mark.parametrize("build", HOSTS)
def test_check_and_the_build_agree(project, build):
    project(TREE | HOSTS[build])
    checked = run("llm_residue", "check").findings
    assert set(planted(TREE)) < {place for place, _ in checked}
    assert len({rule for _, rule in checked}) >= 5
    assert run("llm_residue", "check", "--write-baseline").code == 0
    accepted = build()
    assert (accepted.findings, "stale" in accepted.log) == ([], False)
    Path(".llm-residue-baseline.json").unlink()
    assert build().findings == checked
