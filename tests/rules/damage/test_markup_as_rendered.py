"""Render damaged and mended pages with the real hosts. Each host builds once, for all cases."""

import html
import shutil
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import pytest
from builds import mkdocs, notebook, sphinx
from markdown_it import MarkdownIt

from llm_residue import check_text, lint_draft
from llm_residue.commands.cli import main
from llm_residue.model.settings import Settings


class Case(NamedTuple):
    rule: str
    text: str
    damage: str  # in the HTML of the damaged page only
    mended: str  # in the HTML of the mended page only
    by_hand: str = ""  # the mended page, where there is no fix


LOGS = "\n## Logs\n\nThey rotate daily.\n"
FENCE = Case(
    "broken-fence",
    f"```text\nmake\n{LOGS}\n```text\nls\n```\n",
    "## Logs",
    "<h2",
    f"```text\nmake\n```\n{LOGS}\n```text\nls\n```\n",
)
LOST_MATH = "The height is\n\n[\nh = \\cos t\n]\n"
CODE = "def height(hour):\n    return tides[hour]\n"
FLAT_CODE = "`def height(hour):     return tides[hour]`\n"
TREE = "├── gauges/\n└── tides.py\n"
ALERT = "> [!TIP]\n> Run.\n"
MKDOCS = {
    "fence": FENCE,
    "open": Case("broken-fence", "```sh\nmake\n", "<p>```sh", "<pre>", "```sh\nmake\n```\n"),
    "label": Case("paste-debris", "Bash\n\n```\nmake\n```\n", "<p>Bash</p>", "language-bash"),
    "wrapper": Case("paste-debris", f"```markdown{LOGS}```\n", "## Logs", "<h2"),
    "unfenced": Case("broken-code", CODE, "<p>def", "<pre>", f"```\n{CODE}```\n"),
    "flattened": Case("broken-code", FLAT_CODE, "<p><code>def", "<pre>", f"```\n{CODE}```\n"),
    "tree": Case("broken-code", TREE, "<p>├──", "<pre>", f"```\n{TREE}```\n"),
    "outdented": Case(
        "broken-fence",
        "- Run:\n\n    ```sh\nmake\n```\n",
        "sh\nmake",
        "<pre>",
        "```sh\nmake\n```\n",
    ),
    "tabs": Case("foreign-markup", "Job\tHour\nsync\t3\nprune\t4\n", "<p>Job", "<table>"),
    "rows": Case("foreign-markup", "| a | b |\n\n|---|---|\n\n| 1 | 2 |\n", "<p>| a", "<table>"),
    "marks": Case("foreign-markup", "## ## Logs\n", "## Logs", ">Logs</h2>"),
    "stars": Case("foreign-markup", "## Daily logs**\n", "logs**", "logs</h2>"),
    "spaced": Case("foreign-markup", "**Logs: ** rotate.\n", "**", "<strong>"),
    "anchor": Case("foreign-markup", "## Logs¶\n", "Logs¶</h2>", "Logs</h2>"),
    "math": Case("broken-math", LOST_MATH, "<p>[\nh", 'class="arithmatex"'),
    "bold": Case("foreign-markup", "It \\*\\*drifts\\*\\*.\n", "**drifts**", "<strong>"),
    "bullets": Case("foreign-markup", "\t•\ta name\n\t•\tan hour\n", "<code>•", "<li>a name"),
    "list": Case("unrendered-markup", "It takes:\n- a name\n", "- a name", "<li>a name"),
    "table": Case("unrendered-markup", "The jobs:\na | b\n--|--\n1 | 2\n", "a | b", "<table>"),
    "alert": Case("unrendered-markup", ALERT, "[!TIP]", "admonition tip", "!!! tip\n    Run.\n"),
}
SPHINX = {
    "link.rst": Case("foreign-markup", "See [logs](https://a.org/l).\n", "[logs](", ">logs</a>"),
    "heading.rst": Case("foreign-markup", "## Logs\n", "## Logs", "<h2>", "Logs\n----\n"),
    "code.rst": Case("foreign-markup", "```sh\nmake\n```\n", "`sh", "<pre>", "::\n\n   make\n"),
    "inline.rst": Case("broken-math", "With \\( \\mu = 3 \\).\n", "( mu = 3 )", 'class="math'),
    "display.rst": Case("broken-math", "\\[\nh = \\pi\n\\]\n", "h = pi", 'class="math'),
    "fence.md": FENCE,
    "myst.md": Case("broken-math", "With \\( x^2 \\).\n", "( x^2 )", 'class="math', "With $x^2$."),
    "bold.md": Case("unrendered-markup", "**열(Column)**이 있다.\n", "**열", "<strong>열"),
    "alert.md": Case("unrendered-markup", ALERT, "[!TIP]", "admonition", "```{tip}\nRun.\n```\n"),
}
JUPYTER = [
    FENCE,
    Case("broken-math", "With \\( x^2 \\).", "With ( x^2 )", "With $x^2$"),
    Case("foreign-markup", "· a name\n· an hour", "<p>· a name", "<li>a name"),
    Case("foreign-markup", "• a name\n• an hour", "<p>• a name", "<li>a name"),
]
DOCSTRINGS = '''
def pasted():
    r"""Read [the log](https://a.org/log) first.

    It holds \\( x^2 \\) lines.
    """

def converted():
    """Read [the plan](https://a.org/plan) first."""
'''
CONF = """
import os, sys
sys.path.insert(0, os.path.abspath("."))
extensions = ["llm_residue_sphinx", "myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
myst_enable_extensions = ["dollarmath"]
html_theme = "basic"

def convert(app, what, name, documented, options, lines):
    lines[:] = [line.replace("[the plan](https://a.org/plan)", "the plan") for line in lines]

def setup(app):
    app.connect("autodoc-process-docstring", convert)
"""


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def write_both(cases, title, suffix=""):
    """Each case in `damaged` and in `mended`, by the command's own fix where it has one."""
    write({f"docs/damaged/{n}{suffix}": title(n) + case.text for n, case in cases.items()})
    shutil.copytree("docs/damaged", "docs/mended")
    main(["check", "--fix", "--unsafe-fixes", "docs/mended"])
    write({f"docs/mended/{n}{suffix}": title(n) + c.by_hand for n, c in cases.items() if c.by_hand})


