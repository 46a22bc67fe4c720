"""Each form's own examples are its test."""

import pytest

from llm_residue import Settings, check_text, fix_text
from llm_residue.formats.fold import Folded
from llm_residue.rules.forms.candidates import matches
from llm_residue.rules.forms.catalog import catalog

ALL = Settings(tracking="all")
FORMS = catalog().forms
each_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)


def test_names_are_unique():
    assert len({form.name for form in FORMS}) == len(FORMS)


@each_form
def test_hit_is_found_by_its_form(form):
    texts = {form.hit[match.start : match.end] for match in matches(form, Folded(form.hit))}
    findings = check_text(form.hit, form.file, ALL)
    assert any(f.rule == form.rule and f.text in texts and form.what in f.message for f in findings)


@each_form
def test_miss_is_clean(form):
    assert form.miss
    assert check_text(form.miss, form.file, ALL) == []


@each_form
def test_fix(form):
    assert fix_text(form.hit, form.file, ALL) == (form.fixed if form.fix else form.hit)
