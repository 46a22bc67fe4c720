"""The screen and partial parsing save time. Neither may change a finding."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import MARKUP, pages
from wordings import CUES, GAPS, disguised, parsed, wording

from llm_residue import check_text
from llm_residue.formats import markdown, rst
from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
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


@pytest.mark.parametrize("name", ["page.md", "page.qmd", "page.rst", "page.html", "code.ts"])
@settings(derandomize=True, deadline=None, max_examples=200)
@given(data=st.data())
def test_findings_equal_those_of_a_full_parse_with_no_screen(name, data):
    page = data.draw(pages(MARKUP[name], residue()))
    quick = check_text(page, name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Screen, "cued_forms", lambda screen, folded: screen.forms)
        patch.setattr(markdown, "markdown_restarts", lambda text, body: [0])
        patch.setattr(rst, "rst_restarts", lambda text: [0])
        assert check_text(page, name) == quick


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
