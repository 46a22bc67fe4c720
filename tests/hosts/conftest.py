import os
import sys
from pathlib import Path

import pypandoc
import pytest


@pytest.fixture(autouse=True)
def host_environment(monkeypatch):
    """nbsphinx gets the pandoc that the tests installed, and the hosts keep their banners."""
    folders = [Path(pypandoc.__file__).parent / "files", Path(sys.executable).parent]
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    monkeypatch.setenv("NO_MKDOCS_2_WARNING", "1")
    monkeypatch.setenv("DISABLE_MKDOCS_2_WARNING", "true")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    monkeypatch.setenv("PYTHONHASHSEED", "0")
    monkeypatch.delenv("LLM_RESIDUE_WRITE_BASELINE", raising=False)
