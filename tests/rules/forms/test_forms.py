"""Each form's own examples are its test."""

import tomllib
from pathlib import Path

import pytest
from residue import reviewed

from llm_residue import Settings, check_text, fix_text
from llm_residue.rules.forms import screen
from llm_residue.rules.forms.catalog import FOLDER, catalog
from llm_residue.rules.forms.fixes import UNSAFE_FIXES

ALL = Settings(tracking="all")
FORMS = catalog().forms
each_form = pytest.mark.parametrize("form", FORMS, ids=lambda form: form.name)


def found_by(forms, text, file):
    """The findings, if these were the only built-in forms."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screen.Screen, "cued_forms", lambda screen, folded: forms)
        return check_text(text, file, ALL)


def test_names_are_unique():
    files = [tomllib.loads(path.read_text("utf-8")) for path in Path(FOLDER).glob("*.toml")]
    terms = [name for file in files for kind in ("words", "terms") for name in file.get(kind, ())]
    assert sorted(terms) == sorted(catalog().terms)
    assert len({form.name for form in FORMS}) == len(FORMS)


@each_form
def test_hit_is_found_by_its_form(form):
    own = found_by([form], form.hit, form.file)
    assert own
    assert set(own) & set(check_text(form.hit, form.file, ALL))


@each_form
def test_hit_needs_its_form(form):
    others = [other for other in FORMS if other != form]
    assert found_by(others, form.hit, form.file) != check_text(form.hit, form.file, ALL)


@pytest.mark.parametrize(
    ("form", "wording"),
    [pytest.param(form, one, id=form.name) for form in FORMS for one in form.wordings],
)
def test_example_is_found_by_its_wording(form, wording):
    example = wording[0]
    assert found_by([form._replace(wordings=(wording,))], example, form.file)
    assert form.rule in {finding.rule for finding in check_text(example, form.file, ALL)}


@each_form
def test_miss_is_clean(form):
    assert form.miss
    assert check_text(form.miss, form.file, ALL) == []


@each_form
def test_fix(form):
    if form.fix in UNSAFE_FIXES:
        assert fix_text(form.hit, form.file, ALL) == form.hit
        assert reviewed(form.hit, form.file) == form.fixed
    else:
        assert fix_text(form.hit, form.file, ALL) == (form.fixed if form.fix else form.hit)
