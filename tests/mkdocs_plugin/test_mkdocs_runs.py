"""However MkDocs is run, the same residue has the same effect."""

import json
from pathlib import Path

import pytest
from builds import files_holding, mkdocs, notebook, place, planted, run

RESIDUE = "# Home\n\nText [cite: 1].\n"
TRACKED = "https://example.org/a?utm_source=chatgpt.com"


def config(options="", more=""):
    return f"site_name: Demo\nplugins:\n  - search\n  - llm-residue: {{{options}}}\n{more}"


@pytest.mark.parametrize(
    ("options", "flags", "code", "said"),
    [
        ("", [], 0, "WARNING"),
        ("", ["--strict", "--quiet"], 1, "1 finding failed the build"),
        ("mode: report", ["--strict"], 0, "would have failed"),
        ("mode: enforce, severity: {citation-token: warning}", [], 0, "WARNING"),
        ("severity: {citation-token: note}", ["--strict"], 0, "INFO    -  llm-residue"),
    ],
)
def test_modes(project, options, flags, code, said):
    project({"mkdocs.yml": config(options), "docs/index.md": RESIDUE})
    build = mkdocs(*flags)
    assert (build.code, build.places) == (code, ["docs/index.md:3:6"])
    assert said in build.log


def test_a_failed_build_fails_again_when_dirty(project):
    settings = '[tool.llm-residue]\nmode = "enforce"\n'
    project({"pyproject.toml": settings, "mkdocs.yml": config(), "docs/index.md": RESIDUE})
    assert [mkdocs().code, mkdocs("--dirty").code] == [1, 1]
    assert not files_holding("site", "cite:")
    project({"mkdocs.yml": config("mode: warn")})
    assert mkdocs().code == 0


def test_an_unknown_option_names_the_file_and_the_nearest_one(project):
    project({"mkdocs.yml": config("strip_traking: true"), "docs/index.md": "# Home\n"})
    build = mkdocs()
    assert build.code == 1
    assert "mkdocs.yml" in build.log and "strip_tracking" in build.log


def test_strip_tracking_cleans_every_link_but_no_code(project):
    files = {
        "mkdocs.yml": f"""\
site_name: Demo
theme: {{name: material, font: false}}
copyright: <a href="{TRACKED}">Us</a>
nav: [index.md, code.md, blog/index.md, Forum: "{TRACKED}&page=2"]
extra: {{social: [{{icon: material/web, link: "{TRACKED}"}}]}}
plugins: [search, blog, llm-residue: {{strip_tracking: true}}]
""",
        "docs/index.md": f"""\
# Home

[One]({TRACKED}&v=1#top), <{TRACKED}>, bare {TRACKED} and ![an image]({TRACKED}).
[Two](https://www.google.com/search?q=https://example.org/b)
""",
        "docs/code.md": "# Code\n\n`https://example.org/?utm_medium=span`\n\n"
        "    https://example.org/?utm_medium=block\n",
        "docs/blog/index.md": "# Blog\n",
        "docs/blog/posts/one.md": f"---\ndate: 2024-01-01\n---\n\n# One\n\n[Link]({TRACKED})\n",
    }
    project(files)
    build = mkdocs("--strict")
    assert (build.code, build.findings) == (0, [])
    assert not files_holding("site", "utm_source") + files_holding("site", "google.com/search")
    assert "404.html" in files_holding("site", 'href="https://example.org/a?page=2"')
    assert files_holding("site", 'href="https://example.org/a?v=1#top"') == ["index.html"]
    for sample in ("utm_medium=span", "utm_medium=block"):
        assert files_holding("site", sample) == ["code/index.html", "search/search_index.json"]
    assert all(Path(name).read_text() == text for name, text in files.items())


def test_strip_tracking_leaves_a_notebook_s_code_alone(project):
    code = f"# See {TRACKED}\nget('{TRACKED}')"
    project(
        {
            "mkdocs.yml": config("strip_tracking: true", "  - mkdocs-jupyter"),
            "docs/book.ipynb": notebook("[Link](https://example.org/?utm_medium=x)", (code, "")),
        }
    )
    assert mkdocs().places == ["docs/book.ipynb:cell_2:1:29"]
    page = Path("site/book/index.html").read_text()
    assert "utm_medium" not in page and "llm-residue" not in page
    assert page.count(TRACKED) == 4  # as shown, and as the copy button gives it


