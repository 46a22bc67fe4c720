"""Screens and partial parsing save time. They may not change a finding of any rule."""

import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from no_screens import without_screens
from pages import MARKUP, pages
from wordings import GAPS, disguised

from llm_residue import check_text, lint_draft, load_settings
from llm_residue.formats import restarts
from llm_residue.formats.fold import Folded
from llm_residue.formats.sentences import words
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.table import RULES
from llm_residue.rules.wording.features import runs
from llm_residue.rules.wording.scorer import cue_offsets
from llm_residue.rules.wording.weights import screens

SETTINGS = """
tracking = "all"
severity = { hedged-name = "error" }
banned_phrases = ["simply run"]
retired_names = { old_job = "new_job" }
versions = { v1 = ["start_job"], v2 = ["run_job"] }
packages = ["tides"]
short_draft_words = 3
"""
SOURCES = [{"url": "https://example.org/guide", "text": "Call `run_job`."}]
# What each rule finds, besides the examples of its forms. The first is a finding by itself.
RESIDUE = {
    "chat-phrase": [
        "If you want, I can turn this into a checklist for your team.",
        "Here is the revised version of your notes, with clearer headings:",
        "Tell me which part you'd like expanded, and I'll rewrite it.",
        "好的，下面是为你整理的笔记：",
        "如果你需要，我可以帮你继续整理。",
        "Конечно! Если хочешь, могу объяснить подробнее.",
        "¿Quieres que te prepare un resumen?",
        "원하시면 더 자세히 정리해 드릴까요?",
    ],
    "broken-fence": [
        *("```bash\nmake\n```python", "```\nmake\n``` Then rest.", "````\nx\n```", "```\n```"),
        *("1. ```sh\nmake\n```", "- ```\n- ```"),
    ],
    "broken-code": [
        *("import a\nimport b", "f(a);\n}", "int f() {", "a:\n  b: 1\n  c: 2", "├── a\n└── b"),
        *("python", "`def f():     pass`", "`f() {\ng();\n}`", "a = 1", "graph TD\n  A"),
        *("Read\n  ↓\nStore", "tides \\\n  -p 4", "`tides \\ -p 4`", "`# Go import a b`"),
    ],
    "broken-math": [
        *("[\n\\frac{a}{b}\n]", "[\nE = mc^2\n]", "( \\alpha + 1 )", "( O(n^2) )", "\\(x_1\\)"),
        *("\\[", "\\]", "[", "]", "$$", "\\sum_{i=1}^n x_i", "- [\nE = mc^2\n]", "$$\\[\\mu\\]$$"),
    ],
    "foreign-markup": [
        *("\\*\\*Bold\\*\\*", "\\## Title", "• one\n• two", "· one\n· two", "⸻", "## Title"),
        *("[a link](https://example.org)", "| a | b |\n|---|---|\n| 1 | 2 |", "a\tb\nc\td\ne\tf"),
        *("| a | b |\n\n|---|---|", "## ## Title", "## A title**", "**", "](https://example.org)"),
        *("\t1.\tBuild", "## Title#", "**Jobs:** * Sync.\n* Rest.", "**Jobs: ** sync", "◦ a\n◦ b"),
    ],
    "unrendered-markup": ["Steps:\n- one\n- two", "> [!NOTE]\n> Rest."],
    "ai-label": ["<!-- END AI SECTION -->", "<!-- AI SECTION -->", "# @ai-generated"],
    "unused-suppression": ["<!-- llm-residue: off -->", "llm-residue: ignore", "# LLM_Residue: on"],
    "uncited": ["Jobs run every hour."],
    "unknown-link": ["See https://example.org/other."],
    "unknown-name": ["Call `tides.ebb`.", "import tides", "tides.flow(hour=1)", ">>> tides.ebb()"],
    "hedged-name": ["Call `halt_job` or something similar."],
    "banned-phrase": ["Then simply run it."],
    "retired-name": ["Call `old_job`."],
    "version-mix": ["```python\nstart_job()\nrun_job()\n```", ">>> start_job(run_job)"],
}
for form in catalog().forms:
    RESIDUE.setdefault(form.rule, []).extend([form.hit, form.miss, *dict(form.wordings)])

