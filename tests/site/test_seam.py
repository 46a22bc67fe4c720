"""The front ends lean on little of the engine, and say so when a host changes under them."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from builds import files_holding, mkdocs, notebook, sphinx

ROOT = Path(__file__).parents[2]
PYTHON = 'def add():\n    """Add."""\n    # @ai-generated prompt="secretword"\n    return 1\n'


def test_the_front_ends_import_at_most_eight_engine_modules():
    modules = set()
    for folder in ("mkdocs_plugin", "sphinx_ext", "nb_checker"):
        for file in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                if isinstance(node, ast.Import):
                    modules |= {alias.name for alias in node.names}
                elif isinstance(node, ast.ImportFrom):
                    for alias in node.names:
                        name = f"{node.module}.{alias.name}"
                        path = ROOT / name.replace(".", "/")
                        is_module = path.stem in (entry.stem for entry in path.parent.glob("*"))
                        modules.add(name if is_module else node.module)
    engine = {name for name in modules if name.partition(".")[0] == "llm_residue"}
    assert 0 < len(engine) <= 8, sorted(engine)


def test_viewcode_keeps_its_sources_elsewhere(project):
    conf = """\
import sys
sys.path.insert(0, "..")
extensions = ["llm_residue_sphinx", "sphinx.ext.autodoc", "sphinx.ext.viewcode"]
llm_residue = {"disclose": True}

def rename(app, env):
    env.sources = vars(env).pop("_viewcode_modules")

def setup(app):
    app.connect("env-updated", rename, 0)
"""
    project({"docs/conf.py": conf, "docs/index.rst": ".. autofunction:: adder.add\n"})
    project({"adder.py": PYTHON})
    code, log = sphinx()
    assert (code, "Sphinx has no _viewcode_modules" in log) == (2, True)
    assert files_holding("out", "secretword") == []


def test_mkdocstrings_lists_source_in_other_markup(project):
    hook = "from mkdocs.plugins import event_priority\n\n@event_priority(200)\n"
    hook += 'def on_page_content(html, **_):\n    return html.replace("details", "aside")\n'
    config = (
        "site_name: A\nhooks: [hook.py]\nplugins: [mkdocstrings, llm-residue: {disclose: true}]"
    )
    project({"mkdocs.yml": config, "hook.py": hook, "adder.py": PYTHON})
    project({"docs/index.md": "::: adder.add\n"})
    code, log = mkdocs()
    assert (code, "adder.py: has a prompt that index.md would show" in log) == (1, True)
    assert files_holding("site", "secretword") == []


@pytest.mark.parametrize(
    ("plugin", "module", "name"),
    [
        ("mkdocs-jupyter", "mkdocs_jupyter.plugin", "NotebookFile"),
        ("blog", "material.plugins.blog.structure", "Category"),
    ],
)
def test_a_plugin_renames_its_class(project, plugin, module, name):
    hook = f"import {module}\n\ndef on_page_markdown(markdown, **_):\n"
    hook += f"    vars({module}).pop('{name}', None)\n"
    config = "site_name: A\ntheme: {name: material, font: false}\nhooks: [hook.py]\n"
    project({"mkdocs.yml": f"{config}plugins: [{plugin}, llm-residue]", "hook.py": hook})
    project({"docs/index.md": "Text.\n", "docs/book.ipynb": notebook("Text.")})
    code, log = mkdocs()
    assert (code, f"has no {name}" in log) == (1, True)


def test_docutils_renames_a_method_that_we_override():
    code = (
        "from docutils.parsers.rst import states; del states.RSTState.inline_text;"
        "import llm_residue.formats.rst_parser"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError: this docutils has no parser method inline_text" in done.stderr
