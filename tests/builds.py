"""Run the real hosts, and read their logs."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from llm_residue.rules.table import RULES

_FINDING = re.compile(rf"(\S+?):+ (?:WARNING: )?({'|'.join(RULES)}) ")


class Build(NamedTuple):
    code: int
    log: str

    @property
    def findings(self):
        return sorted(_FINDING.findall(self.log))

    @property
    def places(self):
        return [place for place, _ in self.findings]


def run(module, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-m", module, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | environment,
    )
    assert "Traceback" not in done.stdout, done.stdout
    print(done.stdout)
    return Build(done.returncode, done.stdout)


def mkdocs(*arguments, **environment):
    return run("mkdocs", "build", *arguments, **environment)


def sphinx(*arguments, output="out", **environment):
    return run("sphinx", *arguments, "docs", output, **environment)


def place(path, text, copy=0):
    """Where a text stands in a file, as a finding gives it."""
    content = Path(path).read_text(encoding="utf-8-sig")
    start = [match.start() for match in re.finditer(re.escape(text), content)][copy]
    lines = content[:start].split("\n")
    return f"{path}:{len(lines)}:{len(lines[-1]) + 1}"


def planted(files):
    """By convention `[cite: 1]` to `[cite: 99]` must be found, and `[cite: 100]` must not."""
    return [
        place(path, token)
        for path in files
        if not path.endswith(".ipynb")
        for token in re.findall(r"\[cite: \d\d?\]", Path(path).read_text(encoding="utf-8"))
    ]


def notebook(*cells):
    """Markdown cells, and code cells as a pair of source and Markdown output."""

    def cell(number, content):
        if isinstance(content, str):
            return {"cell_type": "markdown", "id": f"c{number}", "metadata": {}, "source": content}
        output = {"output_type": "display_data", "metadata": {}}
        return cell(number, content[0]) | {
            "cell_type": "code",
            "execution_count": 1,
            "outputs": [output | {"data": {"text/markdown": content[1]}}],
        }

    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python", "language": "python"},
        "language_info": {"name": "python"},
    }
    listed = [cell(number, content) for number, content in enumerate(cells)]
    return json.dumps({"cells": listed, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def output_files(folder):
    """Everything that a build published. Sphinx's pickles are its own cache."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in Path(folder).rglob("*")
        if path.is_file() and ".doctrees" not in path.parts
    }


def files_holding(folder, text):
    return sorted(name for name, data in output_files(folder).items() if text.encode() in data)
