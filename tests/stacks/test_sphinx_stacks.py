"""With the real extensions: one finding, in the author's file, and nothing left in any output."""

from pathlib import Path
from zipfile import ZipFile

import pytest
from builds import files_holding, notebook, place, planted, run, sphinx

TRACKED = "https://example.org/a?v=1&utm_source=chatgpt.com"
LABEL = '@ai-generated prompt="secretword"'


@pytest.mark.parametrize("notebooks", [["myst_nb"], ["nbsphinx", "myst_parser"]])
def test_no_copy_holds_a_tag_or_a_prompt(project, notebooks):
    files = {
        "docs/conf.py": f"""\
extensions = ["sphinx_llms_txt", "llm_residue_sphinx", *{notebooks}]
llm_residue = {{"disclose": True, "strip_tracking": True}}
llms_txt_code_files = ["+:../*.py"]
html_extra_path = ["extra", "../single.html"]
templates_path = ["_templates"]
nb_execution_mode = "off"
nbsphinx_execute = "never"
""",
        "docs/index.rst": f".. {LABEL}\n\nHome\n====\n\n`Link <{TRACKED}>`_\n\n"
        ".. toctree::\n\n   guide\n   book\n\n.. include:: ../part.rst\n",
        "part.rst": f".. {LABEL}\n\nIncluded {TRACKED}\n",
        "adder.py": f"# {LABEL}\nx = 1\n",
        "docs/guide.md": f"<!-- {LABEL} -->\n\n# Guide\n\n[Link]({TRACKED})\n",
        "docs/book.ipynb": notebook(f"<!-- {LABEL} -->\n\n# Book\n\n[Link]({TRACKED})"),
        "docs/extra/old/page.html": f'<!-- {LABEL} -->\n<a href="{TRACKED}">Link</a>\n',
        "single.html": f'<!-- {LABEL} -->\n<a href="{TRACKED}">Link</a>\n',
        "docs/_templates/layout.html": '{% extends "!layout.html" %}\n'
        f'{{% block footer %}}<!-- {LABEL} --><a href="{TRACKED}">Us</a>{{% endblock %}}\n',
        "out/README.md": "The user's own [link](https://example.org/?utm_source=news).\n",
    }
    project(files)
    for _ in ("fresh", "incremental"):
        assert [rule for _, rule in sphinx().findings if rule != "ai-label"] == []
        assert files_holding("out", "chatgpt") + files_holding("out", "secretword") == []
    cleaned = set(files_holding("out", "https://example.org/a?v=1"))
    assert {"llms-full.txt", "old/page.html", "single.html", "_sources/guide.md.txt"} <= cleaned
    assert "llms-full.txt" in files_holding("out", "x = 1")
    assert all(Path(name).read_text() == text for name, text in files.items())


def test_an_output_folder_that_holds_the_sources(project):
    page = f'<!-- {LABEL} -->\n<a href="{TRACKED}">Link</a>\n'
    files = {
        "docs/conf.py": 'extensions = ["llm_residue_sphinx"]\n'
        'llm_residue = {"disclose": True, "strip_tracking": True}\n',
        "docs/index.rst": f".. {LABEL}\n\nHome\n====\n\n`Link <{TRACKED}>`_\n",
        "own.html": page,
    }
    project(files)
    assert sphinx("-W", output=".").code == 0
    assert files_holding(".", "secretword") == sorted(set(files) - {"docs/conf.py"})
    assert all(Path(name).read_text() == text for name, text in files.items())


