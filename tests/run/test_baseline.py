import json
from pathlib import Path

import pytest

from llm_residue import check_paths, check_text
from llm_residue.commands.cli import main
from llm_residue.run.baseline import Baseline

T = "[cite: 1]"
FILE = Path(".llm-residue-baseline.json")


def listed():
    return [entry["path"] for entry in json.loads(FILE.read_text())["findings"]]


def test_only_new_findings_fail(project, check_json):
    project({"a.md": f"One {T}\n"})
    assert check_json("--write-baseline")[0] == 0
    project({"a.md": f"# Title\n\nOne, reworded {T}\n"})
    assert check_json()[0] == 0
    project({"a.md": f"A copy {T}\n\nOne {T}\n"})
    code, report = check_json()
    assert (code, [f["line"] for f in report["findings"]]) == (1, [1])
    result = check_paths(["."])
    assert (len(result.findings), result.baselined) == (1, 1)


def test_survives_moved_cells_and_another_working_folder(project, check_json, monkeypatch):
    cells = [{"cell_type": "markdown", "source": text} for text in (f"One {T}", "Two")]
    project({"docs/a.ipynb": json.dumps({"cells": cells})})
    check_json("--write-baseline")
    project({"docs/a.ipynb": json.dumps({"cells": cells[::-1]})})
    monkeypatch.chdir("docs")
    assert check_json()[0] == 0


def test_writing_keeps_what_it_did_not_check(project, check_json):
    project({f"{name}.md": f"One {T}" for name in ("broken", "cleaned", "deleted", "other")})
    check_json("--write-baseline")
    project({"broken.md": b"\0", "cleaned.md": "One", "new.md": f"One {T}"})
    Path("deleted.md").unlink()
    assert check_json("--write-baseline", "broken.md", "cleaned.md", "new.md")[0] == 2
    assert listed() == ["broken.md", "new.md", "other.md"]


def test_the_last_file_deleted_empties_it(project, check_json):
    project({"a.md": f"One {T}"})
    check_json("--write-baseline")
    Path("a.md").unlink()
    check_json("--write-baseline")
    assert listed() == []


# As release 0.1.0 wrote them for PYTHON, in a MkDocs build and in `check`.
FIRST_RELEASE = {
    "version": 1,
    "findings": [
        {
            "path": "a.py",
            "rule": "citation-token",
            "text": "[cite: 1]",
            "line_hash": "8730dd66",
            "writer": "mkdocs:mkdocs.yml",
        },
        {
            "path": "a.py",
            "rule": "citation-token",
            "text": "[cite: 2]",
            "line_hash": "36b71863",
            "writer": "check",
        },
    ],
}
PYTHON = 'def f():\n    """One [cite: 1]"""\n    # Two [cite: 2]\n'
SWAPPED = 'def f():\n    """Two [cite: 2]"""\n    # One [cite: 1]\n'


@pytest.mark.parametrize("is_old", [True, False])
def test_entries_for_a_docstring_and_a_comment_do_not_serve_each_other(project, check_json, is_old):
    project({"a.py": PYTHON})
    if is_old:
        FILE.write_text(json.dumps(FIRST_RELEASE))
    else:
        check_json("--write-baseline")
    assert check_json()[0] == 0
    assert Baseline(FILE).new_findings(check_text(PYTHON, "a.py"), "sphinx") == []
    project({"a.py": SWAPPED})
    assert len(check_json()[1]["findings"]) == 2


def test_a_builds_entry_stays_and_accepts_no_second_copy(project, check_json):
    project({"a.py": PYTHON, FILE.name: json.dumps(FIRST_RELEASE)})
    check_json("--write-baseline")
    assert len(listed()) == 3
    project({"a.py": PYTHON + 'def g():\n    """One [cite: 1]"""\n'})
    assert len(check_json()[1]["findings"]) == 1


def test_an_old_entry_for_a_string_that_code_blocks_read(project, check_json):
    entry = FIRST_RELEASE["findings"][0] | {"writer": "check"}
    project({"a.py": f'"""One {T}"""', ".llm-residue.toml": "code_blocks = true"})
    FILE.write_text(json.dumps({"version": 1, "findings": [entry]}))
    assert check_json()[0] == 0


def test_fix_mends_accepted_findings_too(project, check_json):
    project({"a.md": f"One {T}\n", "b.md": "[cite_start]# Two\n"})
    check_json("--write-baseline")
    assert check_json("--fix", "--write-baseline")[0] == 0
    assert (Path("a.md").read_text(), listed()) == ("One\n", ["b.md"])


@pytest.mark.parametrize("text", ["<<<<<<< ours", "[]", '{"version": 2}', '{"version": 1}'])
def test_a_broken_baseline_is_named_and_kept(project, capsys, text):
    project({"a.md": f"One {T}", FILE: text})
    assert main(["check", "--write-baseline"]) == 2
    assert str(FILE) in capsys.readouterr().err
    assert FILE.read_text() == text


def test_a_stored_file_of_format_1_opens(project, check_json):
    entry = {
        "path": "a.md",
        "rule": "citation-token",
        "text": T,
        "line_hash": "0",
        "writer": "check",
    }
    stored = "\ufeff" + json.dumps({"version": 1, "findings": [entry]}, indent=2)
    project({"a.md": f"Old {T}\n\nNew [cite: 2]\n", FILE: stored.replace("\n", "\r\n")})
    assert [finding["text"] for finding in check_json()[1]["findings"]] == ["[cite: 2]"]


def link(page):
    return f"https://example.org/{page}?utm_source=chatgpt.com"


def test_an_entry_accepts_only_its_own_link(project, check_json):
    project({"a.md": f"See {link('private-name')} now.\n"})
    check_json("--write-baseline")
    assert "private-name" not in FILE.read_text()
    project({"a.md": f"# Title\n\nRead [this]({link('private-name')}).\n"})
    code, report = check_json()
    assert (code, report["notices"]) == (0, [])
    project({"a.md": f"See {link('other')} now.\n"})
    report = check_json()[1]
    assert (len(report["findings"]), len(report["notices"])) == (1, 1)


def test_an_entry_without_a_link_accepts_it_after_edits(project, check_json):
    entry = {"path": "a.md", "rule": "tracking-param", "text": "utm_source=chatgpt.com"}
    stored = {"version": 1, "findings": [entry | {"line_hash": "0", "writer": "check"}]}
    project({"a.md": f"Reworded {link('a')}\n", FILE: json.dumps(stored)})
    assert check_json()[1]["findings"] == []
    check_json("--write-baseline")
    project({"a.md": f"Reworded {link('b')}\n"})
    assert len(check_json()[1]["findings"]) == 1


def test_two_writers_accept_one_copy(project, check_json):
    project({"a.md": f"One {T}\n"})
    check_json("--write-baseline")
    Baseline(FILE).write(check_text(f"Two {T}", "a.md"), "mkdocs", lambda path: True)
    project({"a.md": f"One {T}\n\nTwo {T}\n"})
    assert len(check_json()[1]["findings"]) == 1


def test_stale_entries_are_counted_and_fail_nothing(project, check_json):
    project({f"{name}.md": f"One {T}" for name in ("cleaned", "deleted", "kept", "unchecked")})
    check_json("--write-baseline")
    project({"cleaned.md": "One", "unchecked.md": "One"})
    Path("deleted.md").unlink()
    code, report = check_json("--strict", "cleaned.md", "kept.md")
    [notice] = report["notices"]
    assert (code, notice["path"]) == (0, str(FILE))
    assert "2 stale entries" in notice["message"]
    assert check_json("--write-baseline")[1]["notices"] == check_json()[1]["notices"] == []
