"""The screen and partial parsing save time. Neither may change a finding."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import MARKUP, pages
from wordings import CUES, GAPS, disguised, parsed, wording

from llm_residue import Settings, check_text
from llm_residue.formats import markdown, restarts, rst, signs
from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
from llm_residue.rules import table
from llm_residue.rules.context import purpose, speech
from llm_residue.rules.forms.candidates import matches
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.screen import Screen, screen_for

FORMS = catalog().forms


def test_the_derived_cues_are_current():
    assert CUES["PATH"].read_text("utf-8") == CUES["text"](), "run python scripts/cues.py"


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)
def test_every_match_holds_the_cue(form):
    seeded = random.Random(form.name)
    pattern = parsed(form)
    matched = 0
    for _ in range(300 + 100 * len(form.wordings)):
        text = wording(pattern, seeded)
        odd_cases = text.replace("s", "ſ").replace("k", "\u212a")
        folded = Folded(seeded.choice([text, text.upper(), odd_cases, disguised(text, seeded)]))
        if any(matches(form, folded)):
            matched += 1
            assert form in screen_for(()).cued_forms(folded), folded.text
    assert matched


@st.composite
def residue(draw):
    seeded = draw(st.randoms(use_true_random=True))
    form = draw(st.sampled_from(FORMS))
    text = seeded.choice([form.hit, form.hit, form.miss, *dict(form.wordings)])
    if seeded.random() < 0.5:
        text = text.replace(" ", seeded.choice(GAPS), seeded.randrange(3))
    return disguised(text, seeded) if seeded.random() < 0.2 else text


# For the rules that have no forms, whole and in pieces.
DAMAGE = [
    *("```bash\nmake\n```python", "```\nmake\n``` Then rest.", "````\nx\n```", "```\n```"),
    *("[\n\\frac{a}{b}\n]", "[\nE = mc^2\n]", "( \\alpha + 1 )", "( O(n^2) )", "\\(x_1\\)"),
    *("\\[", "\\]", "[", "]", "$$", "\\sum_{i=1}^n x_i", "\\*\\*Bold\\*\\*", "\\## Title"),
    *("• one\n• two", "· one\n· two", "⸻", "[a link](https://example.org)", "## Title"),
    *("| a | b |\n|---|---|\n| 1 | 2 |", "Steps:\n- one\n- two", "> [!NOTE]\n> Rest."),
    *(
        "import a\nimport b",
        "f(a);\n}",
        "int f() {",
        "a:\n  b: 1\n  c: 2",
        "├── a\n└── b",
        "python",
    ),
    *("`def f():     pass`", "a\tb\nc\td\ne\tf", "| a | b |\n\n|---|---|", "1. ```sh\nmake\n```"),
    *("## ## Title", "## A title**", "**", "](https://example.org)", "\t1.\tBuild", "## Title#"),
    *("**Jobs:** * Sync.", "`f() {\ng();\n}`", "- -   Sync", "\\---", "$$\\[\\mu\\]$$"),
    *("<!-- AI SECTION -->", "# @ai-generated", "llm-residue: ignore", "<!-- llm-residue: off -->"),
]
DOCUMENTED = ['def f():\n    """', '    """', '"""', "# %% [markdown]", "# %%", "# Words", "x = 1"]
SAMPLES = {**MARKUP, "code.py": MARKUP["code.py"] + DOCUMENTED}


def without_screens(patch):
    patch.setattr(Screen, "cued_forms", lambda screen, folded: screen.forms)
    patch.setattr(table, "has_label_cue", lambda text: True)
    patch.setattr(signs, "of_broken_fence", signs.is_markdown)
    patch.setattr(signs, "of_loose_code", lambda passage: passage.format == "markdown")
    pages_and_docstrings = ("markdown", "mdx", "quarto", "rst", "docstring")
    for sign in ("of_stray_math", "of_foreign_markup"):
        patch.setattr(signs, sign, lambda passage: passage.format in pages_and_docstrings)
    for guard in ("_speaks_of_templates", "_may_set_role"):
        patch.setattr(purpose, guard, lambda document: True)
    patch.setattr(speech, "_names_a_chat", lambda document: True)
    patch.setattr(markdown, "markdown_restarts", lambda text, body: [0])
    patch.setattr(rst, "rst_restarts", lambda text: [0])


@pytest.mark.parametrize(
    "name", ["page.md", "page.qmd", "page.rst", "page.html", "code.ts", "code.py"]
)
@settings(derandomize=True, deadline=None, max_examples=200)
@given(data=st.data(), renderer=st.sampled_from([None, "github", "mkdocs"]))
def test_findings_equal_those_of_a_full_parse_with_no_screen(name, data, renderer):
    page = data.draw(pages(SAMPLES[name], st.one_of(residue(), st.sampled_from(DAMAGE))))
    chosen = Settings(renderer=renderer)
    quick = check_text(page, name, chosen)
    with pytest.MonkeyPatch.context() as patch:
        without_screens(patch)
        assert check_text(page, name, chosen) == quick


def test_long_yaml_is_read_in_parts_as_it_is_whole(monkeypatch):
    entry = "- text: |\n    # [cite: 1]\n    key: a\n  # Kept [cite: 2]\n# For a week [cite: 3].\n"
    whole = check_text(entry * 20, "data.yml")
    assert [found.text for found in whole] == ["[cite: 2]", "[cite: 3]"] * 20
    monkeypatch.setattr(restarts, "YAML_PART", 1)
    assert len(restarts.yaml_restarts(entry * 20)) == 20
    assert check_text(entry * 20, "data.yml") == whole


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("_Ask me_ tomorrow", ["Ask me"]),
        ("ask me tomorrow", ["ask me"]),
        ("ask me to go", ["ask me to"]),
        ("task me, ask men, éask me", []),
    ],
)
def test_a_phrase_matches_whole_words(text, found):
    form = Form("ask", "chat-phrase", phrase="ask me(?: to)?")
    assert [match.text for match in matches(form, Folded(text))] == found
