import json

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
