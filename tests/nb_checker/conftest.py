import json
import os
import subprocess
import sys

import pytest


@pytest.fixture
def notebook():
    """The JSON of a notebook. A cell is (kind, text, *tags)."""

    def build(*cells, language="python"):
        written = [
            {"cell_type": kind, "id": f"c{index}", "metadata": {"tags": tags}}
            | {"source": text.splitlines(keepends=True)}
            | ({"outputs": [], "execution_count": None} if kind == "code" else {})
            for index, (kind, text, *tags) in enumerate(cells)
        ]
        metadata = {"language_info": {"name": language}}
        top = {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(top, indent=1) + "\n"

    return build


@pytest.fixture
def jupyter_env(tmp_path):
    """Keeps the developer's own Jupyter configuration out."""
    names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    return os.environ | {name: str(tmp_path / ".jupyter" / name) for name in names}


@pytest.fixture
def run_module(jupyter_env):
    def run(*arguments):
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=jupyter_env)

    return run