DOCUMENTED = ['def f():\n    """', '    """', '"""', "# %% [markdown]", "# %%", "# Words", "x = 1"]
SAMPLES = {**MARKUP, "code.py": MARKUP["code.py"] + DOCUMENTED}
# Texts that others hold: what opens one, what starts its further lines, and what closes it.
HOLDERS = [
    ("page.md", "---\ndescription: >\n  ", "  ", "\n---\n"),
    ("page.md", "```{code-cell} python\n# ", "# ", "\n```\n"),
    ("page.qmd", "```{r}\n#| fig-cap: |\n#|   ", "#|   ", "\n```\n"),
    ("code.py", 'def f():\n    r"""Run.\n\n    ', "    ", '\n    """\n'),
    ("code.py", "# %% [markdown]\n# ", "# ", "\n"),
    ("code.py", "# Databricks notebook source\n# MAGIC %md\n# MAGIC ", "# MAGIC ", "\n"),
    ("code.py", 'import marimo as mo\n\nmo.md(r"""\n', "", '\n""")\n'),
    ("de.po", 'msgid "Run"\nmsgstr ""\n"', None, '"\n'),
]
often = settings(derandomize=True, deadline=None, database=None, max_examples=150)


@pytest.fixture(scope="module")
def chosen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / ".llm-residue.toml").write_text(SETTINGS)
    (folder / "tides.py").write_text("def flow(day): ...\n")
    return load_settings(folder)


@st.composite
def residue(draw):
    seeded = random.Random(draw(st.integers()))
    text = seeded.choice(RESIDUE[seeded.choice(sorted(RESIDUE))])
    if seeded.random() < 0.5:
        text = text.replace(" ", seeded.choice(GAPS), seeded.randrange(3))
    return disguised(text, seeded) if seeded.random() < 0.2 else text


options = st.fixed_dictionaries(
    {
        "renderer": st.sampled_from([None, "github", "mkdocs"]),
        "thorough": st.booleans(),
        "code_blocks": st.booleans(),
    }
)


def assert_same(check):
    quick = check()
    with pytest.MonkeyPatch.context() as patch:
        without_screens(patch)
        assert check() == quick


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_has_residue_here(rule, chosen):
    def rules_in(text):
        found = check_text(text, "page.md", chosen._replace(renderer="mkdocs"))
        drafted = lint_draft(text, SOURCES, settings=chosen).results
        return {one.rule for one in found} | {one.rule for one in drafted if one.findings}

    assert any(rule in rules_in(f"{text}\n") for text in RESIDUE[rule])


@pytest.mark.parametrize("name", SAMPLES)
@often
@given(data=st.data(), changed=options)
def test_in_files(name, chosen, data, changed):
    page = data.draw(pages(SAMPLES[name], residue()))
    assert_same(lambda: check_text(page, name, chosen._replace(**changed)))


@pytest.mark.parametrize(("name", "opener", "margin", "closer"), HOLDERS)
@often
@given(texts=st.lists(residue(), min_size=1, max_size=3), changed=options)
def test_in_embedded_texts(name, opener, margin, closer, chosen, texts, changed):
    text = "\n\n".join(texts)
    if margin is None:
        text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", '\\n"\n"')
    page = opener + text.replace("\n", f"\n{margin or ''}") + closer
    assert_same(lambda: check_text(page, name, chosen._replace(**changed)))


@often
@given(draft=pages(SAMPLES["page.md"], residue()))
def test_in_drafts(chosen, draft):
    assert_same(lambda: lint_draft(draft, SOURCES, settings=chosen))


def test_the_scorers_cues_are_found_however_they_are_spelled():
    respelled = str.maketrans({",": "，", "!": "！", "е": "ё", "'": "’"})
    for cue in screens().cues:
        text = re.sub(" (?=[,!])", "", cue)
        turkish = re.sub("^i", "İ", text)
        for written in (text, text.capitalize(), text.translate(respelled), turkish):
            folded = Folded(f"好。 {written} …")
            assert cue not in runs(words(written)) or list(cue_offsets(folded)), written


def test_long_yaml_is_read_in_parts_as_it_is_whole(monkeypatch):
    entry = "- text: |\n    # [cite: 1]\n    key: a\n  # Kept [cite: 2]\n# For a week [cite: 3].\n"
    whole = check_text(entry * 20, "data.yml")
    assert [found.text for found in whole] == ["[cite: 2]", "[cite: 3]"] * 20
    monkeypatch.setattr(restarts, "YAML_PART", 1)
    assert len(restarts.yaml_restarts(entry * 20)) == 20
    assert check_text(entry * 20, "data.yml") == whole
