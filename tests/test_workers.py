import pytest

from llm_residue.commands import workers


@pytest.fixture
def many_files(project):
    files = {f"docs/{n:02}.md": f"Page {n}. [cite: {n}]\n" * (n % 3) for n in range(60)}
    files["docs/30.ipynb"] = "{"
    files[".llm-residue.toml"] = 'per_file_ignores = { "1*.md" = ["citation-token"] }'
    return project(files)


def test_workers_give_the_same_report_in_the_same_order(many_files, check_json, monkeypatch):
    alone = check_json()
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    assert check_json() == alone
    code, report = alone
    assert (code, len(report["findings"]), len(report["errors"])) == (2, 50, 1)


def test_a_file_and_its_link_are_fixed_once(many_files, check_json, monkeypatch):
    (many_files / "docs/02-link.md").symlink_to("02.md")
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    _, report = check_json("--fix")
    assert (report["findings"], len(report["errors"])) == ([], 1)
    assert (many_files / "docs/02.md").read_text() == "Page 2.\nPage 2.\n"
