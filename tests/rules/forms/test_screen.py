"""Every match of a form holds its cue."""

import random

import pytest
from wordings import CUES, disguised, parsed, wording

from llm_residue.formats.fold import Folded
from llm_residue.model.form import Form
from llm_residue.rules.forms.candidates import matches
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.screen import screen_for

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
