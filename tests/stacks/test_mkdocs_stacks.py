"""With the real plugins: one finding, in the author's file, and nothing left in any output."""

import json
from pathlib import Path

from builds import files_holding, mkdocs, notebook, place, planted, run

TRACKED = "https://example.org/a?v=1&utm_source=chatgpt.com"
LABEL = '<!-- @ai-generated prompt="secretword" -->'
BASELINE = Path(".llm-residue-baseline.json")


def test_static_i18n(project):
    site = "https://docs.example.org"
    files = {
        "mkdocs.yml": f"""\
site_name: Demo
site_url: {site}/
nav: [index.md, Guide: only.md]
plugins:
  - llm-residue: {{check_own_links: true}}
  - i18n:
      languages:
        - {{locale: en, name: English, default: true}}
        - {{locale: fr, name: French, nav_translations: {{Guide: "Guide [cite: 5]"}}}}
        - {{locale: de, name: German}}
""",
        "docs/index.md": f"Text [cite: 1]. [French]({site}/fr/only/), [gone]({site}/fr/gone/).\n",
        "docs/index.fr.md": "Texte [cite: 2].\n",
        "docs/index.de.md": "Satz [cite: 3].\n",
        "docs/only.md": "In every language [cite: 4].\n",
    }
    project(files)
    expected = sorted([*planted(files), place("docs/index.md", f"{site}/fr/gone")])
    build = mkdocs("--strict")
    assert (build.code, build.places) == (1, expected)

    assert mkdocs(LLM_RESIDUE_WRITE_BASELINE="1").code == 0
    assert len(json.loads(BASELINE.read_text())["findings"]) == len(expected)
    build = mkdocs("--strict")
    assert (build.code, build.findings, "stale" in build.log) == (0, [], False)


def test_notebooks_that_static_i18n_publishes_raw(project):
    files = {
        "mkdocs.yml": """\
site_name: Demo
plugins:
  - llm-residue
  - mkdocs-jupyter: {ignore: [tool.py]}
  - i18n:
      languages: [{locale: en, name: English, default: true}, {locale: fr, name: French}]
""",
        "docs/index.md": "Text.\n",
        "docs/script.py": "# %% [markdown]\n# Text [cite: 1].\n",
        "docs/script.fr.py": "# %% [markdown]\n# Texte [cite: 2].\n",
        "docs/book.ipynb": notebook("Text [cite: 3]."),
    }
    project({**files, "docs/tool.py": "# A download [cite: 4].\n"})
    build = mkdocs("--strict")
    assert (build.code, build.places) == (
        1,
        ["docs/book.ipynb:cell_1:1:6", *sorted(planted(files))],
    )


def test_monorepo(project):
    files = {
        ".llm-residue.toml": 'exclude = ["tool/docs/old.html"]',
        "mkdocs.yml": """\
site_name: Demo
nav: [index.md, Tool: "!include ./tool/mkdocs.yml"]
plugins: [monorepo, macros, mkdocs-jupyter, llm-residue]
""",
        "docs/index.md": 'Root [cite: 1].\n\n{% include "part.txt" %}\n',
        "docs/part.txt": "Included [cite: 2].\n",
        "docs/plain.html": "<p>Copied [cite: 3].</p>\n",
        "tool/mkdocs.yml": 'site_name: tool\nnav: [{"Start [cite: 4]": index.md}, book.ipynb]\n',
        "tool/docs/index.md": "Part [cite: 5].\n",
        "tool/docs/plain.html": "<p>Copied too [cite: 6].</p>\n",
        "tool/docs/old.html": "<p>Excluded [cite: 100].</p>\n",
        "tool/docs/book.ipynb": notebook("Cell [cite: 7]."),
    }
    project(files)
    assert mkdocs().places == sorted([*planted(files), "tool/docs/book.ipynb:cell_1:1:6"])
    assert run("llm_residue", "check", "--write-baseline").code == 0
    assert mkdocs().places == [place("docs/part.txt", "[cite"), place("tool/mkdocs.yml", "[cite")]


