"""`mkdocs serve`: it keeps serving, shows the panel and follows the settings."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from builds import files_holding, mkdocs

from llm_residue.commands.cli import main

RESIDUE = "# Home\n\nText [cite: 1].\n"
PANEL = 'id="llm-residue"'


@contextmanager
def serving():
    """Gives a function that waits until a page passes a test, and returns the page."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--livereload", "-a", address]

    def wait_for(is_ready, name=""):
        for _ in range(300):
            assert server.poll() is None, Path("log").read_text()
            try:
                opener = build_opener(ProxyHandler({}))
                with opener.open(f"http://{address}/{name}", timeout=30) as answer:
                    if is_ready(page := answer.read().decode()):
                        return page
            except OSError:
                pass
            time.sleep(0.2)
        pytest.fail("the page was never served")

    with open("log", "w") as log, subprocess.Popen(command, stdout=log, stderr=log) as server:
        try:
            yield wait_for
        finally:
            server.terminate()


def test_serve_warns_and_keeps_serving(project):
    config = "site_name: Demo\nstrict: true\nplugins: [llm-residue: {mode: enforce}]\n"
    project({"mkdocs.yml": config, "docs/index.md": RESIDUE})
    with serving() as wait_for:
        wait_for(lambda page: "[cite: 1]" in page)
        project({"docs/index.md": "# Home\n\n\nEdited [cite: 2].\n"})
        wait_for(lambda page: "[cite: 2]" in page)
    said = Path("log").read_text()
    assert said.count("docs/index.md:3:6") == 1 and "docs/index.md:4:8" in said


def test_the_panel_shows_a_pages_new_findings_as_text_and_follows_the_settings(project):
    config = (
        "site_name: Demo\nplugins: [search, llm-residue]\nmarkdown_extensions: [pymdownx.snippets]"
    )
    project({"mkdocs.yml": config, ".llm-residue.toml": "", "docs/old.md": RESIDUE})
    main(["check", "--write-baseline"])
    text = '# Home\n\nText 【1†<u>x】.\n\n--8<-- "part.txt"\n'
    project({"docs/index.md": text, "docs/two.md": text, "part.txt": "By [Your Name].\n"})
    with serving() as wait_for:
        for name in ("", "two/"):
            panel = wait_for(bool, name).partition(PANEL)[2].partition("</details>")[0]
            assert "2 findings" in panel and "part.txt:1:4: placeholder" in panel
            assert "&lt;u&gt;" in panel and "<u>" not in panel
        assert PANEL not in wait_for(bool, "old/")
        assert "placeholder" not in wait_for(bool, "search/search_index.json")
        project({".llm-residue.toml": 'severity = { placeholder = "off" }'})
        wait_for(lambda page: "1 finding " in page)
        main(["check", "--write-baseline"])
        wait_for(lambda page: PANEL not in page)


def test_a_built_site_has_no_panel(project):
    project({"mkdocs.yml": "site_name: Demo\nplugins: [llm-residue]", "docs/index.md": RESIDUE})
    assert mkdocs().code == 0
    assert files_holding("site", "cite: 1")
    assert not files_holding("site", PANEL)
