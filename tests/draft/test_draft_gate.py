"""The verdict, and the rules that need a draft's sources."""

import pytest

from llm_residue import ResidueError, Settings, check_text
from llm_residue.draft.gate import lint_draft
from llm_residue.rules.table import RULES

GUIDE = "https://docs.example.org/guide"
SOURCES = [{"url": GUIDE, "text": "Call run_job on a Queue from jobs, with max_tries."}]
NO_URLS = [{"url": None, "text": "Call run_job."}]
LONG = "word " * 61
TOKEN = "Jobs run hourly. [cite: 3]"


def result(rule, text, sources=SOURCES, **settings):
    verdict = lint_draft(text, sources, settings=Settings(**settings))
    return next(result for result in verdict.results if result.rule == rule)


def state(*arguments, **settings):
    found = result(*arguments, **settings)
    return found.applicable, found.passed, found.blocks_publish


def texts(*arguments, **settings):
    return [finding.text for finding in result(*arguments, **settings).findings]


PASSED, FAILED, BLOCKED = (True, True, False), (True, False, False), (True, False, True)
NOT_APPLICABLE = (False, None, False)


def test_verdict_has_one_result_for_each_rule_and_no_text():
    verdict = lint_draft(TOKEN)
    assert verdict._fields == ("publish", "would_block", "results")
    assert [r.rule for r in verdict.results] == [r for r in RULES if r != "unused-suppression"]
    assert result("citation-token", TOKEN).findings == check_text(TOKEN, "draft.md")


@pytest.mark.parametrize(
    ("text", "options", "publish", "would_block"),
    [
        (TOKEN, {}, True, True),
        (TOKEN, {"mode": "enforce"}, False, True),
        (TOKEN, {"strict": True}, True, True),
        ("Jobs run hourly.", {}, True, False),
        ("Jobs run hourly.", {"mode": "enforce"}, True, False),
    ],
)
def test_only_enforce_withholds(text, options, publish, would_block):
    assert lint_draft(text, **options)[:2] == (publish, would_block)


def test_warning_fails_the_measure_and_blocks_only_when_strict():
    severity = {"citation-token": "warning"}
    assert state("citation-token", TOKEN, severity=severity) == FAILED
    assert not lint_draft(TOKEN, None, "enforce", Settings(severity=severity), strict=True).publish


@pytest.mark.parametrize("rule", ["citation-token", "hedged-name", "uncited"])
def test_rule_that_is_off_does_not_apply(rule):
    text = f"{LONG}{TOKEN} Use `run_job` or similar."
    assert state(rule, text) == BLOCKED
    assert state(rule, text, severity={rule: "off"}) == NOT_APPLICABLE


def test_could_not_apply_neither_blocks_nor_passes():
    verdict = lint_draft(f"{LONG} `made_up` `made_up_too` {GUIDE}/x", None, "enforce")
    assert verdict[:2] == (True, False)
    idle = {r.rule: r.passed for r in verdict.results if not r.applicable}
    assert idle == dict.fromkeys(
        ["uncited", "unknown-link", "unknown-name", "retired-name", "version-mix"]
    )


@pytest.mark.parametrize(
    "excuse",
    [
        "<!-- llm-residue: ignore-file -->",
        "<!-- llm-residue: off -->",
        "<!-- llm-residue: ignore[citation-token] -->",
        "<!-- @generated -->",
    ],
)
def test_draft_cannot_excuse_itself(excuse):
    text = f"{excuse}\n\n{TOKEN}"
    assert check_text(text) == []
    assert not lint_draft(text, mode="enforce").publish


def test_unknown_mode_is_an_error():
    with pytest.raises(ResidueError, match='unknown mode "block"'):
        lint_draft("Hello.", mode="block")