def test_filters_and_the_baseline_work_as_in_check(project):
    files = {
        ".llm-residue.toml": """\
exclude = ["docs/drafts", "parts/excluded.md"]
per_file_ignores = { "old.md" = ["citation-token"], "parts/ignored.md" = ["citation-token"] }
""",
        "mkdocs.yml": config(more="markdown_extensions: [pymdownx.snippets]"),
        "docs/index.md": """\
Found [cite: 1].

Accepted [cite: 100]. <!-- llm-residue: ignore[citation-token] -->

<!-- llm-residue: ignore[chat-phrase] -->
Nothing to hide.

--8<--
parts/excluded.md
parts/ignored.md
parts/silenced.md
parts/found.md
--8<--
""",
        "docs/old.md": "Old [cite: 101].\n",
        "docs/drafts/new.md": "Draft [cite: 102].\n",
        "docs/static.html": "<p>Copied as it is [cite: 3].</p>\n",
        "parts/excluded.md": "Excluded [cite: 103].\n",
        "parts/ignored.md": "Ignored [cite: 104].\n",
        "parts/silenced.md": "<!-- llm-residue: ignore-file -->\n\nSilenced [cite: 105].\n",
        "parts/found.md": "Included [cite: 2].\n",
    }
    project(files)
    expected = sorted([*planted(files), place("docs/index.md", "llm-residue:", copy=1)])
    assert mkdocs().places == expected
    report = json.loads(run("llm_residue", "check", "--format", "json", "docs", "parts").log)
    assert sorted("{path}:{line}:{column}".format(**f) for f in report["findings"]) == expected

    assert mkdocs("--strict", LLM_RESIDUE_WRITE_BASELINE="1").code == 0
    assert run("llm_residue", "check", "--strict", "docs", "parts").code == 0
    project({"parts/found.md": "Moved.\n\nIncluded [cite: 2].\n\nA second copy [cite: 2].\n"})
    build = mkdocs("--strict")
    assert (build.code, build.places) == (1, ["parts/found.md:5:15"])


def test_own_links_are_checked_against_what_was_built(project):
    site = "https://docs.example.org/v1"
    files = {
        "mkdocs.yml": config(
            "check_own_links: true, mode: enforce",
            f"site_url: {site}/\nmarkdown_extensions: [pymdownx.snippets]\ndraft_docs: draft.md",
        ),
        "docs/index.md": f"""\
[Home]({site}), [guide]({site}/guide/#top), [again]({site}/guide?x=1), [file]({site}/a%20b.txt),
[map]({site}/sitemap.xml), [other version]({site}0/gone/) and `{site}/code/`.

[Invented]({site}/guide/advanced/) and [unpublished]({site}/draft/).

[Elsewhere]({site}/proxied/) <!-- llm-residue: ignore[unknown-link] -->

--8<-- "part.md"
""",
        "docs/guide.md": "# Guide\n",
        "docs/draft.md": "# Draft\n",
        "docs/a b.txt": "",
        "part.md": f"See\n<{site}/missing/>.\n",
    }
    project(files)
    expected = [
        (place("docs/index.md", f"{site}/guide/advanced"), "unknown-link"),
        (place("docs/index.md", f"{site}/draft"), "unknown-link"),
        ("part.md:2:2", "unknown-link"),
    ]
    for build in (mkdocs(), mkdocs("--dirty")):
        assert (build.code, build.findings) == (1, sorted(expected))
    assert mkdocs(LLM_RESIDUE_WRITE_BASELINE="1").code == 0
    assert len(json.loads(Path(".llm-residue-baseline.json").read_text())["findings"]) == 3
    assert mkdocs("--strict").code == 0


def test_a_page_that_cannot_be_checked_does_not_pass(project):
    project({"mkdocs.yml": config(), "docs/index.md": "Text\0 [cite: 1].\n"})
    build = mkdocs("--strict")
    assert build.code == 1
    assert "docs/index.md: unreadable holds stray NUL bytes" in build.log