def rules_in(build, page):
    return [rule for place, rule in build.findings if place.startswith(f"docs/{page}")]


def assert_damage_goes(case, before, after):
    before, after = html.unescape(before), html.unescape(after)
    assert case.damage in before and case.mended not in before
    assert case.mended in after and case.damage not in after


def bodies(site, page):
    texts = ((site / state / page).read_text("utf-8") for state in ("damaged", "mended"))
    return [text.partition('role="main"')[2].partition("sphinxsidebar")[0] for text in texts]


@pytest.fixture(scope="module")
def mkdocs_site(tmp_path_factory):
    config = "site_name: A\nplugins: [llm-residue]\ntheme: {name: null, custom_dir: theme}\n"
    with chdir(folder := tmp_path_factory.mktemp("mkdocs")):
        write(
            {
                "mkdocs.yml": f"{config}markdown_extensions: [admonition, pymdownx.arithmatex]",
                "theme/main.html": '<div role="main">{{ page.content }}</div>',
                ".llm-residue.toml": 'renderer = "mkdocs"',
                "docs/whole.md": "With \\( x^2 \\).\n\n**열(Column)**이 있다.\n",
            }
        )
        write_both(MKDOCS, lambda name: "", ".md")
        write({".llm-residue.toml": 'renderer = "github"'})  # a build knows better
        return folder / "site", mkdocs()


@pytest.fixture(scope="module")
def sphinx_site(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("sphinx")):
        index = "Jobs\n====\n\n.. automodule:: jobs\n   :members:\n"
        write({"docs/conf.py": CONF, "docs/jobs.py": DOCSTRINGS, "docs/index.rst": index})
        write({".llm-residue.toml": 'renderer = "github"'})  # for the command's fixes
        write_both(SPHINX, lambda name: "# A\n\n" if name.endswith(".md") else "Jobs\n====\n\n")
        return folder / "out", sphinx()