@pytest.mark.parametrize(
    ("text", "sources", "expected"),
    [
        (LONG, SOURCES, BLOCKED),
        ("word " * 60, SOURCES, PASSED),
        ("- word\n" * 60, SOURCES, PASSED),
        ("字" * 61, SOURCES, BLOCKED),
        (f"{LONG} [guide]({GUIDE}/#top)", SOURCES, PASSED),
        (f"{LONG} {GUIDE}.", NO_URLS + SOURCES, PASSED),
        (f"{LONG} {GUIDE}/more", SOURCES, BLOCKED),
        (f"{LONG} https://elsewhere.org/guide", SOURCES, BLOCKED),
        (f"{LONG} <!-- {GUIDE} -->", SOURCES, BLOCKED),
        (LONG, NO_URLS + SOURCES, BLOCKED),
        (f"{LONG} {GUIDE}", [], BLOCKED),
        ("A person will follow up.", [], PASSED),
        (LONG, NO_URLS, NOT_APPLICABLE),
        (LONG, None, NOT_APPLICABLE),
    ],
)
def test_uncited(text, sources, expected):
    assert state("uncited", text, sources) == expected


def test_uncited_says_what_is_lacking():
    assert "links to none of its sources" in result("uncited", LONG).findings[0].message
    assert "has no sources" in result("uncited", LONG, []).findings[0].message


def test_short_draft_words():
    assert state("uncited", "One two three.", short_draft_words=2) == BLOCKED
    assert state("uncited", "One two three.", short_draft_words=3) == PASSED


@pytest.mark.parametrize(
    "link",
    [
        "https://DOCS.Example.org/guide",
        f"{GUIDE}#retries",
        f"{GUIDE}/",
        f"{GUIDE}?utm_source=chatgpt.com&amp;utm_medium=x",
        f"{GUIDE}?referrer=grok.com",
        "http://docs.example.org/gu%69de",
        f"[{GUIDE}]({GUIDE})",
        f'[a]({GUIDE} "title")',
        f"(**{GUIDE}**).",
        f"{GUIDE}[^1]",
        f"{GUIDE}。",
        f"<a href='{GUIDE}'>a</a>",
        f"`{GUIDE}/in-code`",
        "https://elsewhere.org/made-up",
        "https://docs.example.org.elsewhere.org/made-up",
        "https://[broken/",
    ],
)
def test_link_that_passes(link):
    assert state("unknown-link", f"See {link} now") == PASSED


@pytest.mark.parametrize("written", ["{}.", "[a]({})", "<{}>", '<a href="{}">a</a>', "[a]: {}"])
@pytest.mark.parametrize(
    "url",
    [
        f"{GUIDE}/useMadeUp",
        f"{GUIDE}s",
        f"{GUIDE}_(old)",
        f"{GUIDE}?page=2",
        "https://docs.example.org/Guide",
        "https://DOCS.example.org/other",
        "https://docs.example.org",
    ],
)
def test_link_that_is_no_sources_url(url, written):
    assert texts("unknown-link", written.format(url)) == [url]


def test_sources_url_is_normalised_too():
    sources = [{"url": "https://Docs.Example.org/guide/?utm_source=x#a", "text": ""}]
    assert state("unknown-link", GUIDE, sources) == PASSED


