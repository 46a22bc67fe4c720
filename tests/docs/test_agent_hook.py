"""The manual's hook, run as it is written."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2].joinpath("docs/agents.md").read_text()
SCRIPT, SETTINGS = re.findall(r"```\w+\n(.*?)```", PAGE, re.DOTALL)[:2]


@pytest.mark.skipif(not shutil.which("jq"), reason="the hook needs jq")
def test_the_agent_hears_of_its_own_residue_and_no_other(project):
    top = project({"my site/.claude/hooks/residue.sh": SCRIPT, "my site/a b.md": "Old [cite: 1]\n"})
    site = top / "my site"
    for step in ("init", "add -A", "-c user.name=test -c user.email=test@example.org commit -m a"):
        subprocess.run(["git", *step.split()], cwd=site, check=True, capture_output=True)
    command = json.loads(SETTINGS)["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"CLAUDE_PROJECT_DIR": str(site), "PATH": path}

    def after_edit(file, text, key="file_path"):
        file.write_text(text)
        call = json.dumps({"hook_event_name": "PostToolUse", "tool_input": {key: str(file)}})
        options = {"env": environment, "capture_output": True, "text": True}
        done = subprocess.run(command, shell=True, input=call, **options)
        return done.returncode, re.findall(r"^(.*): citation-token", done.stderr, re.MULTILINE)

    assert after_edit(site / "a b.md", "Old [cite: 1]\n\nClean.\n") == (0, [])
    assert after_edit(site / "a b.md", "Old [cite: 1]\n\nNew [cite: 2]\n") == (2, ["a b.md:3:5"])
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": "New [cite: 2]"}]})
    assert after_edit(site / "a.ipynb", notebook, "notebook_path") == (2, ["a.ipynb:cell_1:1:5"])
    assert after_edit(site / "a.csv", "New [cite: 2]") == (0, [])
    assert after_edit(top / "scratch.md", "New [cite: 2]") == (0, [])
