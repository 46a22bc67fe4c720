"""However Sphinx is run, the same residue has the same effect."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from builds import files_holding, place, planted, run, sphinx

RESIDUE = "Home\n====\n\nText [cite: 1].\n"


def conf(more="", extensions=(), **options):
    listed = ["llm_residue_sphinx", *extensions]
    return f"extensions = {listed}\nllm_residue = {options}\n{more}\n"


def test_modes_and_changed_settings_need_no_fresh_environment(project):
    def build(*flags, more="", **options):
        project({"docs/conf.py": conf(more, **options)})
        return sphinx("-b", "dummy", *flags)

    project({"docs/index.rst": RESIDUE})
    warned = build()
    assert (warned.code, warned.places) == (0, ["docs/index.rst:4:6"])
    reported = build("-W", mode="report")
    assert (reported.code, reported.places) == (0, warned.places)
    assert "would have failed" in reported.log

    project({"pyproject.toml": '[tool.llm-residue]\nmode = "enforce"\n'})
    enforced = build()
    assert (enforced.code, enforced.places) == (1, warned.places)
    suppressed = build(more='suppress_warnings = ["llm_residue.citation-token"]')
    assert (suppressed.code, suppressed.places) == (0, [])
    assert build(severity={"citation-token": "warning"}).code == 0

    project({"pyproject.toml": '[tool.llm-residue]\nallow = ["[cite: 1]"]\n'})
    allowed = build("-W")
    assert (allowed.code, allowed.places) == (0, [])


def test_an_unknown_option_names_the_file_and_the_nearest_one(project):
    project({"docs/conf.py": conf(strip_traking=True), "docs/index.rst": RESIDUE})
    build = sphinx("-q")
    assert build.code == 2
    assert "docs/conf.py" in build.log and "strip_tracking" in build.log


@pytest.fixture
def server():
    """A web server that notes what it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_response(200)
            self.end_headers()

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def test_strip_tracking_works_for_html_latex_and_linkcheck(project, server):
    host, asked = server
    tag = "utm_source=chatgpt.com"
    project(
        {
            "docs/conf.py": conf("html_copy_source = False", ["myst_parser"], strip_tracking=True),
            "docs/index.rst": f"""\
Home
====

.. toctree::

   page
   Forum <{host}/forum?{tag}>

`One <{host}/one?{tag}&v=1>`_, {host}/bare?{tag}, named_
and ``{host}/?utm_medium=code``.

.. _named: {host}/named?{tag}

.. raw:: html

   <a href="{host}/raw?{tag}">Raw</a>

===== {"=" * 80}
Table {host}/cell?{tag}
===== {"=" * 80}
""",
            "docs/page.md": f"# Page\n\n[Two]({host}/two?{tag}), <{host}/auto?v=1&{tag}>\n"
            f"and {host}/text?{tag}, <code>{host}/?utm_medium=element</code>.\n",
        }
    )
    for builder in ("html", "latex", "linkcheck"):
        build = sphinx("-W", "-b", builder, output=builder, no_proxy="127.0.0.1")
        assert (build.code, build.findings) == (0, []), build.log
        assert not files_holding(builder, "chatgpt")
    assert files_holding("html", f'href="{host}/forum"')
    assert files_holding("html", "utm_medium=code") == ["index.html"]
    assert files_holding("html", "utm_medium=element") == ["page.html"]
    assert files_holding("latex", f"{host}/one?v=1")
    assert {"/one?v=1", "/bare", "/named", "/two", "/cell"} <= set(asked)
    assert not [path for path in asked if "utm" in path]


def test_filters_and_the_baseline_work_as_in_check(project):
    files = {
        ".llm-residue.toml": """\
exclude = ["docs/draft.rst", "parts/excluded.rst"]
per_file_ignores = { "ignored.rst" = ["citation-token"] }
""",
        "docs/conf.py": conf("import sys; sys.path.insert(0, '..')", ["sphinx.ext.autodoc"]),
        "docs/index.rst": """\
Found [cite: 1].

.. llm-residue: ignore[citation-token]

Accepted [cite: 100].

.. llm-residue: ignore[chat-phrase]

Nothing to hide.

.. include:: ../parts/excluded.rst
.. include:: ../parts/ignored.rst
.. automodule:: module
.. automodule:: silenced
""",
        "docs/draft.rst": ":orphan:\n\nDraft [cite: 101].\n",
        "parts/excluded.rst": "Excluded [cite: 102].\n",
        "parts/ignored.rst": "Ignored [cite: 103].\n",
        "module.py": '"""\nOnly a build sees this [cite: 2]."""\n',
        "silenced.py": '# llm-residue: ignore-file\n"""Silenced [cite: 104]."""\n',
    }
    project(files)
    unused = place("docs/index.rst", "llm-residue:", copy=1)
    assert sphinx("-b", "dummy").places == sorted([*planted(files), unused])

    assert sphinx("-W", "-b", "dummy", LLM_RESIDUE_WRITE_BASELINE="1").code == 0
    assert run("llm_residue", "check", "--strict", "docs", "parts").code == 0
    run("llm_residue", "check", "--write-baseline", "docs", "module.py")
    project({"module.py": '"""New [cite: 2].\n\nOnly a build sees this [cite: 2]."""\n'})
    build = sphinx("-W", "-b", "dummy")
    assert (build.code, build.places) == (1, ["module.py:1:8"])


def test_own_links_follow_pages_as_they_come_and_go(project):
    site = "https://docs.example.org/en"
    project(
        {
            "docs/conf.py": conf(f'html_baseurl = "{site}/"', check_own_links=True),
            "docs/index.rst": f"""\
`Home <{site}/>`_, `old <{site}/page0.html#top>`_, {site}/genindex.html,
{site}/_static/basic.css, https://docs.example.org/de/x.html and ``{site}/code.html``.

See `the new page <{site}/new.html>`_.

.. llm-residue: ignore[unknown-link]

{site}/proxied.html
""",
            **{f"docs/page{number}.rst": ":orphan:\n\nFine.\n" for number in range(6)},
        }
    )
    build = sphinx("-W", "-j2")
    assert (build.code, build.findings) == (1, [("docs/index.rst:4:20", "unknown-link")])

    Path("docs/page0.rst").rename("docs/new.rst")
    build = sphinx("-W")
    assert "1 added, 0 changed, 1 removed" in build.log
    assert (build.code, build.places) == (1, [place("docs/index.rst", f"{site}/page0")])

    assert sphinx("-W", LLM_RESIDUE_WRITE_BASELINE="1").code == 0
    assert sphinx("-W", "-b", "text", LLM_RESIDUE_WRITE_BASELINE="1").code == 0
    assert len(json.loads(Path(".llm-residue-baseline.json").read_text())["findings"]) == 1
    assert sphinx("-W").code == 0


def test_a_renamed_function_is_noticed_in_an_unchanged_page(project):
    project(
        {
            "docs/conf.py": conf(packages=["tools"]),
            "docs/index.rst": "Call ``tools.start``.\n",
            "tools/__init__.py": "def start(): ...\n",
        }
    )
    assert sphinx("-W", "-b", "dummy").code == 0
    project({"tools/__init__.py": "def begin(): ...\n"})
    assert [rule for _, rule in sphinx("-b", "dummy").findings] == ["unknown-name"]