@pytest.mark.parametrize(
    ("sources", "own_hosts", "expected"),
    [
        (SOURCES, (), PASSED),
        (SOURCES, ("example.org",), BLOCKED),
        ([], ("example.org",), BLOCKED),
        (NO_URLS, ("example.org",), BLOCKED),
        (NO_URLS, (), NOT_APPLICABLE),
        (None, ("example.org",), NOT_APPLICABLE),
    ],
)
def test_own_hosts(sources, own_hosts, expected):
    text = "See https://example.org/pricing."
    assert state("unknown-link", text, sources, own_hosts=own_hosts) == expected


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("`run_job`, `jobs.Queue.run_job(max_tries=3)`", []),
        ("`run`, `job`, `run_jobs`, `queue`", ["run", "job", "run_jobs", "queue"]),
        ("`Queue.drain()` and `run_job(backoff=2)`", ["drain", "backoff"]),
        ("`<JobList />` and <code>useJobs</code>", ["JobList", "useJobs"]),
        ("`retry_forever = true`", ["retry_forever"]),
        ("`export JOBS_TOKEN=1`", ["JOBS_TOKEN"]),
        ("made_up in prose", []),
        ("```python\nmade_up()\n```", []),
        ("```python\nfrom jobs import Queue, Worker as W\n```\n\n`W`", ["Worker"]),
        (
            "```python\nfrom jobs.extra import (\n  Queue,  # a, bb\n  Pool,\n)\n```",
            ["extra", "Pool"],
        ),
        ("```pycon\n>>> import jobs, cronlib\n```", ["cronlib"]),
        ("> ```python\n> import cronlib\n> ```", ["cronlib"]),
        ("```js\nimport Def, { Queue, useJob as job } from 'jobs'\n```", ["Def", "useJob"]),
        ("```ts\nimport {\n  type Queue,\n  signal,\n} from '@x/jobs';\n```", ["signal"]),
        ("```js\nconst { Queue, spawn } = require('jobs')\n```", ["spawn"]),
        ("```rust\nuse std::fmt;\nuse jobs::{Queue, Pool};\n```", ["Pool"]),
        ("```toml\nretry_forever = true\n```\n\n`retry_forever`", ["retry_forever"]),
        ("```python\nrun_job(\n    backoff=2\n)\n```\n\n`backoff`", ["backoff"]),
        ("```python\n# the function made_up\n```\n\n`made_up`", ["made_up"]),
    ],
)
def test_unknown_names(text, unknown):
    assert texts("unknown-name", text) == unknown


@pytest.mark.parametrize(
    "text",
    [
        "`async`, `await`, `None`, `const`, `null`, `true`",
        "`print()`, `len`, `ValueError`, `console.log`, `JSON.parse`, `os.path.join`",
        "`jobs.append(x)`",
        "```python\nimport os\nfrom tempfile import mkdtemp\n```\n\n`mkdtemp`",
        "```js\nimport { readFile } from 'node:fs'\n```",
        "```python\ndef nightly(hour, *, dry: bool = False): ...\n```\n\n`nightly(hour, dry)`",
        "```python\nclass Mine: ...\nfirst, rest = run_job()\n```\n\n`Mine`, `first`, `rest`",
        "```js\nconst { data } = run_job(); function go2(ev) {}\n```\n\n`data`, `go2(ev)`",
        "`mine = Queue()`, then `mine`",
        "`pip install left-pad`, `--dry-run`, `config.yaml`, `src/my_app/main.py`, `.env.local`",
        "`1.2.3`, `30s`, `'some_text'`, `https://x.org/a_b?c=d`, `@scope/pkg`, `me@x.org`",
        "`Connection refused by peer`",
        '<a class="wide" href="/x">a</a>',
    ],
)
def test_names_that_do_not_count(text):
    assert texts("unknown-name", text, [{"url": None, "text": "jobs Queue run_job"}]) == []


@pytest.mark.parametrize("source", ["run_job()", "(run_job)", r"run\_job", "使用run_job来"])
def test_whole_word_in_a_source(source):
    assert state("unknown-name", "`run_job`", [{"url": None, "text": source}]) == PASSED


def test_a_sources_url_vouches_for_no_name():
    assert texts("unknown-name", "`guide`") == ["guide"]


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("`one`", {}, FAILED),
        ("`one` and `one()`", {}, FAILED),
        ("`one` and `two`", {}, BLOCKED),
        ("`one` and `two`", {"allow": ("two",)}, FAILED),
        ("`one` and `two`", {"unknown_names_to_block": 3}, FAILED),
        ("`one`", {"unknown_names_to_block": 1}, BLOCKED),
    ],
)
def test_unknown_names_to_block(text, settings, expected):
    assert state("unknown-name", text, **settings) == expected
    verdict = lint_draft(text, SOURCES, "enforce", Settings(**settings))
    assert verdict.publish == (expected == FAILED)


