import logging
from pathlib import Path

import pytest
from nbconvert import MarkdownExporter
from traitlets.config import Config

from llm_residue import ResidueError

PREPROCESSOR = "llm_residue_jupyter.preprocessor.ResiduePreprocessor"
LINK = "https://example.org/a?utm_source=chatgpt.com"


@pytest.fixture
def export(caplog):
    caplog.set_level(logging.INFO)

    def run(config=None, **options):
        config = {"ResiduePreprocessor": options, **(config or {})}
        exporter = MarkdownExporter(Config(config), preprocessors=[PREPROCESSOR])
        return exporter.from_filename("nb.ipynb")[0]

    return run


@pytest.mark.parametrize(("mode", "code"), [("warn", 0), ("enforce", 1)])
def test_the_command(project, notebook, run_module, mode, code):
    project({"d/nb.ipynb": notebook(("code", "x = 1"), ("markdown", "True. [cite: 2]"))})
    flags = [f"--Exporter.preprocessors={PREPROCESSOR}", f"--ResiduePreprocessor.mode={mode}"]
    result = run_module("nbconvert", "--to", "html", "d/nb.ipynb", *flags)
    assert result.returncode == code
    assert result.stderr.count("d/nb.ipynb:cell_2:1:7: citation-token") == 1
    assert "Traceback" not in result.stderr
    assert Path("d/nb.html").exists() == (code == 0)


def test_modes_come_from_the_settings_unless_given(project, notebook, export, caplog):
    project(
        {"nb.ipynb": notebook(("markdown", "A. [cite: 2]")), ".llm-residue.toml": 'mode="enforce"'}
    )
    for options in ({}, {"mode": "warn", "strict": True}):
        with pytest.raises(ResidueError, match=r"nb\.ipynb: holds residue"):
            export(**options)
    caplog.clear()
    assert "[cite: 2]" in export(mode="report", strict=True)
    assert {record.levelname for record in caplog.records} == {"INFO"}
    assert "would fail" in caplog.text


def test_stripped_links_do_not_count(project, notebook, export, caplog):
    text = notebook(("markdown", f"[a]({LINK}) `{LINK}` [cite: 2]"), ("code", f"get('{LINK}')"))
    project({"nb.ipynb": text})
    output = export(strip_tracking=True)
    assert f"[a](https://example.org/a) `{LINK}`" in output
    assert f"get('{LINK}')" in output
    assert "tracking-param" not in caplog.text
    assert f"nb.ipynb:cell_1:1:{2 * len(LINK) + 10}: citation-token" in caplog.text
    assert Path("nb.ipynb").read_text() == text


def test_removed_cells_are_not_checked_but_are_counted(project, notebook, export, caplog):
    project(
        {"nb.ipynb": notebook(("markdown", "A. [cite: 1]", "cut"), ("markdown", "B. [cite: 2]"))}
    )
    export({"TagRemovePreprocessor": {"remove_cell_tags": ["cut"]}})
    assert "[cite: 1]" not in caplog.text
    assert "nb.ipynb:cell_2:1:4" in caplog.text


def test_an_excluded_notebook_passes(project, notebook, export):
    project(
        {
            "nb.ipynb": notebook(("markdown", "A. [cite: 2]")),
            ".llm-residue.toml": 'exclude=["nb.*"]',
        }
    )
    assert "[cite: 2]" in export(mode="enforce")


def test_a_clean_export_is_unchanged(project, notebook, export):
    project({"nb.ipynb": notebook(("markdown", "[a](https://example.org/?q=1)"), ("code", "x"))})
    plain = MarkdownExporter().from_filename("nb.ipynb")[0]
    assert export(mode="enforce", strip_tracking=True) == plain
