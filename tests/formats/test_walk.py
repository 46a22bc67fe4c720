"""Which files a folder holds, in real repositories."""

import os
import subprocess
from pathlib import Path

import pytest

from llm_residue import check_paths
from llm_residue.model.paths import display_path

T = "One [cite: 1]"


def git(*arguments):
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    subprocess.run(["git", *author, *arguments], check=True, capture_output=True)


def checked(*paths):
    result = check_paths(paths or ".")
    assert (result.errors, result.notices) == ([], [])
    return [display_path(finding.path) for finding in result.findings]


@pytest.mark.parametrize("is_repository", [True, False])
def test_a_gitignore_above_the_project_does_not_count(project, monkeypatch, is_repository):
    project({".gitignore": "*.md", "p/.gitignore": "/docs/old"})
    project({"p/docs/a.md": T, "p/docs/b.py": "", "p/docs/old/a.md": T})
    monkeypatch.chdir("p")
    if is_repository:
        git("init")
    assert checked() == checked("docs") == checked(Path("docs").absolute()) == ["docs/a.md"]


@pytest.mark.parametrize("is_repository", [True, False])
@pytest.mark.parametrize(
    "ignores",
    [
        {".gitignore": "site/*"},
        {".gitignore": "site/\n*.html"},
        {".gitignore": "site/**"},
        {"site/.gitignore": "*"},
    ],
)
def test_a_named_folder_that_is_ignored_is_checked(project, ignores, is_repository):
    project({"a.md": T, "site/a.md": T, "site/b/a.html": T, **ignores})
    if is_repository:
        git("init")
    assert checked() == ["a.md"]
    assert checked("site") == ["site/a.md", "site/b/a.html"]
    assert checked("site/b") == ["site/b/a.html"]


def test_tracked_files_are_checked_though_ignored(project, monkeypatch):
    project(dict.fromkeys(["d/a.md", "d/build/é.md", "d/build/gone.md", "node_modules/a.md"], T))
    git("init")
    git("add", ".")
    project({".gitignore": "build", "d/build/untracked.md": T})
    os.remove("d/build/gone.md")
    monkeypatch.setenv("GIT_DIR", "another")
    assert checked() == checked("d") == ["d/a.md", "d/build/é.md"]


@pytest.mark.parametrize("is_submodule", [True, False])
def test_a_repository_inside_another_has_its_own_rules(project, is_submodule):
    project({"in/.gitignore": "*.html", "in/tracked.html": T, "in/other.html": T, "in/a.md": T})
    git("init")
    git("init", "in")
    git("-C", "in", "add", "-f", "tracked.html", *["a.md"] * is_submodule)
    if is_submodule:
        git("-C", "in", "commit", "-m", "First")
        git("add", "in")
    project({".gitignore": "in" if is_submodule else "*.md"})
    assert checked() == ["in/a.md", "in/tracked.html"]


def test_a_repositorys_file_monitor_is_not_run(project):
    project({"a.md": T})
    git("init")
    git("add", ".")
    git("config", "core.fsmonitor", "touch ran; false")
    assert checked() == ["a.md"]
    assert not os.path.exists("ran")


def test_without_git_the_run_says_what_it_missed(project, monkeypatch):
    project({"a.md": T, "b.md": T, ".gitignore": "b.md"})
    git("init")
    monkeypatch.setenv("PATH", "")
    result = check_paths(".")
    assert (result.files, result.errors) == (1, [])
    assert "git could not list" in result.notices[0].message


def test_a_linked_folder_is_named_unless_it_is_checked_or_excluded(project):
    project({"docs/a.md": T, "shared/b.md": T})
    os.symlink("../shared", "docs/more")
    assert [display_path(notice.path) for notice in check_paths("docs").notices] == ["docs/more"]
    assert checked("docs", "docs/more") == ["docs/a.md", "docs/more/b.md"]
    project({".llm-residue.toml": 'exclude = ["more"]'})
    assert checked("docs") == ["docs/a.md"]


def test_paths_that_hold_nothing_to_read_are_an_error(project, check_json):
    project({"text/a.txt": T, "old/a.md": T, "a.md": "", ".llm-residue.toml": 'exclude = ["old"]'})
    code, report = check_json("text")
    assert (code, report["errors"][0]["path"]) == (2, "text")
    for arguments in (["text", "a.md"], ["old"], ["--skip-unsupported", "text", "text/a.txt"]):
        assert check_json(*arguments)[0] == 0


@pytest.mark.parametrize(
    "ignores",
    [
        {".gitignore": "site/*\n!site/keep.md"},
        {".gitignore": "site/", "site/.gitignore": "api/"},
    ],
)
def test_one_file_that_is_let_in_does_not_hide_the_rest_of_a_named_folder(project, ignores):
    project({**ignores, "site/keep.md": "Clean", "site/api/a.md": T})
    git("init")
    assert checked("site") == ["site/api/a.md"]