@pytest.mark.parametrize("name", MKDOCS)
def test_mkdocs_shows_what_we_report(mkdocs_site, name):
    site, build = mkdocs_site
    assert_damage_goes(MKDOCS[name], *bodies(site, f"{name}/index.html"))
    assert rules_in(build, f"damaged/{name}.md") == [MKDOCS[name].rule]
    assert rules_in(build, "mended") == rules_in(build, "whole") == []


@pytest.mark.parametrize("name", SPHINX)
def test_sphinx_shows_what_we_report(sphinx_site, name):
    site, build = sphinx_site
    assert_damage_goes(SPHINX[name], *bodies(site, Path(name).with_suffix(".html")))
    assert rules_in(build, f"damaged/{name}") == [SPHINX[name].rule]
    assert rules_in(build, "mended") == []


def test_sphinx_judges_a_docstring_as_its_hooks_leave_it(sphinx_site):
    assert [found for found in sphinx_site[1].findings if "jobs.py" in found[0]] == [
        ("docs/jobs.py:3:14", "foreign-markup"),
        ("docs/jobs.py:5:14", "broken-math"),
    ]


def test_mkdocs_asks_its_own_extensions_and_checks_docstrings(project):
    project(
        {
            "mkdocs.yml": "site_name: A\nplugins: [llm-residue, mkdocstrings]\n"
            "markdown_extensions: [nl2br, pymdownx.quotes: {callouts: true}]",
            "docs/index.md": "> [!TIP]\n> Type `[!`.\n\n• a\n• b\n\nUse \\( x^2 \\).\n\n::: jobs\n",
            "jobs.py": '"""Read [the log](https://a.org/log).\n\nIt lists jobs:\n- name\n"""\n',
        }
    )
    build = mkdocs()
    assert build.findings == [
        ("docs/index.md:7:5", "broken-math"),
        ("jobs.py:4:1", "unrendered-markup"),
    ]
    assert "Add pymdownx.arithmatex" in build.log


@pytest.mark.parametrize("case", JUPYTER, ids=lambda case: case.rule)
def test_nbconvert_shows_what_we_report(project, check_json, case):
    from nbconvert import HTMLExporter

    exporter = HTMLExporter(template_name="basic")
    project({"a.ipynb": notebook(case.text)})
    assert [finding["rule"] for finding in check_json("a.ipynb")[1]["findings"]] == [case.rule]
    before = exporter.from_filename("a.ipynb")[0]
    project({"a.ipynb": notebook(case.by_hand or case.text)})
    assert check_json("--fix", "--unsafe-fixes", "a.ipynb")[1]["findings"] == []
    assert_damage_goes(case, before, exporter.from_filename("a.ipynb")[0])


@pytest.mark.parametrize(("renderer", "expected"), [(None, 1), ("github", 2)])
def test_a_draft_takes_its_renderer_from_the_settings(renderer, expected):
    verdict = lint_draft(f"{LOST_MATH}\nWith \\( x^2 \\).", settings=Settings(renderer=renderer))
    assert [len(r.findings) for r in verdict.results if r.rule == "broken-math"] == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "**열(Column)**이",
        "它是**「潮汐」**的",
        "**注意：**这里",
        "**열**이",
        "**열(a)** 이",
        "（**열(a)**）",
        "`**(a)**이`",
        "**用 `a` 做**，然后用**别的**。",
        "**“甲”**和乙**“丙”**。",
    ],
)
def test_bold_is_reported_where_commonmark_shows_its_asterisks(text):
    shows = any(
        "**" in t.content for t in MarkdownIt().parseInline(text)[0].children if t.type == "text"
    )
    assert len(check_text(text, settings=Settings(renderer="github"))) == shows
    assert check_text(text, settings=Settings(renderer="mkdocs")) == check_text(text) == []
