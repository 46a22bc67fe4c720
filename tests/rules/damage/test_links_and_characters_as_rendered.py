"""The real hosts show the damage and report it, and show none after the fixes."""

import re
from html import unescape
from pathlib import Path

from builds import mkdocs, notebook, place, run, sphinx

from llm_residue.commands.cli import main

MARKDOWN = """\
# Tides

Tides lag the moon[2][5]. They peak twice a day.

![Chart](/Users/kim/tides/docs/chart.png)

\u200b## Setup

Run `tide\u200bs --all`.
"""
RST = """\
Tides
=====

Tides lag the moon[2][5]. They peak twice a day.

See `the chart <file:///Users/kim/tides/docs/chart.png>`_.

Run ``tide\u200bs --all``.
"""
MODULE = '''\
def read():
    """Read the gauge.

    Gauges drift in frost[3][4]. Run ``gau\u200bge`` first.
    """
'''
IN_DOCSTRING = [("[3]", "dead-citation"), ("\u200b", "invisible-character")]
SIGNS = {"dead-citation": "moon[2][5]", "local-link": "/Users/kim", "invisible-character": "\u200b"}


def damage_in(path):
    html = unescape(Path(path).read_text("utf-8"))
    assert "They peak twice a day." in html
    return {rule for rule, sign in SIGNS.items() if sign in html}


def mend(path):
    assert main(["check", "--fix", "--unsafe-fixes", "--strict", path]) == 0


def rules_for(build, name):
    return {rule for where, rule in build.findings if name in where}


def test_mkdocs(project):
    config = "site_name: Tides\nplugins: [llm-residue, mkdocstrings]"
    pages = {
        "docs/damaged.md": MARKDOWN,
        "docs/fixed.md": MARKDOWN,
        "docs/api.md": "::: gauge.read",
    }
    project({"mkdocs.yml": config, "gauge.py": MODULE, "docs/chart.png": "", **pages})
    mend("docs/fixed.md")
    build = mkdocs()
    assert damage_in("site/damaged/index.html") == rules_for(build, "damaged") == set(SIGNS)
    assert damage_in("site/fixed/index.html") == rules_for(build, "fixed") == set()
    assert "## Setup" in Path("site/damaged/index.html").read_text("utf-8")
    assert re.search('<h2 id="setup"', Path("site/fixed/index.html").read_text("utf-8"))
    assert 'src="../chart.png"' in Path("site/fixed/index.html").read_text("utf-8")
    assert {(place("gauge.py", text), rule) for text, rule in IN_DOCSTRING} <= set(build.findings)


def test_sphinx(project):
    config = """\
import sys
sys.path.insert(0, "..")
extensions = ["llm_residue_sphinx", "sphinx.ext.autodoc"]
"""
    index = "API\n===\n\n.. toctree::\n\n   damaged\n   fixed\n\n.. autofunction:: gauge.read\n"
    pages = {"docs/damaged.rst": RST, "docs/fixed.rst": RST, "docs/index.rst": index}
    project({"docs/conf.py": config, "gauge.py": MODULE, "docs/chart.png": "", **pages})
    mend("docs/fixed.rst")
    build = sphinx()
    assert damage_in("out/damaged.html") == rules_for(build, "damaged") == set(SIGNS)
    assert damage_in("out/fixed.html") == rules_for(build, "fixed") == set()
    in_module = [
        (where.rpartition("/")[2], rule) for where, rule in build.findings if ".py" in where
    ]
    assert sorted(in_module) == sorted((place("gauge.py", s), rule) for s, rule in IN_DOCSTRING)


def test_nbconvert(project):
    book = notebook(MARKDOWN)
    project({"damaged.ipynb": book, "fixed.ipynb": book, "docs/chart.png": ""})
    mend("fixed.ipynb")
    flag = "--Exporter.preprocessors=llm_residue_jupyter.preprocessor.ResiduePreprocessor"
    build = run("nbconvert", "--to=html", "--template=basic", flag, "damaged.ipynb", "fixed.ipynb")
    assert damage_in("damaged.html") == rules_for(build, "damaged") == set(SIGNS)
    assert damage_in("fixed.html") == rules_for(build, "fixed") == set()
