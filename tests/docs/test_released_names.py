"""Every name that the manual of 0.1.0 showed still works, whether or not today's lists it."""

import pytest

import llm_residue
from llm_residue import check_text, load_settings
from llm_residue.commands.cli import main

CONTEXT_TESTS = """
above-title after-language-name alone-on-line among-private-markers answered aside-in-comment
closes-reply contact-line dates-the-past defined-link ends-sentence example-value faq-answer
fills-fence fills-field fills-quotes form-label heading-or-item in-code-block in-html in-mdx
in-title in-url invites-people labelled-or-title leads-into-example licence-boilerplate
link-label link-target named-field names-contact names-link-host opens-page opens-paragraph
opens-reply ordinary-wording part-of-expression part-of-sentence prompt-template quoted
random-ids reader-variable real-page rhetorical runs-on same-count sentence-start shown
slice-or-port specimen stands-alone starts-code-block step-of-task transcript ui-label
under-table unopened-tag whole-value
"""
FIXES = """
drop drop-line delete unwrap unquote-name make-link remove-parameter use-target drop-container
unfence
"""
RULES = """
ai-label banned-phrase chat-phrase citation-token elision hedged-name paste-debris placeholder
retired-name tracking-param uncited unknown-link unknown-name unused-suppression version-mix
"""
API = """
check_text fix_text check_paths lint_draft read_labels load_settings Finding Result Verdict Labels
Settings FileError SettingsError ResidueError
"""
SETTINGS = """
mode = "enforce"
severity = { placeholder = "note", elision = "off", uncited = "warning", ai-label = "error" }
exclude = ["drafts/**"]
per_file_ignores = { "CHANGELOG.md" = ["chat-phrase"] }
allow = ["[Your Name]"]
tracking = "assistants"
tracking_allow_hosts = ["example.org"]
strip_tracking = true
code_blocks = true
baseline = "accepted.json"
require_label_keys = ["model"]
disclose = true
short_draft_words = 50
own_hosts = ["example.org"]
unknown_names_to_block = 3
banned_phrases = ["simply"]
retired_names = { start = "run" }
versions = { v1 = ["Client"], v2 = ["Session"] }
packages = ["jobs"]
check_own_links = true

[[forms]]
name = "source"
rule = "citation-token"
phrase = "source one"
cue = "source"
what = "a marker"
vendor = "Helpdesk"
advice = "Drop it."
within = ["prose", "comment", "code", "fence", "hidden", "metadata"]
in_code_blocks = true
hit = "See source one."
miss = "See source two."
fixed = "See."
file = "page.md"
"""
FORM = """
[[forms]]
name = "source"
rule = "citation-token"
pattern = '@@(?P<keep>[a-z]+) (?P<target>[a-z:/.]+)@@'
"""
PAGE = "# Jobs\n\nThey run hourly @@guide https://example.org@@.\n"


def found_with(project, line):
    project({".llm-residue.toml": FORM + line})
    return check_text(PAGE, settings=load_settings())


@pytest.mark.parametrize("name", CONTEXT_TESTS.split())
def test_a_context_test_decides_a_users_form(name, project):
    required, excused = (
        found_with(project, f'{key} = ["{name}"]') for key in ("require", "unless")
    )
    assert [finding.form for finding in required + excused] == ["source"]


@pytest.mark.parametrize("name", FIXES.split())
def test_a_users_form_may_name_a_fix(name, project):
    assert [finding.form for finding in found_with(project, f'fix = "{name}"')] == ["source"]


def test_settings_and_the_keys_of_a_form(project):
    project({".llm-residue.toml": SETTINGS, "jobs/__init__.py": ""})
    [finding] = check_text("See source one.", settings=load_settings())
    assert finding.message == '"source one" is a marker from Helpdesk. Drop it.'


def test_rules(project):
    project(
        {".llm-residue.toml": "[severity]\n" + "".join(f'{r} = "off"\n' for r in RULES.split())}
    )
    assert load_settings().severity == dict.fromkeys(RULES.split(), "off")


def test_api():
    assert set(API.split()) <= set(llm_residue.__all__)


@pytest.mark.parametrize(
    "command",
    [
        "check --fix --strict --skip-unsupported",
        "check --diff --mode warn",
        "check --write-baseline --mode report",
        *(
            f"check --format {name}"
            for name in ("text", "json", "github", "gitlab", "sarif", "html")
        ),
        "draft a.md --sources sources.json --mode enforce --strict --format json",
        "labels --format json",
        "rules citation-token",
    ],
)
def test_commands(command, project):
    project({"a.md": "Jobs run hourly.\n", "sources.json": "[]"})
    assert main(command.split()) == 0


def test_fields_of_the_json_report(project, check_json):
    project({"a.md": PAGE + "\nLogs rotate [cite: 1].\n"})
    _, report = check_json()
    fields = "path cell line column end_line end_column rule severity text message fixable"
    assert set(fields.split()) <= report["findings"][0].keys()
    assert report["errors"] == []
    assert {"files", "failed", "would_fail"} <= report["summary"].keys()
