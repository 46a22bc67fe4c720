"""A second process checks the pages. Whatever becomes of it, the build finds the same."""

import os
import sys
from pathlib import Path

import pytest
from builds import mkdocs, planted

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="no worker is started"
)

HOOK = """
import os, signal, threading, time
from pathlib import Path

def workers():
    parents = {f.parent.name: read(f) for f in Path("/proc").glob("[0-9]*/stat")}
    return [int(pid) for pid, parent in parents.items() if parent == str(os.getpid())]

def read(stat):
    try:
        return stat.read_text().rpartition(")")[2].split()[1]
    except (OSError, IndexError):
        return ""

def on_config(config):
    if os.environ["CASE"] == "one core":
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    if os.environ["CASE"] == "thread":
        threading.Thread(target=time.sleep, args=[600], daemon=True).start()

def on_page_markdown(markdown, page, **_):
    if page.file.name == "b":
        Path("during").write_text(str(len(workers())))
        for pid in workers() if os.environ["CASE"] == "killed" else ():
            os.kill(pid, signal.SIGKILL)
        if os.environ["CASE"] == "error":
            from mkdocs.exceptions import PluginError
            raise PluginError("another plugin has failed")

def on_shutdown():
    Path("after").write_text(str(len(workers())))
"""
FILES = {
    "mkdocs.yml": "site_name: 'A [cite: 1]'\nplugins: [llm-residue]\nhooks: [hook.py]\n",
    "docs/a.md": "---\ndescription: 'Jobs [cite: 2]'\n---\n\n# A\n\nText [cite: 3].\n",
    "docs/b.md": "# B\n\nText [cite: 4].\n\n    Code [cite: 100].\n",
    "docs/c.md": "# C\n\nText [cite: 5].\n\n" + "More than a pipe holds.\n" * 50_000,
    "docs/d.html": "<p>Text [cite: 6].</p>\n",
}


@pytest.fixture(autouse=True)
def site(project):
    project(FILES | {"hook.py": HOOK})


def workers():
    return [int(Path(name).read_text()) for name in ("during", "after")]


@pytest.mark.parametrize(
    ("case", "count"), [("plain", 1), ("killed", 1), ("one core", 0), ("thread", 0)]
)
def test_the_findings_are_the_same(case, count):
    build = mkdocs("--strict", CASE=case)
    assert (build.code, build.places) == (1, sorted(planted(FILES)))
    assert workers() == [count, 0]
    assert not Path("site/a/index.html").exists()


def test_a_build_that_breaks_leaves_no_worker():
    build = mkdocs(CASE="error")
    assert build.code == 1 and "another plugin has failed" in build.log
    assert workers() == [1, 0]


def test_an_error_in_the_worker_is_the_builds(project):
    project({".llm-residue.toml": 'packages = ["no_such_package"]'})
    build = mkdocs(CASE="plain")
    assert build.code == 1 and '"no_such_package" is not installed' in build.log