def test_unknown_name_applies_to_an_empty_list_but_not_to_none():
    assert state("unknown-name", "`run_job`", []) == FAILED
    assert state("unknown-name", "`run_job`", None) == NOT_APPLICABLE


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("I don't have access to the source code.", "own limits"),
        ("That is outside my knowledge.", "own limits"),
        ("As an automated assistant, I may be wrong.", "own limits"),
        ("I can’t see the other replies in this\nthread.", "cannot see the thread"),
        ("I do not have access to the full conversation.", "cannot see the thread"),
        ("In the future, please include a stack trace.", "how to write an issue"),
        ("When filing an issue, include your version.", "how to write an issue"),
    ],
)
def test_default_phrases_are_banned_in_drafts_only(text, what):
    [finding] = result("banned-phrase", text).findings
    assert what in finding.message
    on_a_page = check_text(text, settings=Settings(banned_phrases=("simply",)))
    assert "banned-phrase" not in {finding.rule for finding in on_a_page}


@pytest.mark.parametrize(
    "text",
    [
        "Guests don't have access to the queue.",
        "A worker cannot see the thread's state.",
        "Which version do you run? I can't reproduce it on 2.1.",
        'The log says "I can\'t access the store".',
        "It works as an AI gateway.",
    ],
)
def test_ordinary_replies_are_not_banned(text):
    assert state("banned-phrase", text) == PASSED


def test_teams_phrases_add_to_the_defaults():
    text = "Simply retry. I cannot see the thread."
    assert texts("banned-phrase", text, banned_phrases=("simply", "I cannot see the thread")) == [
        "Simply",
        "I cannot see the thread",
    ]
    assert len(texts("banned-phrase", text, banned_phrases=("simply",))) == 2


def test_page_rules_apply_to_drafts_once_set():
    text = "```\nold_run(new_run)\n```"
    assert state("retired-name", text, retired_names={"old_run": "new_run"}) == BLOCKED
    assert state("version-mix", text, versions={"1": ("old_run",), "2": ("new_run",)}) == BLOCKED


def test_a_verdict_holds_no_signed_query():
    host = "https://ppl-ai-file-upload.s3.amazonaws.com"
    verdict = lint_draft(f"{host}/a.txt?Signature=SECRET [cite: 1]", [{"url": host, "text": ""}])
    assert {r.rule for r in verdict.results if r.findings} == {"citation-token", "unknown-link"}
    assert "SECRET" not in repr(verdict)


def test_a_finding_in_a_labelled_draft_names_the_model():
    verdict = lint_draft("<!-- @ai-generated model=gpt-4 -->\n\nOne [cite: 1].")
    [finding] = [finding for result in verdict.results for finding in result.findings]
    assert finding.message.endswith('written by "gpt-4".')


def test_warn_mode_says_what_enforce_would_block():
    assert lint_draft("One [cite: 1].", mode="warn")[:2] == (True, True)


NUMPY_REPLY = "Pass `np.linspace(0, 1)`:\n\n```python\nfrom numpy.random import default_rng\n```\n"


def test_a_well_known_outside_package_needs_no_source():
    assert state("unknown-name", NUMPY_REPLY) == PASSED
    assert texts("unknown-name", "```python\nimport numpy, jobs_extra\n```") == ["jobs_extra"]


@pytest.mark.parametrize("url", ["https://numpy.org/doc", "https://github.com/numpy/numpy/wiki"])
def test_a_well_known_package_is_checked_in_its_own_project(url):
    sources = [{"url": url, "text": "import numpy as np, numpy.random"}]
    assert texts("unknown-name", NUMPY_REPLY, sources) == ["linspace", "default_rng"]