def test_templates_and_copied_pages_are_checked_and_a_twin_excuses_nothing(project):
    part = """\
.. llm-residue: ignore[citation-token]

The same line [cite: 100].

.. shown

The same line [cite: 100].
"""
    files = {
        "docs/conf.py": """\
extensions = ["llm_residue_sphinx"]
templates_path = ["_templates"]
html_extra_path = ["extra"]
html_static_path = ["_static"]
html_theme, html_theme_path = "own", ["_themes"]
exclude_patterns = ["draft.html"]
""",
        "docs/_templates/note.html": "<p>{{ project }} [cite: 1].</p>\n",
        "docs/_themes/own/theme.toml": '[theme]\ninherit = "basic"\n',
        "docs/_themes/own/note.html": "<p>Theme [cite: 2].</p>\n",
        "docs/extra/old/page.html": "<p>Copied [cite: 3].</p>\n",
        "docs/extra/draft.html": "<p>Not copied [cite: 101].</p>\n",
        "docs/_static/demo.html": "<p>Copied too [cite: 4].</p>\n",
        "docs/index.rst": ".. include:: ../part.rst\n   :start-after: .. shown\n\n"
        ".. include:: ../accepted.rst\n   :end-before: .. shown\n",
        "part.rst": part,
        "accepted.rst": part,
    }
    project(files)
    assert sphinx().places == sorted([*planted(files), place("part.rst", "[cite", copy=1)])


def test_gallery(project):
    example = f'''\
"""
Adding [cite: 2]
================

Sums [cite: 3], as `here <{TRACKED}>`_.
"""
# @partially-generated

# %%
# Text [cite: 4], and ``[cite: 100]`` as code. See {TRACKED}
#
# .. llm-residue: ignore[citation-token]
#
# Accepted [cite: 101].
#
# .. BEGIN AI SECTION model="m1"
#    prompt="secretword"
#
# Text.
#
# .. END AI SECTION

# BEGIN AI SECTION prompt="secretword"
x = "[cite: 102]"  # A comment [cite: 5].
# END AI SECTION
'''
    files = {
        "docs/conf.py": """\
extensions = ["sphinx_gallery.gen_gallery", "llm_residue_sphinx"]
sphinx_gallery_conf = {
    "examples_dirs": "../examples", "gallery_dirs": "auto",
    "image_scrapers": (), "reset_modules": (),
}
llm_residue = {"disclose": True, "strip_tracking": True}
""",
        "docs/index.rst": ".. toctree::\n\n   auto/index\n\n.. minigallery:: ../examples/add.py\n",
        "examples/README.rst": "Examples\n========\n\nAll [cite: 1].\n",
        "examples/add.py": example,
        "examples/more/GALLERY_HEADER.rst": "More\n----\n\nOthers [cite: 6].\n",
        "examples/more/less.py": '"""\nLess\n====\n\nTakes away [cite: 7].\n"""\n',
    }
    project(files)
    assert sphinx().places == sorted(planted(files))
    assert files_holding("out", "chatgpt") + files_holding("out", "secretword") == []
    archives = [ZipFile(path) for path in Path("out").rglob("*.zip")]
    zipped = b"".join(archive.read(name) for archive in archives for name in archive.namelist())
    assert b"example.org" in zipped and b"chatgpt" not in zipped and b"secretword" not in zipped
    assert all(Path(name).read_text() == text for name, text in files.items())

    assert run("llm_residue", "check", "--write-baseline", "examples").code == 0
    assert sphinx().findings == []


def test_autoapi(project):
    files = {
        "docs/conf.py": """\
extensions = ["autoapi.extension", "sphinx.ext.napoleon", "llm_residue_sphinx"]
autoapi_dirs = ["../tools"]
""",
        "docs/index.rst": "Home\n====\n\n.. toctree::\n",
        "tools/__init__.py": '"""Tools [cite: 1]."""\n\nfrom tools._core import Base, add\n\n'
        '__all__ = ["add"]\n',
        "tools/_core.py": '''\
def add(a):
    """Add [cite: 2].

    Returns:
        The sum [cite: 3].
    """


class Base:
    def run(self):
        """Run [cite: 4]."""
''',
        "tools/jobs.py": '''\
from tools._core import Base


class Job(Base):
    """A job, with ``[cite: 100]`` as code.

    .. llm-residue: ignore[citation-token]

    Accepted [cite: 101].
    """

    def run(self): ...
''',
    }
    project(files)
    assert sphinx("-b", "dummy").places == sorted(planted(files))
    assert run("llm_residue", "check", "--write-baseline").code == 0
    assert sphinx("-b", "dummy").findings == []
