import pytest

from llm_residue.formats.proof import proved
from llm_residue.formats.table import read_document
from llm_residue.model.text import Drop, Edit, Repair


def test_safe_and_unsafe_deletions_stay_apart():
    document = read_document("One two three four.", "markdown")
    plans = [(Drop(4, 7),), (Drop(8, 13, safe=False),)]
    assert proved(document, plans) == [(Edit(3, 7),), (Edit(7, 13, safe=False),)]


@pytest.mark.parametrize(("inserted", "is_kept"), [("\n", True), ("```\n", False)])
def test_a_repair_may_change_only_its_own_blocks(inserted, is_kept):
    text = "Intro\n\nSteps:\n- one\n\nEnd\n"
    at = text.index("- one")
    [edits] = proved(read_document(text, "markdown"), [(Repair(at, at, inserted),)])
    assert edits == (Edit(at, at, inserted),) * is_kept
