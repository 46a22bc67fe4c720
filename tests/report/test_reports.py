import json
import re
import sys
from urllib.parse import quote

import pytest

from llm_residue import fix_text
from llm_residue.commands.check import FORMATS
from llm_residue.commands.cli import main

T = "[cite: 1]"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "markdown", "source": ["a\n", f"b {T}"]}]}, indent=1)


@pytest.fixture
def report(project, capsys, monkeypatch):
    def run(files, *arguments, terminal=False):
        project(files)
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
        main(["check", *arguments])
        return capsys.readouterr().out

    return run


def test_piped_text(report):
    files = {"a.md": f"One {T}\n\n<!-- llm-residue: on -->\n", "b.ipynb": NOTEBOOK}
    lines = report(files, "--mode", "report").splitlines()
    assert lines[0].startswith('a.md:1:5: citation-token "[cite: 1]"')
    assert re.fullmatch(r"a.md:3:6: unused-suppression .* \[warning\]", lines[1])
    assert lines[2].startswith("b.ipynb:cell_1:2:3: citation-token")
    assert lines[3:] == [
        "",
        "      2  citation-token (2 fixable)",
        "      1  unused-suppression",
        "Found 2 errors, 1 warning in 2 files. --fix would mend 2."
        " Report mode: this run would have failed.",
    ]


def test_terminal_marks_the_match(report, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    files = {"a.md": f"日本\x1b[2J [red] {T}."}
    assert "31m" in report(files, terminal=True)
    monkeypatch.setenv("NO_COLOR", "1")
    output = report(files, terminal=True)
    assert "31m" not in output
    assert re.sub(r"\x1b\[\d+m", "", output).splitlines()[2:4] == [
        f"    1 | 日本<U+001B>[2J [red] {T}.",
        f"      | {' ' * 22}^^^^^^^^^",
    ]


def test_github(report):
    files = {"a,b:%.md": "One 【1†%0A::x】", "b.ipynb": NOTEBOOK, "c.ipynb": "{"}
    page, notebook, error, _ = report(files, "--format", "github").splitlines()
    assert page.startswith(
        "::error title=citation-token,file=a%2Cb%3A%25.md,line=1,endLine=1,col=5"
    )
    assert "%250A" in page
    assert "file=b.ipynb,line=7::b.ipynb:cell_1:2:3: " in notebook
    assert error.startswith("::error title=llm-residue,file=c.ipynb::")


def test_gitlab_fingerprints_are_unique_and_survive_a_move(report):
    def issues(text):
        return json.loads(report({"a.md": text, "b.ipynb": NOTEBOOK}, "--format", "gitlab"))

    first, moved = issues(f"a {T} b {T}"), issues(f"# c\n\na {T} b {T}")
    assert len({issue["fingerprint"] for issue in first + moved}) == 3
    assert first[2]["location"] == {"path": "b.ipynb", "lines": {"begin": 7}}


def test_sarif(report):
    files = {"a b#.md": "One 【1†[x](y){0}】", "b.ipynb": NOTEBOOK, "c.ipynb": "{"}
    log = json.loads(report(files, "--format", "sarif"))
    [run] = log["runs"]
    page, notebook = (result["locations"][0]["physicalLocation"] for result in run["results"])
    assert log["version"] == "2.1.0"
    assert page == {
        "artifactLocation": {"uri": "a%20b%23.md"},
        "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 18},
    }
    assert notebook["region"] == {"startLine": 7, "startColumn": 1, "endLine": 7, "endColumn": 1}
    assert r"\[x\](y){{0}}" in run["results"][0]["message"]["text"]
    assert run["results"][0]["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    [invocation] = run["invocations"]
    assert invocation["executionSuccessful"] is True
    assert [note["level"] for note in invocation["toolExecutionNotifications"]] == ["error"]


def test_sarif_has_what_github_requires(project, report):
    (project({"real.md": f"{T} and {T}"}) / "link.md").symlink_to("real.md")
    [run] = json.loads(report({}, "--format", "sarif", "link.md"))["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        for part in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(rule[part]["text"]) <= 1024
    first, second = run["results"]
    assert len({r["partialFingerprints"]["primaryLocationLineHash"] for r in (first, second)}) == 2
    assert first["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "real.md"}


def test_html_keeps_checked_text_as_text(report):
    page = report({"<i>.md": "<img src=x> 【1†<u>】 $body", "<s>.ipynb": "{"}, "--format", "html")
    assert "&lt;img src=x&gt; <mark>【1†&lt;u&gt;】</mark> $body" in page
    assert "<td>OpenAI</td><td>1</td>" in page
    assert not re.search("<(img|i|u|s)[ >]", page)


@pytest.mark.parametrize("format", FORMATS)
def test_a_signed_query_is_never_shown(report, format):
    url = "https://ppl-ai-file-upload.s3.amazonaws.com/a.txt?Key=SECRET&" + "token=SECRET&" * 20
    text = f"[a]({url}utm_source=x&Signature=SECRET) {T}"
    output = report({"a.md": text}, "--format", format, terminal=format == "text")
    assert "cite: 1" in output
    assert "SECRET" not in output


@pytest.mark.parametrize("format", FORMATS)
def test_a_path_cannot_forge_a_line_or_an_escape(report, format):
    output = report({"a\n::warning::\x1b[2J\udce9.md": f"One {T}"}, "--format", format)
    assert "\x1b" not in output
    assert "\n::warning" not in output


@pytest.mark.parametrize(
    ("name", "text"), [("a.md", f"\ufeff😀\r\n\r\nOne {T}.\r\n"), ("a.ipynb", NOTEBOOK)]
)
def test_the_edits_of_json_and_sarif_make_the_fix(report, name, text):
    [finding] = json.loads(report({name: text}, "--format", "json"))["findings"]
    [edit] = finding["edits"]
    assert edit["safe"]
    assert text[: edit["start"]] + edit["text"] + text[edit["end"] :] == fix_text(text, name)
    [result] = json.loads(report({}, "--format", "sarif"))["runs"][0]["results"]
    assert result["properties"]["form"] == finding["form"] == "gemini-cite"
    [replacement] = result["fixes"][0]["artifactChanges"][0]["replacements"]
    start, length = replacement["deletedRegion"].values()
    assert text.removeprefix("\ufeff")[start : start + length] == f" {T}"


@pytest.mark.parametrize("format", ["json", "sarif"])
def test_an_edit_never_holds_a_signed_query(report, format):
    url = quote("https://ppl-ai-file-upload.s3.amazonaws.com/a.txt?Key=SECRET", safe="")
    text = f"[a](https://www.google.com/search?q={url})"
    assert "?Key=SECRET" in fix_text(text)
    assert "SECRET" not in report({"a.md": text}, "--format", format)
