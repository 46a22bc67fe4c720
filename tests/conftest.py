import json
import os
import sys
from pathlib import Path

import pytest

from llm_residue.commands.cli import main


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Write files into an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path

    return write


@pytest.fixture
def check_json(capsys):
    """Run `llm-residue check`, and give its exit code and its JSON report."""

    def run(*arguments):
        code = main(["check", "--format", "json", *arguments])
        return code, json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def host_environment(monkeypatch):
    """nbsphinx gets the pandoc that the tests installed, and the hosts keep their banners."""
    import pypandoc

    folders = [Path(pypandoc.__file__).parent / "files", Path(sys.executable).parent]
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "1")
    monkeypatch.setenv("DISABLE_MKDOCS_2_WARNING", "true")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    monkeypatch.setenv("PYTHONHASHSEED", "0")
    monkeypatch.delenv("LLM_RESIDUE_WRITE_BASELINE", raising=False)
