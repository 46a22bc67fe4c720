import json
import re
from pathlib import Path

import pytest
from llm_residue_jupyter.command import main


@pytest.fixture
def nbqa(run_module):
    def run(*arguments):
        result = run_module("nbqa", "llm_residue_jupyter", *arguments)
        assert "Traceback" not in result.stderr
        return result.returncode, sorted(re.findall(r"^(\S+): [a-z]+-", result.stdout, re.M))

    return run


def sources(name):
    return ["".join(cell["source"]) for cell in json.loads(Path(name).read_text())["cells"]]


@pytest.fixture
def mixed(project, notebook):
    cells = [
        ("code", "%pip install x"),
        ("markdown", ""),
        ("markdown", "```\nnever closed [cite: 9]"),
        ("code", "%time f()\ndef f():\n    return '[cite: 8]'\n# Fast. [cite: 1]\nf();"),
        ("markdown", "# Title\n\nTrue. [cite: 2]"),
        ("markdown", "Shown on purpose. [cite: 3]", "llm-residue-ignore"),
        ("code", "!ls\nx = 1  # On purpose. [cite: 4]", "llm-residue-ignore"),
    ]
    project({"nb.ipynb": notebook(*cells)})
    return [cell[1] for cell in cells]


def test_markdown_cells(mixed, nbqa):
    assert nbqa("nb.ipynb", "--nbqa-md") == (1, ["nb.ipynb:cell_3:3:7"])


def test_json_gives_no_offsets_into_a_copy(mixed, run_module):
    output = run_module("nbqa", "llm_residue_jupyter", "nb.ipynb", "--format=json").stdout
    assert '"fixable": true, "edits": []' in output


def test_code_cells(mixed, nbqa):
    assert nbqa("nb.ipynb") == (1, ["nb.ipynb:cell_2:4:9"])


def test_fix_markdown_cells(mixed, nbqa):
    assert nbqa("nb.ipynb", "--nbqa-md", "--fix") == (0, [])
    assert sources("nb.ipynb") == [text.replace(" [cite: 2]", "") for text in mixed]


def test_fix_code_cells(mixed, nbqa):
    assert nbqa("nb.ipynb", "--fix") == (0, [])
    expected = [text.replace(" [cite: 1]", "").split() for text in mixed]
    assert [text.split() for text in sources("nb.ipynb")] == expected  # nbQA respaces code


def test_diff_writes_nothing(mixed, nbqa):
    assert nbqa("nb.ipynb", "--nbqa-md", "--fix", "--nbqa-diff")[0] == 1
    assert sources("nb.ipynb") == mixed


def test_what_remains_after_a_fix_is_at_its_new_line(project, notebook, nbqa):
    cells = [
        ("markdown", "A.\n\n[cite: 1]"),
        ("markdown", "B. [cite: 2]\n\n<!-- llm-residue: on -->"),
    ]
    project({"nb.ipynb": notebook(*cells)})
    assert nbqa("nb.ipynb", "--nbqa-md", "--fix", "--strict") == (1, ["nb.ipynb:cell_2:3:6"])
    assert [text.split()[0] for text in sources("nb.ipynb")] == ["A.", "B."]


def test_settings_and_baseline_apply_to_the_real_notebook(project, notebook, nbqa):
    old = ("markdown", "Old. [cite: 1]")
    settings = (
        'exclude = ["d/out.ipynb"]\nper_file_ignores = {"d/quiet.ipynb" = ["citation-token"]}'
    )
    names = ("d/out.ipynb", "d/quiet.ipynb", "d/known.ipynb")
    project({".llm-residue.toml": settings} | dict.fromkeys(names, notebook(old)))
    assert main(["--write-baseline"]) == 0
    project({"d/known.ipynb": notebook(("markdown", "New. [cite: 2]"), old)})
    assert nbqa("d", "--nbqa-md") == (1, ["d/known.ipynb:cell_1:1:6"])


def test_cells_of_the_other_kind_suppress_and_skipped_cells_are_left(project, notebook, nbqa):
    hidden = notebook(("code", "# llm-residue: ignore-file"), ("markdown", "A. [cite: 1]"))
    skipped = notebook(("markdown", "A. [cite: 1]", "skip"), ("markdown", "B. [cite: 2]"))
    project({"a.ipynb": hidden, "b.ipynb": skipped})
    assert nbqa(".", "--nbqa-md", "--nbqa-skip-celltags=skip") == (1, ["b.ipynb:cell_2:1:4"])


def test_a_flag_that_needs_the_whole_notebook_is_refused(mixed, run_module):
    result = run_module("nbqa", "llm_residue_jupyter", "nb.ipynb", "--write-baseline")
    assert result.returncode == 2
    assert "Run nbresidue" in result.stderr
