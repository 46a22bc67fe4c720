import re
import runpy
from pathlib import Path

import pytest

from llm_residue import check_text, fix_text
from llm_residue.rules.table import RULES
from llm_residue.run.settings.load import load_settings

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "rule_pages.py"))
DOCS, TEXTS, PAGES = SCRIPT["DOCS"], SCRIPT["TEXTS"], SCRIPT["pages"]()
each_page = pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)


@each_page
def test_page_is_current(path):
    assert path.read_text("utf-8") == PAGES[path], "run python scripts/rule_pages.py"


def test_no_page_or_text_outlives_its_rule():
    assert {path.stem for path in (DOCS / "rules").iterdir()} == {"index", *RULES}
    assert TEXTS.keys() == RULES.keys()


@each_page
def test_examples_are_shown_as_code(path):
    assert check_text(PAGES[path], path) == []


@pytest.mark.parametrize(
    "rule", [rule for rule, texts in TEXTS.items() if "example" in texts and "command" not in texts]
)
def test_example_breaks_its_rule(rule, project, check_json):
    texts = TEXTS[rule]
    project({".llm-residue.toml": texts.get("setup", ""), "page.md": texts["example"]})
    assert [finding["rule"] for finding in check_json("page.md")[1]["findings"]] == [rule]


def test_own_forms_examples_work(project):
    examples = re.findall(r"```toml\n(.*?)```", PAGES[DOCS / "own-forms.md"], re.DOTALL)
    project({"pyproject.toml": "".join(examples)})
    settings = load_settings()
    assert len(settings.forms) == 2
    for form in settings.forms:
        assert [finding.rule for finding in check_text(form.hit, settings=settings)] == [form.rule]
        assert fix_text(form.hit, settings=settings) == (form.fixed or form.hit)
