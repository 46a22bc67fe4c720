import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from llm_residue import check_text
from llm_residue.commands.cli import main

T = "[cite: 1]"


def run(*arguments, stdin=b"", python=()):
    command = [sys.executable, *python, "-m", "llm_residue", "check", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def test_fix_keeps_bytes_mode_and_links(project):
    project({"real/a.md": b"Caf\xe9 [cite: 1]\r\n", "clean.md": "One\n"})
    os.chmod("real/a.md", 0o640)
    os.symlink("real/a.md", "link.md")
    clean = os.stat("clean.md").st_ino
    assert main(["check", "--fix", "link.md", "clean.md"]) == 0
    assert Path("real/a.md").read_bytes() == b"Caf\xe9\r\n"
    assert os.stat("real/a.md").st_mode & 0o777 == 0o640
    assert os.path.islink("link.md")
    assert (os.listdir("real"), os.stat("clean.md").st_ino) == (["a.md"], clean)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("broken.ipynb", "not valid JSON"),
        ("empty.ipynb", "is empty"),
        ("merged.ipynb", "merge conflict at line 2"),
        ("lfs.ipynb", "Git LFS"),
        ("wide.md", "UTF-16"),
        ("stray.md", "stray NUL bytes, the first at line 2, column 3"),
        ("deep.md", "nested"),
        ("locked.md", "read-only"),
        ("dangling.md", "No such file"),
        ("loop.md", "symbolic links"),
        ("missing", "No such file"),
        ("huge.ipynb", "limit"),
        ("a.txt", "not a kind"),
    ],
)
def test_bad_input_is_named_and_the_rest_is_checked(project, check_json, name, cause):
    project({"broken.ipynb": "{", "wide.md": "One".encode("utf-16"), "huge.ipynb": "", "a.txt": ""})
    project({"deep.md": ">" * 200 + f" One {T}", "locked.md": f"One {T}", "z.md": f"One {T}"})
    project({"empty.ipynb": "\n", "merged.ipynb": "{\n<<<<<<< HEAD\n", "stray.md": "Né\r\nab\0"})
    project({"lfs.ipynb": "version https://git-lfs.github.com/spec/v1\noid sha256:0\n"})
    os.chmod("locked.md", 0o444)
    os.symlink("nowhere", "dangling.md")
    os.symlink("loop.md", "loop.md")
    os.truncate("huge.ipynb", 160_000_001)
    code, report = check_json("--fix", name, "z.md")
    [error] = report["errors"]
    assert (code, error["path"], Path("z.md").read_text()) == (2, name, "One")
    assert cause in error["message"]


def test_rst_reads_no_other_file(project):
    project({"other.rst": f"Two {T}"})
    text = f".. include:: other.rst\n\n   One {T}\n\n.. raw:: html\n   :file: other.rst\n"
    assert [f.line for f in check_text(text, "a.rst")] == [3]


def test_each_file_is_checked_once(project, check_json):
    project({"docs/a.md": f"One {T}"})
    assert check_json(".", "docs", "docs/a.md", "./docs/a.md")[1]["summary"]["files"] == 1


def test_the_hook_skips_excluded_and_unsupported_files(project, check_json):
    project({".llm-residue.toml": 'exclude = ["old"]', "old/a.md": f"One {T}", "a.txt": T})
    code, report = check_json("--skip-unsupported", "old/a.md", "a.txt")
    assert (code, report["summary"]["files"]) == (0, 0)


def test_diff_applies_and_equals_fix(project):
    same = "Same\n" * 9
    files = {
        "a b.md": (b"Caf\xe9 [cite: 1]\r\nTwo\r\n", b"Caf\xe9\r\nTwo\r\n"),
        "end.md": (b"One\n\n[cite: 1]", b"One"),
        "gone.md": (b"[cite: 1]\n", b""),
        "long.md": (f"A {T}\n{same}B\n{same}C {T}\n".encode(), f"A\n{same}B\n{same}C\n".encode()),
    }
    project({name: old for name, (old, _) in files.items()})
    diff = run("--diff")
    assert diff.returncode == 1
    subprocess.run(["git", "apply", "-"], input=diff.stdout, check=True, capture_output=True)
    assert all(Path(name).read_bytes() == new for name, (_, new) in files.items())


