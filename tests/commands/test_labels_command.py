"""`llm-residue labels`."""

import json

from llm_residue.commands.cli import main


def test_the_command(project, capsys):
    section = "# BEGIN AI SECTION model=b\nx = 1\n# END AI SECTION\n"
    project(
        {
            "a.md": "<!-- @ai-generated model=a -->\n",
            "b.py": f"# @partially-generated date=2025-01-31\n{section}",
            "broken.ipynb": "{",
            "plain.py": "x = 1\n",
        }
    )
    assert main(["labels"]) == 2
    output = capsys.readouterr()
    assert output.err.startswith("error: broken.ipynb: is not valid JSON")
    assert output.out.splitlines() == [
        "File  Model  Labelled lines  Share of file",
        "a.md  a                   1           100%",
        "b.py  b                   3            75%",
        "",
        "Model  Labelled lines  Share of these",
        "b                   3             75%",
        "a                   1             25%",
        "",
        "Files with labels: 2 of 3.",
    ]
    assert main(["labels", "b.py", "--format", "json"]) == 0
    dated = {"date": "2025-01-31"}
    lines = {"cell": None, "start_line": 2, "end_cell": None, "end_line": 4}
    sections = [lines | {"properties": dated | {"model": "b"}}]
    assert json.loads(capsys.readouterr().out) == {
        "files": [{"path": "b.py", "whole_file": False, "properties": dated, "sections": sections}]
    }
