"""`llm-residue draft`."""

import io
import json
import re
from pathlib import Path

import pytest

from llm_residue.commands.cli import main

SOURCES = json.dumps([{"url": "https://example.org/guide", "text": "Call run_job."}])
FILES = {
    "good.md": "Call `run_job`.",
    "bad.txt": "Call `run_job`.\nSee https://example.org/made-up.",
    "one.md": "Call `run_jobs`.",
    "sources.json": SOURCES,
}
ALL = ["good.md", "bad.txt", "one.md", "--sources", "sources.json"]


@pytest.fixture
def draft(project, capsys):
    project(FILES)

    def run(*arguments):
        code = main(["draft", *arguments])
        return code, *capsys.readouterr()

    return run


def test_report_gives_rates_and_never_fails(draft):
    code, out, _ = draft(*ALL)
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert code == 0
    assert lines[1].startswith("bad.txt:2:5: unknown-link ")
    assert {
        "good.md: publish",
        "bad.txt: publish, but would be blocked by unknown-link",
        "one.md: publish",
        "citation-token 100% 3/3",
        "unknown-link 66% 2/3 failing: bad.txt",
        "unknown-name 66% 2/3 failing: one.md",
        "retired-name n/a",
        "1 of 3 drafts would be blocked.",
    } <= set(lines)


def test_enforce_exits_1_for_a_blocked_draft(draft):
    code, out, _ = draft(*ALL, "--mode", "enforce")
    assert code == 1
    assert "bad.txt: blocked by unknown-link" in out
    assert "1 of 3 drafts blocked." in out
    assert draft("good.md", "one.md", "--sources", "sources.json", "--mode", "enforce")[0] == 0


def test_mode_setting_governs_builds_only(draft, project):
    project({".llm-residue.toml": 'mode = "enforce"'})
    assert draft(*ALL)[0] == 0


def test_json(draft):
    report = json.loads(draft(*ALL, "--format", "json")[1])
    assert list(report) == ["drafts", "rules"]
    bad = report["drafts"][1]
    results = {result.pop("rule"): result for result in bad.pop("results")}
    assert bad == {"path": "bad.txt", "publish": True, "would_block": True}
    [finding] = results["unknown-link"].pop("findings")
    assert (finding["line"], finding["text"]) == (2, "https://example.org/made-up")
    assert results["unknown-link"] == {"applicable": True, "passed": False, "blocks_publish": True}
    assert results["version-mix"]["passed"] is None
    rules = report["rules"]
    assert rules["unknown-link"] == {
        "applicable": 3,
        "passed": 2,
        "rate": 2 / 3,
        "failing": ["bad.txt"],
    }
    assert rules["version-mix"] == {"applicable": 0, "passed": 0, "rate": None, "failing": []}


def test_rate_counts_only_drafts_that_the_rule_applied_to(draft, project):
    project({"a/.llm-residue.toml": 'retired_names = { run_job = "run" }', "a/x.md": "`run_job`"})
    rules = json.loads(draft("good.md", "a/x.md", "--format", "json")[1])["rules"]
    assert rules["retired-name"] == {"applicable": 1, "passed": 0, "rate": 0, "failing": ["a/x.md"]}


def test_standard_input(draft, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"Done. [cite: 3]")))
    code, out, _ = draft("-", "--mode", "enforce")
    assert (code, out.split()[:2]) == (1, ["-:1:7:", "citation-token"])


def test_files_as_windows_saves_them(draft, project):
    expected = draft(*ALL)
    project({name: "\ufeff" + text.replace("\n", "\r\n") for name, text in FILES.items()})
    assert draft(*ALL) == expected


def test_unreadable_draft_exits_2_and_the_others_are_judged(draft):
    code, out, err = draft("gone.md", "good.md")
    assert code == 2
    assert "gone.md: cannot be read" in err
    assert "good.md: publish" in out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        ("", "is not valid JSON"),
        ('[{"url": null,}]', "line 1, column 1"),
        ("[" * 100_000, "cannot be read as JSON"),
        (SOURCES.encode("utf-16"), "UTF-16"),
        ("null", "must be a list"),
        ('{"url": null, "text": ""}', "must be a list"),
        ('["https://example.org"]', "source 1 must be {"),
        ('[{"url": null, "text": ""}, {"url": null}]', 'source 2 needs a "text"'),
        ('[{"url": 3, "text": ""}]', 'source 1 has the "url" "3"'),
        ('[{"url": "docs/a.md", "text": ""}]', "Give an http(s) address, or null"),
    ],
    ids=range(11),
)
def test_bad_sources(draft, project, content, cause):
    project({} if content is None else {"given.json": content})
    code, out, err = draft("good.md", "--sources", "given.json")
    assert (code, out) == (2, "")
    assert err.startswith("error: given.json: ")
    assert cause in err


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("short_draft_words = -1", "whole number"),
        ("unknown_names_to_block = 0", "1 or more"),
        ('own_hosts = ["example.org/docs"]', "expected a host"),
        ('banned_phrases = "simply"', "expected a list"),
        ('retired_names = ["old"]', "expected a table"),
        ("retired_names = { a.b = 'c' }", "quotation marks"),
        ("versions = { 1.0 = ['c'] }", "quotation marks"),
        ('versions = { v1 = "old" }', "expected a list"),
        ('packages = ["my-package"]', "the name that is imported"),
    ],
)
def test_bad_settings(draft, project, setting, cause):
    project({".llm-residue.toml": setting})
    code, _, err = draft("good.md")
    assert code == 2
    assert f".llm-residue.toml: {setting.split()[0]}: " in err
    assert cause in err


def test_own_hosts_may_be_written_as_addresses(draft, project):
    project({".llm-residue.toml": 'own_hosts = ["https://Example.org/"]', "sources.json": "[]"})
    assert "bad.txt:2:5: unknown-link" in draft(*ALL)[1]


def test_worked_example_in_the_guide(draft, project):
    guide = (Path(__file__).parents[2] / "docs/drafts.md").read_text(encoding="utf-8")
    *files, session = re.findall(r"```\w+\n(.*?)```", guide, re.DOTALL)[:4]
    project(dict(zip(["sources.json", "good.md", "bad.md"], files, strict=True)))
    command, _, output = session.partition("\n")
    assert draft(*command.split()[3:]) == (0, output, "")