def test_standard_input(project):
    project({".llm-residue.toml": 'exclude = ["old"]'})
    text = b"# Caf\xe9 [cite: 1]\r\n"
    assert run("-", "--stdin-filename", "a.py", stdin=text).stdout.startswith(b"a.py:1:8: ")
    assert run("-", "--fix", stdin=text).stdout == b"# Caf\xe9\r\n"
    for name, code in (("old/a.md", 0), ("a.ipynb", 2)):
        result = run("--fix", "--stdin-filename", name, stdin=text)
        assert (result.returncode, result.stdout) == (code, text)


@pytest.mark.parametrize(
    "arguments", [["--fix", "--diff"], ["-", "a.md"], ["-", "--write-baseline"], ["--fix", ""]]
)
def test_bad_usage(project, capsys, arguments):
    assert main(["check", *arguments]) == 2
    assert capsys.readouterr().err.startswith("error: ")


def test_a_piped_run_does_not_import_rich(project):
    project({"a.md": f"One {T}"})
    imports = run(python=["-X", "importtime"]).stderr
    assert b"markdown_it" in imports
    assert b" rich" not in imports


@pytest.mark.parametrize("format", ["text", "json", "github", "gitlab", "sarif", "html"])
def test_text_that_is_not_utf8_gets_a_notice(project, capsys, format):
    project({"a.md": "希望对你有帮助".encode("gbk"), "b.md": "希望"})
    assert main(["check", "--strict", "--format", format]) == 0
    out, err = capsys.readouterr()
    assert (err if format == "text" else out).count("only its ASCII text was checked") == 1


def test_so_does_a_draft(project, capsys):
    project({"a.md": "希望对你有帮助".encode("gbk")})
    assert main(["draft", "a.md"]) == 0
    assert "only its ASCII text was checked" in capsys.readouterr().err


def with_little_memory(*arguments, stdin=b""):
    script = f"""if True:
        import os, resource, sys
        from llm_residue.commands import cli
        from llm_residue.commands import workers
        workers.BATCH_BYTES, os.sched_getaffinity = 1, lambda pid: (0, 1)
        resource.setrlimit(resource.RLIMIT_DATA, (150_000_000, 150_000_000))
        sys.exit(cli.main(["check", "--format", "json", *{arguments!r}]))"""
    done = subprocess.run([sys.executable, "-c", script], input=stdin, capture_output=True)
    return done.returncode, json.loads(done.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not keep the limit")
class TestLittleMemory:
    def test_standard_input_reserves_none(self, project):
        assert with_little_memory("-", stdin=b"One")[0] == 0

    @pytest.mark.parametrize("others", [1, 20], ids=["alone", "on workers"])
    def test_it_is_one_files_error(self, project, others):
        project({"big.md": "word " * 20_000_000} | {f"{n}.md": f"A {T}" for n in range(others)})
        code, report = with_little_memory()
        [error] = report["errors"]
        assert (code, error["path"], len(report["findings"])) == (2, "big.md", others)
        assert "memory" in error["message"]


def test_too_little_memory_to_fix_leaves_the_file(project, check_json, monkeypatch):
    def fail(*arguments):
        raise MemoryError

    project({"a.md": f"One {T}"})
    monkeypatch.setattr("llm_residue.run.fix.apply.fix_source", fail)
    code, report = check_json("--fix")
    assert (code, len(report["findings"]), report["errors"][0]["path"]) == (2, 1, "a.md")
    assert Path("a.md").read_text() == f"One {T}"


def test_rules_says_what_finds_chat_wording_beside_its_forms(project, capsys):
    project({})
    assert main(["rules", "chat-phrase"]) == 0
    shown = capsys.readouterr().out
    assert shown.index("A learned scorer decides most") < shown.index("opener-here-is")
    assert main(["rules", "placeholder"]) == 0
    assert "scorer" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("baseline", "cause"),
    [
        ("\n", "is empty"),
        ('{"version": "1", "findings": []}', 'its version is "1", not a number'),
        ('{"version": 2, "findings": []}', "Upgrade llm-residue"),
    ],
)
def test_a_baseline_that_cannot_be_read_gets_its_cause(project, capsys, baseline, cause):
    project({"a.md": "One\n", ".llm-residue-baseline.json": baseline})
    assert main(["check"]) == 2
    assert cause in capsys.readouterr().err
