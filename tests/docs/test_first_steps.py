"""The README's first screen and Getting started, run as they are written."""

import re
import shlex
from pathlib import Path

import pytest
from builds import run

from llm_residue.commands.cli import main

ROOT = Path(__file__).parents[2]
PASTE = "# Cache\n\nEntries expire hourly [cite: 3].\n\nQuestions go to [Your Name].\n"


def blocks(page, language):
    text = (ROOT / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def steps(*programs):
    """The guide's command lines for these programs, as arguments."""
    lines = "".join(blocks("docs/index.md", "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith(programs)]


def assert_prints(session, capsys):
    command, _, output = session.partition("\n")
    assert main(command.split()[2:]) == 1
    assert capsys.readouterr().out == output


def test_the_readme_shows_what_its_paste_gives(project, capsys):
    project({"docs/cache.md": blocks("README.md", "markdown")[0]})
    assert_prints(blocks("README.md", "console")[0], capsys)


def test_the_guide_shows_what_a_first_check_gives(project, capsys):
    [settings] = blocks("docs/index.md", "toml")
    project({".llm-residue.toml": settings, "mkdocs.yml": "site_name: A\n", "docs/cache.md": PASTE})
    assert_prints(blocks("docs/index.md", "console")[0], capsys)


@pytest.mark.parametrize("host", ["mkdocs", "sphinx"])
def test_the_guide_ends_in_a_green_guarded_build(host, project):
    [settings], [plugins], [conf] = (blocks("docs/index.md", x) for x in ("toml", "yaml", "python"))
    if host == "mkdocs":
        page, text = "docs/index.md", PASTE
        project({".llm-residue.toml": settings, "mkdocs.yml": f"site_name: A\n{plugins}"})
    else:
        page, text = "docs/index.rst", PASTE.replace("# Cache", "Cache\n=====")
        project({"docs/conf.py": conf})
    root = project({page: text})
    [build] = steps(host)

    assert [main(arguments) for arguments in steps("llm-residue check")] == [1, 0, 0]
    assert "[cite: 3]" not in (root / page).read_text()
    assert run(host, *build).code == 0

    project({page: (root / page).read_text() + "\nLogs rotate daily [cite: 4].\n"})
    guarded = run(host, *build)
    assert guarded.code != 0
    assert [rule for _, rule in guarded.findings] == ["citation-token"]