def test_print_site_and_copies_hold_no_tag_and_no_prompt(project):
    files = {
        "mkdocs.yml": f"""\
site_name: Demo
theme: {{name: material, font: false, custom_dir: overrides}}
copyright: <a href="{TRACKED}">Us</a>
plugins:
  - search
  - mkdocstrings
  - mkdocs-jupyter: {{include: ["*.ipynb"], include_source: true}}
  - llm-residue: {{strip_tracking: true, disclose: true}}
  - print-site
""",
        "overrides/main.html": '{% extends "base.html" %}\n'
        f'{{% block announce %}}{LABEL}<a href="{TRACKED}">News</a>{{% endblock %}}\n',
        "docs/index.md": f"{LABEL}\n\n# Home\n\n[Link]({TRACKED})\n\n::: adder.add\n",
        "docs/plain.html": f'{LABEL}\n<a href="{TRACKED}">Link</a>\n',
        "docs/book.ipynb": notebook(f"{LABEL}\n\n# Book\n\n[Link]({TRACKED})"),
        "adder.py": 'def add():\n    """Add."""\n    # @ai-generated prompt="secretword"\n',
    }
    project(files)
    assert [rule for _, rule in mkdocs().findings if rule != "ai-label"] == []
    assert files_holding("site", "chatgpt") + files_holding("site", "secretword") == []
    cleaned = set(files_holding("site", "https://example.org/a?v=1"))
    assert {"print_page/index.html", "plain.html", "book/book.ipynb"} <= cleaned
    assert all(Path(name).read_text() == text for name, text in files.items())


def test_a_link_that_gets_out_in_an_unknown_format_stays_a_finding(project):
    hook = """\
from html import escape
from pathlib import Path

def on_post_build(config):
    Path(config.site_dir, "feed.xml").write_text(escape(Path("docs/news.md").read_text()))

def on_page_context(context, page, config, nav):
    Path(config.site_dir, f"{page.file.name}.json").write_text(page.markdown)
"""
    other = TRACKED.replace("/a?", "/b?")
    project(
        {
            "mkdocs.yml": "site_name: A\nhooks: [hook.py]\n"
            "plugins: [search, llm-residue: {strip_tracking: true, disclose: true}]",
            "hook.py": hook,
            "docs/index.md": f"{LABEL}\n\n[Link]({other})\n",
            "docs/news.md": f"[Link]({TRACKED})\n",
        }
    )
    build = mkdocs("--strict")
    assert (build.code, build.places) == (1, [place("docs/news.md", "utm_")])
    assert "could not be stripped from site/feed.xml" in build.log
    assert files_holding("site", "chatgpt") + files_holding("site", "secretword") == ["feed.xml"]


def test_templates_are_checked_and_a_twin_excuses_nothing(project):
    part = """\
<!-- llm-residue: ignore[citation-token] -->
The same line [cite: 100].

<!-- --8<-- [start:shown] -->
The same line [cite: 100].
<!-- --8<-- [end:shown] -->
"""
    files = {
        "mkdocs.yml": """\
site_name: Demo
theme: {name: mkdocs, custom_dir: overrides}
markdown_extensions: [pymdownx.snippets]
plugins: [llm-residue]
""",
        "overrides/main.html": '{% extends "base.html" %}\n'
        "{% block footer %}<p>{{ config.site_name }} [cite: 1].</p>{% endblock %}\n",
        "overrides/partials/note.html": "{# A note #}\n<p>Note [cite: 2].</p>\n",
        "docs/index.md": '# Home\n\n--8<-- "part.md:shown"\n',
        "docs/other.md": '# Other\n\n--8<-- "accepted.md:1:2"\n',
        "part.md": part,
        "accepted.md": part,
    }
    project(files)
    assert mkdocs().places == sorted([*planted(files), place("part.md", "[cite", copy=1)])
