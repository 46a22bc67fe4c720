"""How time and memory grow with the input, and what hostile lines cost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import large
from inputs import RESIDUE, copy, files_in, installed
from timing import compare, heading, ours, row, run_once

from llm_residue.formats.code import comment_form
from llm_residue.formats.table import CATALOG, PAGES, SOURCE_FILES, has_cells, is_program


def measure(docs: Path, scratch: Path) -> None:
    files = files_in(docs, ".md", ".rst")[:1000]
    text = "\n\n".join(file.read_text("utf-8", "replace") for file in files_in(docs, ".md"))[
        : 10**6
    ]
    page = partial(_page, scratch)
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


def measure_largest(scratch: Path) -> None:
    _long_lines(partial(_page, scratch))
    _large_files(partial(_page, scratch))


def _page(folder: Path, name: str, content: str) -> Path:
    (folder / name).write_text(content, "utf-8")
    return folder / name


def _long_lines(page: Callable[[str, str], Path]) -> None:
    lines = {name: large.line(piece) for name, piece in large.LINES.items()}
    heading("A 5 MB line, then a token", *lines)
    names = {format: suffix for suffix, format in reversed((PAGES | SOURCE_FILES).items())}
    for format, suffix in sorted(names.items()):
        if has_cells(format) or format == CATALOG:
            continue
        language = format.removeprefix("code:")
        opening = "<?php " * (language == "php")
        end = comment_form(language).replace("…", RESIDUE[1]) if is_program(format) else RESIDUE[1]
        name = f"line{suffix}" if suffix.startswith(".") else suffix
        files = (page(name, f"{opening}{line} {end}\n") for line in lines.values())
        timings = (run_once(ours("check", file)) for file in files)
        row(language, *(f"{t}{', refused' if t.exit_code == 2 else ''}" for t in timings))


def _large_files(page: Callable[[str, str], Path]) -> None:
    def time(work: str, *arguments: str | Path) -> None:
        timing = run_once(ours("check", *arguments))
        row(work, timing, f"{timing.megabytes:.0f} MB")

    entry = '- name: "An entry"  # its label\n  tags: [alpha, beta]\n  note: kept for a week\n'
    data = entry * (150 * 10**6 // len(entry))
    heading("Large file", "Time", "Memory")
    bundle = installed("material", "bundle.*.min.js")[0].read_text("utf-8").strip().split("\n")
    script = "".join(line for line in bundle if not line.startswith("//"))
    script *= large.LINE // len(script) + 1
    time("A 5 MB line of Material's script", page("bundle.js", f"{script} // {RESIDUE[1]}\n"))
    time("150 MB of YAML", page("data.yml", data))
    time("The same, with a token", page("data.yml", f"{data}# {RESIDUE[1]}\n"))
    for kind, output in large.OUTPUTS.items():
        notebook = page("large.ipynb", large.notebook(output))
        time(f"A 100 MB notebook of {kind}, with an emoji and a token", notebook)
        time("The same, with `--fix`", notebook, "--fix")
