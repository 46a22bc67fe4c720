"""What a build says without failing, and sites whose extensions need the real build."""

import pytest
from builds import mkdocs, run, sphinx

T = "One [cite: 1]\n"
SITE = "site_name: A\nplugins: [llm-residue]\n"
HOSTS = {
    "mkdocs": (lambda **names: mkdocs("--strict", **names), "docs/index.md"),
    "sphinx": (lambda **names: sphinx("-W", "-E", **names), "docs/index.rst"),
}


@pytest.mark.parametrize("writer", ["check", "build"])
@pytest.mark.parametrize("host", HOSTS)
def test_stale_entries(project, host, writer):
    build, page = HOSTS[host]
    project({"mkdocs.yml": SITE, "docs/conf.py": 'extensions = ["llm_residue_sphinx"]'})
    project({page: T, "README.md": T, ".llm-residue.toml": ""})
    if writer == "check":
        run("llm_residue", "check", "--write-baseline")
    else:
        build(LLM_RESIDUE_WRITE_BASELINE="1")
    code, log = build()
    assert (code, "stale entr" in log) == (0, False)
    project({page: "One\n"})
    code, log = build()
    assert (code, "1 stale entry" in log) == (0, True)


def test_a_page_that_is_not_utf8(project):
    project({"mkdocs.yml": SITE, "docs/index.md": "One", "docs/a.html": "帮助".encode("gbk")})
    code, log = mkdocs("--strict")
    assert (code, "docs/a.html: notice is not UTF-8" in log) == (0, True)


NEEDS_THE_BUILD = """
from markdown import Extension
from markdown.treeprocessors import Treeprocessor

class Links(Treeprocessor):
    def run(self, root):
        self.md.treeprocessors["relpath"]

class Needy(Extension):
    def extendMarkdown(self, md):
        md.treeprocessors.register(Links(md), "links", 0)
"""


@pytest.mark.parametrize("extension", ["material.extensions.preview", "needy:Needy"])
def test_an_extension_that_needs_the_real_build(project, extension):
    project(
        {"mkdocs.yml": f"{SITE}markdown_extensions: ['{extension}']", "needy.py": NEEDS_THE_BUILD}
    )
    project({"docs/index.md": f"{T}\n`[cite: 100]`\n"})
    build = mkdocs()
    assert (build.code, build.places) == (0, ["docs/index.md:1:5"])
