import json
import os
import sys
from importlib.util import find_spec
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


@pytest.fixture(scope="session", autouse=True)
def host_environment():
    """Hosts log alike everywhere (Sphinx colours its log under `CI`), and nbsphinx has a pandoc."""
    pandoc = Path(find_spec("pypandoc").origin).parent / "files"
    folders = [pandoc, Path(sys.executable).parent]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
        patch.setenv("NO_MKDOCS_2_WARNING", "1")
        patch.setenv("DISABLE_MKDOCS_2_WARNING", "true")
        patch.setenv("NO_COLOR", "1")
        patch.setenv("SOURCE_DATE_EPOCH", "1700000000")
        patch.setenv("PYTHONHASHSEED", "0")
        for name in ("LLM_RESIDUE_WRITE_BASELINE", "FORCE_COLOR"):
            patch.delenv(name, raising=False)
        yield
