import pytest
from markdown_it import MarkdownIt
from residue import found, unmarked

from llm_residue import check_text, fix_text
from llm_residue.model.settings import Settings

PROSE = "\n## Logs\n\nThey rotate daily.\n"
BROKEN = [
    ("unclosed", f"⟦```sh⟧\nmake\n{PROSE}"),
    ("unclosed", "⟦~~~sh⟧\nmake\n\nThen the job runs hourly.\n"),
    ("unclosed", "⟦```sh⟧\nmake\n\n然后任务每小时运行一次。\n"),
    ("unclosed", "⟦```sh⟧\nmake\nthen\n```python\nrun()\n```\n"),
    ("unclosed", f"⟦```sh⟧\nmake\n``\n{PROSE}"),
    ("unclosed", "1. Build it:\n\n   ⟦```sh⟧\n   make\n\n   Then the job runs.\n2. Wait.\n"),
    ("glued", f"⟦```python⟧\nrun()```\n{PROSE}"),
    ("glued", f"⟦```python⟧\nrun()\n```That runs it.\n{PROSE}"),
    ("glued", f"⟦```python⟧\nrun()```\n{PROSE}\n```\nmake\n```\n"),
    ("short", f"⟦````sh⟧\nmake\n```\n{PROSE}"),
    ("stray", f"```sh\nmake\n```\n⟦```⟧\n{PROSE}"),
    ("stray", f"make all\n⟦```⟧\n{PROSE}\n```sh\nmake\n```\n"),
    ("empty", "Jobs run hourly.\n⟦```⟧\n"),
    ("nested", f"Write this:\n\n⟦```md⟧\n# Jobs\n\n```sh\nmake\n```\n\nDone.\n```\n{PROSE}"),
    (
        "nested",
        f"Write:\n\n⟦```md⟧\n```sh\nmake\n```\n\nIt says:\n```\nok\n```\n\nEnd.\n```\n{PROSE}",
    ),
]
WHOLE = [
    f"````md\n```sh\nmake\n```\n````\n{PROSE}",
    f"Start with:\n\n````\n```sh\n````\n{PROSE}",
    f"Start with:\n\n```\n```python\n```\n{PROSE}",
    "Build it:\n\n```sh\nmake\n\n# Then install the tool.\nmake install\n",
    "```sql\nSELECT 1;\n\nDROP TABLE jobs IF EXISTS.\n",
    f"```sh\nmake\n````\n{PROSE}",
    f"- Run:\n\n  ```sh\n  make\n{PROSE}",
    f'```\n=== "C"\n\n    ``` c\n    int a;\n    ```\n```\n{PROSE}',
    f'```python\nhint = """\nWrite:\n```py\ngo()\n```<end>\n\nStop the run.\n"""\n```\n{PROSE}',
    f"- Run:\n\n  ```sh\n  make\n- Then:\n\n```\nls\n```\n{PROSE}",
    f"- Run:\n\n    ```sh\n  make\n  ```\n{PROSE}",
    f"> ```sh\nmake\n```\n{PROSE}",
    f"Use ```make``` here.\n{PROSE}",
    f":::{{note}}\n```sh\nmake\n:::\n{PROSE}\n```sh\nls\n```\n",
    f"<!--\n```sh\n-->\n{PROSE}",
    f"```sh\nmake\n``` [cite: 3]\n{PROSE}",
    f"`````{{note}}\n```sh\nmake\n````\n\nRun it twice a day.\n`````\n{PROSE}",
]


def fences(text, name="page.md", **settings):
    return [f for f in check_text(text, name, Settings(**settings)) if f.rule == "broken-fence"]


@pytest.mark.parametrize("name", ["page.md", "page.mdx", "page.qmd"])
@pytest.mark.parametrize(("fault", "example"), BROKEN)
def test_one_finding_names_the_fault(fault, example, name):
    text, [expected] = unmarked(example)
    assert [(f.text, f.form) for f in fences(text, name)] == [(expected, f"{fault}-fence")]
    assert fix_text(text, name) == text


@pytest.mark.parametrize("text", WHOLE)
def test_a_page_that_renders_well_passes(text):
    assert fences(text) == []


@pytest.mark.parametrize(("fault", "example"), BROKEN)
def test_what_follows_is_checked_and_fixed(fault, example):
    text = unmarked(example)[0] + "\nLogs are kept for a week{}.\n"
    if fault != "empty":
        assert found("citation-token", text.format(" [cite: 3]")) == ["[cite: 3]"]
        assert fix_text(text.format(" [cite: 3]")) == text.format("")


def test_the_code_itself_stays_exempt():
    text = f"```sh\necho [cite: 1]\n{PROSE}\n```python\nrun()  # I hope this helps!\n```\n"
    assert [finding.rule for finding in check_text(text)] == ["broken-fence"]


def test_each_broken_fence_is_reported():
    assert [f.line for f in fences(f"```sh\nmake```\n{PROSE}\n" * 3)] == [1, 8, 15]


@pytest.mark.parametrize("text", ["Build it:\n\n```sh\nmake\n", f"```sh\nmake\n````\n{PROSE}"])
def test_mkdocs_needs_a_closer_that_matches(text):
    [finding] = fences(text, renderer="mkdocs")
    assert "MkDocs shows it and any code as plain text" in finding.message
    assert fences(text, renderer="github") == []


def test_a_page_with_paired_fences_is_not_parsed(monkeypatch):
    monkeypatch.setattr("llm_residue.formats.source.read_document", None)
    text = f"# Jobs\n\n```sh\nmake\n```\n\n- Then:\n\n  ````md\n  ```\n  ````\n{PROSE}"
    assert check_text(text) == []


@pytest.mark.parametrize("code", ["make\n```", "make\n   ```", "   make\n```", "   a\n\nb\n```"])
def test_a_block_that_leaves_its_list_item_is_reported_once(code):
    text = f"1. Build it:\n\n   ```sh\n{code}\n{PROSE}\n" * 2
    assert [f.form for f in check_text(text)] == ["outdented-fence"] * 2
    assert "## Logs" in MarkdownIt().render(text)
    assert fences(text, "page.qmd") == []


def test_a_closer_that_is_indented_too_far_closes_nothing():
    text = f"```sh\nmake\n    ```\n{PROSE}\n```sh\nls\n```\n"
    assert [f.line for f in fences(text)] == [1]
    assert "## Logs" in MarkdownIt().render(text)
