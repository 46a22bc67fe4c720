"""The rules about names and phrases that run on pages as well as on drafts."""

import json
import subprocess
import sys

import pytest

from llm_residue import Settings, check_text

HEDGES_ON = {"severity": {"hedged-name": "error"}}
RETIRED = {"old_run": "run", "--fast": "--quick", "jobs": "jobs.v2", "Job Hub": "Queue"}
VERSIONS = {"v1": ("Client", "shared"), "v2": ("Session", "shared", "late"), "v3": ("late",)}


def texts(text, path="page.md", **settings):
    return [finding.text for finding in check_text(text, path, Settings(**settings))]


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": text} for text in sources]})


def test_silent_until_set(project, check_json):
    project({"a.md": "Simply call `old_run` or similar.\n\n```\nClient(Session)\n```\n"})
    assert check_json()[1]["findings"] == []
    settings = """
        banned_phrases = ["simply"]
        retired_names = { old_run = "run" }
        versions = { 1 = ["Client"], 2 = ["Session"] }
        severity = { hedged-name = "error" }
    """
    project({".llm-residue.toml": settings})
    code, report = check_json("a.md")
    assert code == 1
    assert [(f["rule"], f["line"], f["column"]) for f in report["findings"]] == [
        ("banned-phrase", 1, 1),
        ("hedged-name", 1, 14),
        ("retired-name", 1, 14),
        ("version-mix", 4, 8),
    ]


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("it's easy", "So It’s\n*easy* to do.", ["It’s\n*easy"]),
        ("it’s easy", "it's easy", ["it's easy"]),
        ('a "quick" fix', "a “quick” fix", ["a “quick” fix"]),
        ("C++ (new) {x} [y]", "In C++ (new) {x} [y].", ["C++ (new) {x} [y]"]),
        ("très simple", "TRÈS simple", ["TRÈS simple"]),
        ("e.g.", "eggs", []),
        ("just", "Adjust it to do justice.", []),
        ("just", "`just`\n\n```\njust\n```", []),
        ("it's easy", "# It's\n\nEasy", []),
    ],
)
def test_banned_phrase(phrase, text, found):
    assert texts(text, banned_phrases=(phrase,)) == found


@pytest.mark.parametrize(
    ("guess", "name"),
    [
        ("`useThing` or the equivalent", "useThing"),
        ("`run()` (or similar", "run()"),
        ("`--fast` flag, or\nsomething like that", "--fast"),
        ("`run` or whatever it’s called", "run"),
        ("[`run`](run.md) or similar", "run"),
        ("useThing or the equivalent", "useThing"),
        ("`run` (the exact name may vary", "run"),
        ("probably called `useThing`", "useThing"),
        ("named something like run_job", "run_job"),
    ],
)
def test_hedged_name(guess, name):
    assert texts(f"Try {guess} hook.", **HEDGES_ON) == [name]


@pytest.mark.parametrize(
    "text",
    [
        "Use `useThing` or `useOther`.",
        "Pass `-v` or the equivalent option `--verbose`.",
        "Bring a passport or the equivalent.",
        "Use macOS or similar.",
        "Run `apt install git` or the equivalent.",
        "The hook might be called twice by `run`.",
        "# `run`\n\nOr similar tools.",
        "```\n`run` or similar\n```",
    ],
)
def test_no_guess(text):
    assert texts(text, **HEDGES_ON) == []


def test_hedged_name_in_rst():
    assert texts("Use ``run`` or similar.", "a.rst", **HEDGES_ON) == ["run"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Call old_run, `x.old_run()` or _old_run_.", ["old_run"] * 3),
        ("```python\nold_run()\n```", ["old_run"]),
        ("Use `run`, formerly `old_run`.", ["old_run"]),
        (r"Call old\_run.", [r"old\_run"]),
        ("Open Job\nHub with `--fast`.", ["Job\nHub", "--fast"]),
        ("`jobs` is now `jobs.v2`.", ["jobs"]),
        ("old_runner, my_old_run, OLD_RUN, `__old_run__`, `--fast-exit`", []),
        ("[Queues](https://example.org/jobs/old_run)", []),
        ("<!-- old_run -->", []),
    ],
)
def test_retired_name(text, found):
    assert texts(text, retired_names=RETIRED) == found


