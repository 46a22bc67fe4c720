import pytest
from residue import found, reviewed, table

from llm_residue import fix_text

LINKS = table(
    md=[
        "See [gauge.py](⟦/Users/kim/code/tides/gauge.py:12⟧).",
        "See [gauge.py](⟦file:///c:/Users/Kim%20Lee/gauge.py#L3⟧).",
        "See [gauge.py](<⟦/home/kim/my tides/gauge.py⟧>).",
        "See [the sources](⟦/home/kim/Projects/tides⟧).",
        r"![Chart](⟦C:\Users\kim\My Pictures\chart (1).png⟧)",
        "![Chart](⟦D:/tides/chart.png⟧)",
        "![Chart](⟦/mnt/data/chart.png⟧)",
        '<img src="⟦/Users/kim/Desktop/chart.png⟧">',
        "See [it][a].\n\n[a]: ⟦file:///home/kim/a.pdf⟧",
    ],
    rst=[
        "See `the log <⟦file:///home/kim/log.txt⟧>`_.",
        ".. image:: ⟦/Users/kim/Desktop/chart.png⟧",
        ".. _log: ⟦file:///home/kim/log.txt⟧",
    ],
    py=['"""See [gauge.py](⟦/Users/kim/code/gauge.py⟧)."""\n'],
    html=['<a href="⟦file:///home/kim/log.html⟧">Log</a>'],
)
LOOK_ALIKES = table(
    md=[
        "Logs are in /home/kim/logs/a.txt, or at file:///home/kim/logs/a.txt.",
        "Write `[log](/home/kim/logs/a.txt)` for a link.",
        "See [home](/home/), [setup](/home/guides/setup) and [this](/home/guides/a.html).",
        "![Logo](/home/images/logo.png) ![Hero](/home/hero.png)",
        "Open [the manual](file:///usr/share/doc/tides/index.html).",
        "Open [the report](file:///Users/you/report.html).",
        "Pass a path, as in open </home/kim/logs/a.txt>.",
        "See [Wikipedia](w:/Tide) and [a note](https://example.org/home/kim/a.py).",
    ],
    py=["# See [gauge.py](/Users/kim/code/gauge.py).\n"],
)


@pytest.mark.parametrize(("name", "text", "targets"), LINKS + LOOK_ALIKES)
def test_links(project, name, text, targets):
    assert found("local-link", text, name) == targets


def test_a_site_may_have_a_home_folder(project):
    page = "See [setup](/home/guides/setup.md)."
    assert found("local-link", page, "docs/page.md")
    project({"docs/home/guides/setup.md": ""})
    assert not found("local-link", page, "docs/page.md")


@pytest.mark.parametrize(
    ("target", "relative"),
    [
        ("/Users/kim/tides/src/gauge.py:12", "../src/gauge.py#L12"),
        ("file:///c:/tides/src/gauge.py#L3-L4", "../src/gauge.py#L3-L4"),
        (r"C:\tides\docs\my chart.png", "my%20chart.png"),
        ("/Users/kim/tides/gauge.py", "../gauge.py"),
        ("/Users/kim/tides/lost.py", "/Users/kim/tides/lost.py"),
    ],
)
def test_a_file_of_the_project_gets_a_relative_link(project, target, relative):
    project({"src/gauge.py": "", "gauge.py": "", "docs/my chart.png": ""})
    page = f"See [it]({target})."
    assert fix_text(page, "docs/page.md") == page
    assert reviewed(page, "docs/page.md") == f"See [it]({relative})."
