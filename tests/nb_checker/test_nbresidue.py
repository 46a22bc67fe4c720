import json
import subprocess
import sys
from pathlib import Path

import pytest
from llm_residue_jupyter.command import main


def places(capsys, *arguments):
    code = main(["--format", "json", *arguments])
    findings = json.loads(capsys.readouterr().out)["findings"]
    return code, [(f["path"], f["cell"], f["line"], f["column"]) for f in findings]


def test_folders_give_only_notebooks(project, notebook, capsys):
    text = notebook(
        ("raw", "[cite: 1]"), ("code", "x = '[cite: 2]'"), ("markdown", "A\nB [cite: 3]")
    )
    project({"a.ipynb": text, "b.md": "B [cite: 3]", ".ipynb_checkpoints/a.ipynb": text})
    assert places(capsys) == (1, [("a.ipynb", 3, 2, 3)])


@pytest.mark.parametrize(
    ("language", "leader"),
    [("R", "#"), ("julia", "#"), ("scala", "//"), ("c++", "//"), ("C#", "//"), ("sql", "--")],
)
def test_comments_of_any_kernel(project, notebook, capsys, language, leader):
    code = f'f("[cite: 1]")\n{leader:<2} Fast. [cite: 2]'
    project({"a.ipynb": notebook(("code", code), language=language)})
    assert places(capsys) == (1, [("a.ipynb", 1, 2, 10)])


def test_markdown_of_an_unknown_kernel(project, notebook, capsys):
    project({"a.ipynb": notebook(("code", "?"), ("markdown", "A [cite: 3]"), language="unheard")})
    assert places(capsys) == (1, [("a.ipynb", 2, 1, 3)])


def test_fix_keeps_colabs_layout(project):
    cell = {
        "cell_type": "markdown",
        "source": ["Café. [cite: 3]\n", "More."],
        "metadata": {"id": "x"},
    }
    top = {"nbformat": 4, "nbformat_minor": 0, "metadata": {"colab": {}}, "cells": [cell]}
    text = json.dumps(top, indent=2)
    project({"a.ipynb": text})
    assert main(["--fix"]) == 0
    assert Path("a.ipynb").read_text() == text.replace(" [cite: 3]", "")


def test_format_3(project, capsys):
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Title [cite: 1]"]},
        {"cell_type": "code", "language": "python", "input": ["x = 1\n", "# Fast. [cite: 2]"]},
    ]
    text = json.dumps({"nbformat": 3, "metadata": {}, "worksheets": [{"cells": cells}]})
    project({"a.ipynb": text})
    assert places(capsys) == (1, [("a.ipynb", 1, 1, 7), ("a.ipynb", 2, 2, 9)])
    assert main(["--fix"]) == 0
    assert Path("a.ipynb").read_text() == text.replace(" [cite: 1]", "").replace(" [cite: 2]", "")


def test_a_broken_notebook_is_named_and_the_others_are_checked(project, notebook, run_module):
    project({"a.ipynb": "{", "b.ipynb": notebook(("markdown", "A [cite: 3]"))})
    result = run_module("llm_residue_jupyter")
    assert result.returncode == 2
    assert "a.ipynb: is not valid JSON" in result.stderr
    assert "b.ipynb:cell_1:1:3: citation-token" in result.stdout


def test_only_the_preprocessor_imports_jupyter():
    script = (
        "import sys; from llm_residue_jupyter import command, nbqa, save_hook;"
        "print({'nbconvert', 'nbformat', 'jupyter_server', 'traitlets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
