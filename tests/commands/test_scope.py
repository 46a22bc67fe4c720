from pathlib import Path

import pytest

from llm_residue.commands.cli import main

PAGE = "Jobs run [cite: 1].\n\nBy [Your Name].\n\nI hope this helps!\n"


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        ("--select placeholder", ["placeholder"]),
        ("--select placeholder,chat-phrase", ["placeholder", "chat-phrase"]),
        ("--ignore placeholder --ignore chat-phrase", ["citation-token"]),
        ("--select placeholder --select chat-phrase --ignore placeholder", ["chat-phrase"]),
    ],
)
def test_select_and_ignore(project, check_json, flags, rules):
    project({"a.md": PAGE})
    assert [f["rule"] for f in check_json(*flags.split())[1]["findings"]] == rules


def test_select_turns_a_rule_on_and_keeps_a_set_severity(project, check_json):
    settings = 'severity = { placeholder = "off", chat-phrase = "note" }'
    project({"a.md": PAGE, ".llm-residue.toml": settings})
    findings = check_json("--select", "placeholder,chat-phrase")[1]["findings"]
    assert [finding["severity"] for finding in findings] == ["warning", "note"]


def test_an_ignored_rule_is_not_fixed_nor_its_suppression_judged(project, check_json):
    text = "a [cite: 1]\n\nb [cite: 2] <!-- llm-residue: ignore[citation-token] -->\n"
    project({"a.md": text})
    assert check_json("--ignore", "citation-token", "--fix")[1]["findings"] == []
    assert Path("a.md").read_text() == text


def test_exclude_adds_to_the_setting_and_covers_named_files(project, check_json):
    project(dict.fromkeys(("a.md", "b.md", "old/c.md"), PAGE))
    project({".llm-residue.toml": 'exclude = ["b.md"]'})
    for paths in ([], ["a.md", "old/c.md"]):
        assert {f["path"] for f in check_json("--exclude", "old", *paths)[1]["findings"]} == {
            "a.md"
        }


def test_exclude_takes_a_whole_path(project, check_json):
    folder = project(dict.fromkeys(("a.md", "old/b.md", "new/old/c.md"), PAGE))
    for glob in (folder / "old", folder / "old" / "*.md", "/old"):
        findings = check_json("--exclude", str(glob))[1]["findings"]
        assert {f["path"] for f in findings} == {"a.md", "new/old/c.md"}


def test_a_partial_run_neither_prunes_the_baseline_nor_calls_it_stale(project, check_json):
    project({"a.md": PAGE, "b.md": PAGE})
    check_json("--write-baseline")
    baseline = Path(".llm-residue-baseline.json").read_text()
    for flags in (["--select", "elision"], ["--ignore", "placeholder"], ["--exclude", "b.md"]):
        code, report = check_json(*flags)
        assert (code, report["notices"]) == (0, [])
    assert check_json("--write-baseline", "--exclude", "b.md")[0] == 0
    assert main(["check", "--write-baseline", "--ignore", "placeholder"]) == 2
    assert Path(".llm-residue-baseline.json").read_text() == baseline


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--select", "placeholdr"], "placeholder"),
        (["--select", ""], "unknown rule"),
        (["--exclude", "!a.md"], "cannot be negated"),
        (["--exclude", ""], "empty"),
    ],
)
def test_bad_values(project, capsys, flags, cause):
    project({"a.md": PAGE})
    assert main(["check", *flags]) == 2
    assert cause in capsys.readouterr().err
