import sys

import pytest

from llm_residue import SettingsError, check_paths, load_settings

TOKEN = "Jobs run hourly. [cite: 3]\n"
LINKS = "<https://img.example.org/?utm_medium=a>\n<https://example.com/?utm_source=chatgpt.com>\n"


def found(*paths):
    result = check_paths(paths or ["."])
    assert result.errors == []
    return [(f.path.as_posix(), f.line, f.rule) for f in result.findings]


def paths_found(*paths):
    return [path for path, _, _ in found(*paths)]


def test_each_file_gets_its_nearest_settings(project):
    project(
        {
            "pyproject.toml": '[tool.llm-residue]\nseverity = { citation-token = "off" }',
            "a.md": TOKEN,
            "plain/pyproject.toml": "[project]\nname = 'plain'",
            "plain/b.md": TOKEN,
            "own/.llm-residue.toml": "",
            "own/c.md": TOKEN,
        }
    )
    assert paths_found() == ["own/c.md"]


def test_globs_are_relative_to_their_file(project, monkeypatch):
    root = project(
        {
            ".llm-residue.toml": 'exclude = ["docs/templates/**", "vendor"]\n'
            'per_file_ignores = { "CHANGELOG.md" = ["citation-token"] }',
            "docs/templates/a.md": TOKEN,
            "docs/vendor/deep/b.md": TOKEN,
            "docs/CHANGELOG.md": TOKEN,
            "docs/other/docs/templates/c.md": TOKEN,
        }
    )
    monkeypatch.chdir(root / "docs")
    assert paths_found(".", "templates/a.md") == ["other/docs/templates/c.md"]


def test_walk_honours_gitignore_and_skips_environments(project):
    skipped = ["built/a.md", "docs/a.tmp.md", "node_modules/a.md", "env/a.md", ".git/a.md"]
    project({".gitignore": "built/\n*.tmp.md\n", "env/pyvenv.cfg": "", "a.txt": TOKEN})
    project(
        dict.fromkeys([*skipped, ".ipynb_checkpoints/a.md", ".github/a.md", "docs/a.MD"], TOKEN)
    )
    assert paths_found() == [".github/a.md", "docs/a.MD"]
    assert paths_found("docs") == ["docs/a.MD"]
    assert paths_found("built/a.md") == ["built/a.md"]


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ("", [2]),
        ('tracking = "all"', [1, 2]),
        ('tracking = "assistants"', [2]),
        ('tracking = "all"\ntracking_allow_hosts = ["Example.org"]', [2]),
        ('tracking = "all"\ntracking_allow_hosts = ["ample.org"]', [1, 2]),
        ('tracking = "all"\nallow = ["utm_source=chatgpt.com"]', [1]),
    ],
)
def test_tracking_settings(project, options, lines):
    project({".llm-residue.toml": options, "a.md": LINKS})
    assert [line for _, line, _ in found("a.md")] == lines


def test_code_blocks_adds_tokens_and_comments(project):
    page = (
        "```python\nrun() [cite: 3]\n# Would you like me to add tests?\n"
        "print('Would you like me to add tests?')\n# ... existing code ...\n```\n\n`[cite: 3]`\n"
    )
    project({"a.md": page})
    assert found() == []
    project({".llm-residue.toml": "code_blocks = true"})
    assert found() == [("a.md", 2, "citation-token"), ("a.md", 3, "chat-phrase")]


def test_own_form(project):
    form = """[[forms]]
    name = "acme"
    rule = "citation-token"
    vendor = "Acme"
    phrase = 'acme source \\d+'
    fix = "drop"
    """
    project({".llm-residue.toml": form, "a.md": "Done. Acme *source*\n12 `acme source 1`\n"})
    [finding] = check_paths(["a.md"]).findings
    assert (finding.column, finding.vendor, finding.fixable) == (7, "Acme", True)


FORM = '[[forms]]\nname = "a"\nrule = "chat-phrase"\n'


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("strip_traking = true", 'Did you mean "strip_tracking"'),
        ('mode = "enforced"', 'mode: unknown value "enforced". Did you mean "enforce"'),
        ('severity = { placeholders = "off" }', 'Did you mean "placeholder"'),
        ('severity = { placeholder = "warn" }', 'Did you mean "warning"'),
        ('exclude = "docs"', "exclude: expected a list"),
        ('code_blocks = "yes"', "expected true or false"),
        ("mode =", "is not valid TOML"),
        (FORM, 'either "pattern" or "phrase"'),
        (FORM + 'pattern = "("', "bad pattern"),
        (FORM + 'pattern = "(?<=a)b"', "bad pattern"),
        (FORM + 'pattern = "{nothing}"', "unknown term"),
        (FORM + 'pattern = "a"\nhit = "b"', 'does not find its own "hit"'),
        (FORM + 'pattern = "a"\ncue = "b"\nhit = "a"', 'must hold its "cue"'),
        (FORM + 'pattern = "a"\nhit = "`a`"', 'does not find its own "hit"'),
        (FORM + 'pattern = "a"\nhit = "a"\nmiss = "b a"', 'finds its own "miss"'),
        (FORM + 'pattern = "a"\nhit = "a"\nfile = "a.txt"', "not a kind of file"),
        (FORM + r"pattern = '\pL{1000}\pL{400}'", "cannot be compiled"),
        (FORM + r"pattern = 'a\C'", "split a character"),
        (FORM + 'pattern = "a*"', "matches empty text"),
        (FORM + 'pattern = "a"\nfix = "unwrap"', "needs a group"),
        (FORM + 'pattern = "a"\nunless = ["quote"]', 'Did you mean "quoted"'),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(project, options, message):
    project({".llm-residue.toml": options})
    with pytest.raises(SettingsError) as error:
        load_settings()
    assert str(error.value).startswith(".llm-residue.toml: ")
    assert message in str(error.value)


def test_settings_saved_on_windows(project):
    project(
        {"pyproject.toml": b'\xef\xbb\xbf[tool.llm-residue]\r\n# caf\xe9\r\nmode = "report"\r\n'}
    )
    assert load_settings().mode == "report"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_walk_finds_names_that_are_not_utf8(project):
    names = ["caf\udce9/a.md", "docs/caf\udce9.md"]
    project(dict.fromkeys(names, TOKEN))
    assert paths_found() == names


@pytest.mark.parametrize("file", ["a.md", "a.ipynb"])
def test_a_forms_miss_may_hold_what_other_forms_find(project, file):
    examples = f'hit = "acme"\nmiss = "I hope this helps! `acme`"\nfile = "{file}"'
    project({".llm-residue.toml": f'{FORM}pattern = "acme"\n{examples}'})
    assert [form.name for form in load_settings().forms] == ["a"]


def test_a_forms_example_may_be_a_comment_without_naming_a_file(project):
    form = f'{FORM}pattern = "acme"\nwithin = ["comment"]\nhit = "# by acme"'
    project({".llm-residue.toml": form, "a.py": "# acme\n"})
    assert [finding.form for finding in check_paths(["a.py"]).findings] == ["a"]


def test_a_named_folder_that_is_excluded_gets_a_notice(project):
    project({".llm-residue.toml": 'exclude = ["docs"]', "docs/a.md": "One [cite: 1]"})
    assert list(map(str, check_paths(["docs"]).notices)) == [
        "docs: is excluded, so it was not checked."
    ]
