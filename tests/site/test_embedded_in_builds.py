"""`check` and a build give one finding for embedded text, and one baseline entry serves both."""

import json
from pathlib import Path

import pytest
from builds import mkdocs, sphinx

from llm_residue import check_paths
from llm_residue.commands.cli import main

MODULE = '''\
def fit():
    """Fit the model. [cite: 1]

    It runs. I hope this
    helps!
    """


def kept():
    """Accepted. [cite: 100]

    More.
    """  # llm-residue: ignore[citation-token]
'''
SCRIPT = '''\
# %% [markdown]
# # Tides
#
# They turn. I hope this
# helps!
#
# <!-- llm-residue: ignore[citation-token] -->
# Accepted. [cite: 100]

# %% [markdown]
"""
They ebb. [cite: 2]
"""

# %% tags=["llm-residue-ignore"]
x = 1  # accepted [cite: 100]
'''
MKDOCS = {
    "mkdocs.yml": "site_name: A\nplugins: [mkdocstrings, mkdocs-jupyter, llm-residue]",
    "tides.py": MODULE,
    "docs/index.md": '---\ntitle: "Tides [cite: 3]"\n---\n\n::: tides\n',
    "docs/script.py": SCRIPT,
}
SPHINX = {
    "docs/conf.py": 'import sys\nsys.path.insert(0, "..")\nlanguage = "fr"\n'
    'extensions = ["llm_residue_sphinx", "sphinx.ext.autodoc", "myst_nb"]\n'
    'nb_execution_mode = "off"\n',
    "tides.py": MODULE,
    "docs/index.rst": "Tides\n=====\n\nThey turn.\n\n.. automodule:: tides\n   :members:\n\n"
    ".. toctree::\n\n   book\n",
    "docs/locales/fr/LC_MESSAGES/index.po": 'msgid "They turn."\nmsgstr ""\n'
    '"Elles tournent. [cite: "\n"2]"\n',
    "docs/book.md": "---\nfile_format: mystnb\nkernelspec: {name: python3}\n---\n# Book\n\n"
    "```{code-cell}\nx = 1  # once [cite: 3]\n```\n\n```{raw} html\n<p>A [cite: 4]</p>\n```\n",
}


@pytest.mark.parametrize(
    ("files", "build", "count"),
    [(MKDOCS, mkdocs, 5), (SPHINX, lambda **names: sphinx("-E", **names), 5)],
    ids=["mkdocs", "sphinx"],
)
def test_they_agree(project, files, build, count):
    project(files)
    found = check_paths(files).findings
    assert len(found) == count
    assert build().findings == sorted((f.location, f.rule) for f in found)

    baseline = Path(".llm-residue-baseline.json")
    build(LLM_RESIDUE_WRITE_BASELINE="1")
    assert len(json.loads(baseline.read_text())["findings"]) == count
    assert check_paths(files).findings == []

    baseline.unlink()
    main(["check", "--write-baseline", *files])
    assert build().findings == []
