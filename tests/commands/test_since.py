import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from llm_residue.commands.cli import main

OLD, NEW = "[cite: 1]", "[cite: 2]"
PAGE = f"# Jobs\n\nThey run {OLD}.\n\nThey stop.\n\nThey rest.\n"


def git(*arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


def commit():
    git("add", "-A")
    git("commit", "-m", "Change")


def notebook(*cells, indent=1):
    return json.dumps(
        {"cells": [{"cell_type": "markdown", "source": c} for c in cells]}, indent=indent
    )


@pytest.fixture
def branch(project, monkeypatch):
    """Commit files on `main`, and start a branch."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "")

    def start(files, *options):
        project(files)
        git("init", "-b", "main", *options)
        commit()
        git("switch", "-c", "work")

    return start


@pytest.fixture
def since(check_json):
    def run(*arguments):
        report = check_json("--since", "main", *arguments)[1]
        assert report["errors"] == report["notices"] == []
        return [(f["path"], f["cell"] or f["line"], f["text"]) for f in report["findings"]]

    return run


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_committed_staged_uncommitted_and_new_files(branch, project, since, hashes):
    files = dict.fromkeys(("a.md", "b.md", "c.md", "same.md"), PAGE) | {"broken.ipynb": "{"}
    branch(files, f"--object-format={hashes}")
    assert since() == []
    edited = PAGE.replace("stop", f"stop {NEW}")
    project({"a.md": edited})
    commit()
    project({"b.md": edited})
    git("add", "b.md")
    project({"c.md": edited, "é new.md": PAGE})
    assert since() == [*((f"{n}.md", 5, NEW) for n in "abc"), ("é new.md", 3, OLD)]


def test_what_the_other_branch_did_later_does_not_count(branch, project, since):
    branch({"a.md": PAGE})
    git("switch", "main")
    project({"a.md": "Clean.\n"})
    commit()
    git("switch", "work")
    assert since() == []


def test_an_edited_line_and_a_second_copy_are_changed(branch, project, since):
    branch({"a.md": PAGE, "b.md": PAGE})
    project({"a.md": PAGE.replace("run", "ran"), "b.md": f"{PAGE}\nThey run {OLD}.\n"})
    assert since() == [("a.md", 3, OLD), ("b.md", 9, OLD)]


@pytest.mark.parametrize("save", [lambda: None, lambda: git("add", "-A"), commit])
def test_a_renamed_file_is_not_new(branch, project, since, save):
    branch({"a.md": PAGE, "b.md": f"Other {OLD}.\n", "gone.md": f"# Gone\n\nText {OLD}.\n\nEnd.\n"})
    for name in ("a.md", "b.md", "gone.md"):
        Path(name).unlink()
    project({"docs/a.md": f"{PAGE}\nMore {NEW}.\n", "c.md": f"Other {OLD}.\n"})
    project({"unrelated.md": f"# New\n\nText {OLD}.\n\nOf its own.\n"})
    save()
    assert since() == [("docs/a.md", 9, NEW), ("unrelated.md", 3, OLD)]


def test_a_rename_to_another_format_or_in_one_that_the_settings_name(branch, since):
    other = f"Other {OLD}.\n"
    branch({"a.txt": PAGE, "b.md": other, ".llm-residue.toml": 'formats = { "*.txt" = "rst" }'})
    Path("a.txt").rename("c.txt")
    Path("b.md").rename("b.mdx")
    assert since() == []


def test_notebooks_by_their_cells(branch, project, since):
    moved, edited = f"Moved {OLD}", f"Kept {OLD}\n\nb"
    branch({"a.ipynb": notebook(moved, "a\nb\nc", edited)})
    project({"a.ipynb": notebook("a\nb\nc", f"{edited} {NEW}", moved, f"New {NEW}", indent=None)})
    assert since() == [("a.ipynb", 2, NEW), ("a.ipynb", 4, NEW)]
    assert since("--fix") == []
    assert Path("a.ipynb").read_text() == notebook("a\nb\nc", edited, moved, "New", indent=None)


def test_fix_touches_only_changed_lines_whatever_their_ends(branch, project, since, capsys):
    branch({"a.md": PAGE, "b.md": PAGE})
    saved = "\ufeff" + PAGE.replace("\n", "\r\n")
    project({"a.md": f"{saved}\r\n{NEW}\r\n\r\nMore {NEW}.\r\n", "b.md": saved})
    assert main(["check", "--since", "main", "--diff"]) == 1
    assert f"-They run {OLD}" not in capsys.readouterr().out
    assert since("--fix") == []
    assert Path("a.md").read_bytes().decode() == f"{saved}\r\nMore.\r\n"
    assert Path("b.md").read_bytes().decode() == saved


def test_a_fix_that_reaches_an_unchanged_line_is_not_made(branch, project, since):
    branch({"a.md": "# Jobs\n\n```\n"})
    text = "```markdown\n# Jobs\n\nThey run.\n```\n"
    project({"a.md": text, "b.md": text})
    assert since("--fix") == [("a.md", 1, "```markdown")]
    assert Path("a.md").read_text() == text != Path("b.md").read_text()


def test_from_a_folder_through_a_link_and_on_standard_input(branch, project, since, monkeypatch):
    branch({"docs/a.md": PAGE, "b.md": PAGE})
    Path("docs/link.md").symlink_to("../b.md")
    project({"docs/a.md": f"{PAGE}\nMore {NEW}.\n"})
    monkeypatch.chdir("docs")
    assert since() == [("a.md", 9, NEW)]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"a {NEW}\n\n{PAGE}".encode())))
    assert since("--stdin-filename", "a.md") == [("a.md", 1, NEW)]


def test_a_submodule_is_not_new(branch, project, since):
    project({"inner/a.md": PAGE})
    for step in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
        git("-C", "inner", *step)
    branch({"a.md": "Clean.\n"})
    assert since() == []


def test_the_baseline_counts_old_copies_and_is_not_judged(branch, project, since, capsys):
    project({"a.md": PAGE, "b.md": PAGE})
    main(["check", "--write-baseline"])
    capsys.readouterr()
    branch({})
    project({"a.md": f"Again {OLD}.\n\n{PAGE}", "b.md": "Clean.\n"})
    assert since() == [("a.md", 1, OLD)]
    assert main(["check", "--since", "main", "--write-baseline"]) == 2


def test_no_program_that_the_repository_names_is_run(branch, project, since):
    branch({"a.md": PAGE, ".gitattributes": "*.md filter=own diff=own\n"})
    for key in ("filter.own.clean", "diff.own.textconv", "diff.external", "core.fsmonitor"):
        git("config", key, "touch ran")
    project({"a.md": f"{PAGE}\nMore {NEW}.\n"})
    assert since() == [("a.md", 9, NEW)]
    assert not Path("ran").exists()


@pytest.fixture
def error(capsys):
    def run(*arguments):
        assert main(["check", *arguments]) == 2
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize("ref", ["origin/main", "", "--output=made", "--all", "main..work"])
def test_a_ref_that_is_no_commit(branch, error, ref):
    branch({"a.md": PAGE})
    assert "git fetch" in error(f"--since={ref}")
    assert not Path("made").exists()


def test_clones_that_lack_history_or_text(branch, project, error, monkeypatch):
    branch({"a.md": PAGE})
    project({"a.md": f"{PAGE}\nMore {NEW}.\n"})
    commit()
    git("config", "uploadpack.allowFilter", "true")
    top = Path.cwd()
    git("clone", "--depth=1", "--no-single-branch", top.as_uri(), "shallow")
    git("clone", "--filter=blob:none", top.as_uri(), "partial")
    monkeypatch.chdir(top / "partial")
    assert "--filter" in error("--since", "origin/main")
    monkeypatch.chdir(top / "shallow")
    assert "git fetch --unshallow" in error("--since", "origin/main")
    git("fetch", "--unshallow")
    assert main(["check", "--since", "origin/main"]) == 1
    assert "outside the repository" in error("--since", "origin/main", "../a.md")


def test_without_a_repository(project, error, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    project({"a.md": PAGE})
    assert "not a git repository" in error("--since", "main")


@pytest.mark.parametrize("steps", [5, 5_000])
def test_a_moved_line_is_new_in_a_page_of_any_length(branch, project, since, steps):
    middle = "".join(f"Step {n}.\n\n" for n in range(steps))
    branch({"a.md": f"```\nThey run {OLD}.\n```\n\n{middle}They stop {OLD}.\n\nEnd.\n"})
    project({"a.md": f"{middle}They stop {OLD}.\n\nThey run {OLD}.\n"})
    assert since() == [("a.md", 2 * steps + 3, OLD)]


def test_deleting_sections_of_a_long_page_makes_no_line_new(branch, project, since):
    shared = f"One.\n\nTwo.\n\nThey run {OLD}.\n\nThree.\n\nFour.\n\n"
    sections = [f"## Step {n}\n\n{shared}" for n in range(300)]
    branch({"a.md": "".join(sections)})
    del sections[::7]
    project({"a.md": "".join(sections) + "End.\n"})
    assert since() == []


def test_many_edits_among_lines_that_repeat(branch, project, since):
    def page(token):
        return "".join(
            f"```\nrun\n```\n\nThey run {OLD}.\n\nStep {n}{token}.\n\n" for n in range(300)
        )

    branch({"a.md": page("")})
    project({"a.md": f"One.\n\nThey run {OLD}.\n\nTwo.\n\n{page(f' {NEW}')}"})
    assert since() == [("a.md", 3, OLD), *(("a.md", 13 + 8 * n, NEW) for n in range(300))]
