"""How time and memory grow with the input, and what hostile lines cost."""

import base64
import json
import random
from collections.abc import Callable
from pathlib import Path

from inputs import RESIDUE, copy, files_in
from timing import compare, heading, ours, row, run_once

HOSTILE_LINES = {"`[`": "[", "backticks": "`", "`<!--`": "<!--", "near-miss tokens": "[cite: 1 "}


def measure(docs: Path, scratch: Path) -> None:
    files = files_in(docs, ".md", ".rst")[:1000]
    text = "\n\n".join(file.read_text("utf-8", "replace") for file in files_in(docs, ".md"))[
        : 10**6
    ]

    def page(name: str, content: str) -> Path:
        (scratch / name).write_text(content, "utf-8")
        return scratch / name

    residue = "\n\n".join(RESIDUE) + "\n\n"
    growing: dict[str, Callable[[int], Path]] = {
        f"Files (from {len(files):,})": lambda n: copy(files * n, scratch / f"files-{n}"),
        "Length of a file (from 1 MB)": lambda n: page(f"long-{n}.md", residue + text * n),
        "Findings in Markdown (from 2,000)": lambda n: page(f"many-{n}.md", residue * 400 * n),
        "Findings in reST (from 2,000)": lambda n: page(f"many-{n}.rst", residue * 400 * n),
    }
    heading("Ten times the", "Before", "After", "Growth in time")
    for name, make in growing.items():
        small, large = compare(ours("check", make(1)), ours("check", make(10)))
        cells = [f"{timing}, {timing.megabytes:.0f} MB" for timing in (small, large)]
        row(name, *cells, f"{large.seconds / small.seconds:.1f}x")

    _long_lines(page)
    _large_files(page)


def _long_lines(page: Callable[[str, str], Path]) -> None:
    suffixes = (".md", ".rst", ".html", ".py")
    heading("A 5 MB line, then a token", *suffixes)
    for name, unit in HOSTILE_LINES.items():
        line = unit * (5 * 10**6 // len(unit)) + " [cite: 1]\n"
        timings = [run_once(ours("check", page(f"line{suffix}", line))) for suffix in suffixes]
        row(name, *(f"{t}{', refused' if t.exit_code == 2 else ''}" for t in timings))


def _large_files(page: Callable[[str, str], Path]) -> None:
    entry = '- name: "An entry"  # its label\n  tags: [alpha, beta]\n  note: kept for a week\n'
    data = entry * (150 * 10**6 // len(entry))
    script = 'f(a,"b");' * (5 * 10**6 // 9)
    picture = base64.b64encode(random.Random(0).randbytes(375_000)).decode()
    output = {"output_type": "display_data", "data": {"image/png": picture}}
    cells = [{"cell_type": "code", "source": ["plot()"], "outputs": [output]}] * 200
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": RESIDUE[1]}, *cells]})
    heading("Large file", "Time", "Memory")
    for work, name, text, *options in (
        ("150 MB of YAML", "data.yml", data),
        ("The same, with a token", "data.yml", f"{data}# {RESIDUE[1]}\n"),
        ("A 5 MB line of JavaScript, then a token", "line.js", f"{script} // {RESIDUE[1]}\n"),
        ("A 100 MB notebook of pictures, with a token", "large.ipynb", notebook),
        ("The same, with `--fix`", "large.ipynb", notebook, "--fix"),
    ):
        timing = run_once(ours("check", page(name, text), *options))
        row(work, timing, f"{timing.megabytes:.0f} MB")