def test_retired_name_gives_the_new_one():
    [finding] = check_text("old_run", settings=Settings(retired_names=RETIRED))
    assert finding.message == '"old_run" is a retired name. Write "run".'


def test_retired_host_is_found_in_a_link():
    assert texts("[a](https://old.dev/a)", retired_names={"old.dev": "new.dev"}) == ["old.dev"]


def test_retired_name_in_cells_and_comments_but_not_in_a_source_files_code():
    assert texts(notebook("old_run()"), "a.ipynb", retired_names=RETIRED) == ["old_run"]
    code = "old_run = run\n# Call old_run.\n"
    assert [f.line for f in check_text(code, "a.py", Settings(retired_names=RETIRED))] == [2]


@pytest.mark.parametrize(
    ("text", "path", "found"),
    [
        ("```\nClient()\nSession()\nSession()\n```", "a.md", ["Session"]),
        ("```\nshared(late, Client)\n```", "a.md", ["Client"]),
        ("Code::\n\n    Session(Client)\n", "a.rst", ["Client"]),
        ("<pre><b>Client</b>(Session)</pre>", "a.html", ["Session"]),
        (notebook("Client(Session)"), "a.ipynb", ["Session"]),
        (notebook("Client()", "Session()"), "a.ipynb", []),
        ("```\nClient()\n```\n\n```\nSession()\n```", "a.md", []),
        ("```\nshared(Session, late)\n```\n\nClient", "a.md", []),
        ("```\nMyClient(Session)\n```", "a.md", []),
        ("`Client` became `Session`.", "a.md", []),
        ("```python\nSession()  # was Client\n```", "a.md", []),
        ("```diff\n-Client()\n+Session()\n```", "a.md", []),
        ("Client = Session\n", "a.py", []),
    ],
)
def test_version_mix(text, path, found):
    assert texts(text, path, versions=VERSIONS) == found


def test_version_mix_names_both():
    [finding] = check_text(
        "```\nshared(Client, Session)\n```", settings=Settings(versions=VERSIONS)
    )
    assert finding.message.startswith('"Session" (v2) shares a code block with "Client" (v1).')


def test_pages_can_suppress_and_allow():
    suppressed = "old_run <!-- llm-residue: ignore[retired-name] -->"
    assert texts(suppressed, retired_names=RETIRED) == []
    assert texts("old_run", retired_names=RETIRED, allow=("old_run",)) == []


@pytest.mark.parametrize(
    "build",
    ["mkdocs build --strict", "sphinx -q -W --keep-going sphinx out"],
    ids=["mkdocs", "sphinx"],
)
def test_builds_report_each_once(project, build):
    prose = "Simply call ``jobs.start`` or similar, not ``old_run``.\n\n"
    project(
        {
            ".llm-residue.toml": """
                packages = ["jobs"]
                banned_phrases = ["simply"]
                retired_names = { old_run = "run" }
                versions = { 1 = ["Client"], 2 = ["Session"] }
                severity = { hedged-name = "error" }
            """,
            "jobs.py": "def run(): ...",
            "mkdocs.yml": "site_name: Jobs\nplugins: [llm-residue]",
            "docs/index.md": f"{prose}    Client(Session)\n",
            "sphinx/conf.py": "extensions = ['llm_residue_sphinx']",
            "sphinx/index.rst": f"{prose}::\n\n    Client(Session)\n",
        }
    )
    done = subprocess.run([sys.executable, "-m", *build.split()], capture_output=True, text=True)
    rules = ["banned-phrase", "hedged-name", "unknown-name", "retired-name", "version-mix"]
    assert done.returncode == 1
    assert [done.stderr.count(f" {rule} ") for rule in rules] == [1] * 5
