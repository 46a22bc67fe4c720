"""Stacks that hold our dependencies back. `make lowest` runs these in their own environment."""

import re
import subprocess
from pathlib import Path

from builds import Build, files_holding, mkdocs, notebook, planted

TRACKED = "https://example.org/a?v=1&utm_source=chatgpt.com"
LABEL = '<!-- @ai-generated prompt="secretword" -->'
MANUAL = Path(__file__).parents[2] / "docs" / "other-generators.md"


def test_the_recipe_for_jupyter_book_1(project):
    recipe = MANUAL.read_text("utf-8").partition("## Jupyter Book 1")[2]
    config, commands = re.findall(r"```\w+\n(.*?)```", recipe, re.DOTALL)[:2]
    files = {
        ".llm-residue.toml": "disclose = true\nstrip_tracking = true\n",
        "book/_config.yml": f'{config}title: "Book [cite: 1]"\n',
        "book/_toc.yml": "format: jb-book\nroot: intro\n"
        'parts:\n  - caption: "Part [cite: 2]"\n    chapters: [file: cells]\n',
        "book/intro.md": f"{LABEL}\n\n# Intro\n\n```{{note}}\nText [cite: 3].\n```\n\n"
        f"<{TRACKED}> and `[cite: 100]`\n\n"
        "Accepted [cite: 101]. <!-- llm-residue: ignore[citation-token] -- an example -->\n",
        "book/cells.ipynb": notebook(f"# Cells\n\n[Link]({TRACKED}) [cite: 4]"),
    }
    project(files)

    def build():
        command = commands.splitlines()[-1].split()
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        print(done.stdout, done.stderr)
        return Build(done.returncode, re.sub(r"\x1b\[[\d;]*m", "", done.stdout + done.stderr))

    failed = build()
    assert failed.code != 0
    assert failed.places == sorted([*planted(files), "book/cells.ipynb:cell_1:3:58"])
    assert "Traceback" not in failed.log
    html = "book/_build/html"
    assert files_holding(html, "chatgpt") + files_holding(html, "secretword") == []

    project({name: re.sub(r" \[cite: \d\]", "", text) for name, text in files.items()})
    assert build().code == 0


def test_llmstxt_holds_no_tag_and_no_prompt(project):
    config = f"""\
site_name: Demo
site_url: https://docs.example.org/
site_description: See {TRACKED}
plugins:
  - llmstxt: {{full_output: llms-full.txt, sections: {{All: [index.md]}}}}
  - llm-residue: {{strip_tracking: true, disclose: true}}
"""
    project({"mkdocs.yml": config, "docs/index.md": f"{LABEL}\n\n# Home\n\n[Link]({TRACKED})\n"})
    build = mkdocs("--strict")
    assert (build.code, build.findings) == (0, [])
    assert files_holding("site", "chatgpt") + files_holding("site", "secretword") == []
    cleaned = files_holding("site", "https://example.org/a?v=1")
    assert {"index.md", "llms.txt", "llms-full.txt"} <= set(cleaned)
