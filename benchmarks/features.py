"""Each further feature, on one file, and on folders that each hold ten times as many."""

import shutil
import statistics
import subprocess
import time
import timeit
from collections.abc import Callable
from pathlib import Path

from inputs import copy, describe, files_in, installed, median_file, plant, standard_library
from timing import Timing, compare, heading, ours, row, run_once

from llm_residue.commands.check import FORMATS

DOCSTRING = '\n\ndef retry():\n    """Tries twice [cite: 2]."""\n'
COMMENT = "\n// Tries twice [cite: 2].\n"
EXAMPLE = "\n\n```python\nimport markdown_it\n\nmarkdown_it.MarkdownIt(strict=True)\n```\n"
LABEL = "<!-- @ai-generated -->\n<!-- BEGIN AI SECTION a=1 -->\n\n{}\n\n<!-- END AI SECTION -->\n"


def measure(docs: Path, scratch: Path) -> None:
    from markdown_it import MarkdownIt  # not at the top, to keep the launcher small

    pages, library = files_in(docs, ".md"), standard_library()

    def sizes(name: str, files: list[Path], change: Callable[[str], str]) -> list[Path]:
        chosen = [median_file(files)], files[::10], files, files * 10
        return [copy(some, scratch / f"{name}-{n}", change) for n, some in enumerate(chosen)]

    planted = sizes("planted", pages, plant)
    heading("Work", "One file", "A tenth", f"All ({describe(planted[2])})", "Ten times")
    for format in FORMATS:
        _time(f"`--format {format}`", planted, "check", "--format", format)
    for option in ("--thorough", "--diff"):
        _time(f"`{option}`", planted, "check", option)
    for options in (["--fix"], ["--fix", "--unsafe-fixes"]):
        row(f"`{' '.join(options)}`", *(_fix(one, scratch / "fixed", options) for one in planted))
    row("`review`, until its first question", *map(_review, planted))
    changed = sizes("changed", pages, str)
    for folder, later in zip(changed, planted, strict=True):
        _commit(folder)
        shutil.copytree(later, folder, dirs_exist_ok=True)
    _time("`--since`, with every file changed", changed, "check", "--since", "HEAD")
    edited = [_edited_page(scratch / f"edited-{steps}", steps) for steps in (4, 40, 400, 4000)]
    _time("`--since`, on a page with 4 to 4,000 edits", edited, "check", "--since", "HEAD")
    _time("`--write-baseline`", planted, "check", "--write-baseline")
    _time("With that baseline", planted, "check")
    _time("`labels`, a section in every file", sizes("labels", pages, LABEL.format), "labels")

    render = MarkdownIt().render
    built = sizes("html", pages, lambda text: render(plant(text)))
    for file in [file for folder in built for file in folder.iterdir()]:
        file.rename(file.with_suffix(".html"))
    _time("The pages as HTML", built, "check")
    _time("Python's standard library, clean", sizes("code", library, str), "check")
    documented = sizes("docstrings", library, lambda code: code + DOCSTRING)
    _time("The same, a token in a docstring of every file", documented, "check")
    scripts = sizes("scripts", installed("sphinx", "*.js"), lambda code: code + COMMENT)
    _time("Sphinx's JavaScript, a token in a comment of every file", scripts, "check")
    named = sizes("names", pages, lambda text: text + EXAMPLE)
    for folder in named:
        (folder / "pyproject.toml").write_text('[tool.llm-residue]\npackages = ["markdown_it"]\n')
    _time("Clean pages with `packages`, an invented call in each", named, "check")
    row("`lint_draft` of 2, 20 and 200 kB, after the first call", *map(_draft, (1, 10, 100)), "")


def _time(work: str, folders: list[Path], *arguments: str) -> None:
    row(work, *(compare(ours(*arguments, "."), folder=one, seconds=0.6)[0] for one in folders))


def _commit(folder: Path) -> None:
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m a"):
        subprocess.run(["git", *command.split()], cwd=folder, capture_output=True, check=True)


def _edited_page(folder: Path, steps: int) -> Path:
    """The edits stand between lines that repeat, which is the worst case for a comparison."""
    text = "".join(f"```\nrun\n```\n\nThis is step {step}.\n\n" for step in range(steps))
    folder.mkdir()
    (folder / "page.md").write_text(text)
    _commit(folder)
    (folder / "page.md").write_text(text.replace(".", " [cite: 7]."))
    return folder


def _fix(folder: Path, copy_to: Path, options: list[str]) -> Timing:
    timings = []
    for _ in range(3):
        shutil.copytree(folder, copy_to)
        timings.append(run_once(ours("check", *options, "."), copy_to))
        shutil.rmtree(copy_to)
    return sorted(timings)[1]


def _review(folder: Path) -> Timing:
    import pexpect

    start = time.perf_counter()
    with pexpect.spawn(str(ours()[0]), ["review", "."], cwd=folder) as terminal:
        terminal.expect("quit")
        return Timing(time.perf_counter() - start, 0, 0)


def _draft(times: int) -> str:
    from llm_residue import lint_draft

    paragraph = (
        "Call `open_queue` before `Worker.start`, as [the guide](https://example.org/queue) says. "
        "A worker takes one job at a time and gives it back if it stops before the job is done.\n\n"
        "```python\nfrom jobs import Worker, open_queue\nWorker(open_queue()).start()\n```\n\n"
    )
    draft = (paragraph * 8 + "Let me know if you'd like me to add tests.\n\n") * times
    sources = [
        {"url": "https://example.org/queue", "text": "jobs: open_queue, Worker.start " * 200}
    ]
    runs = timeit.repeat(lambda: lint_draft(draft, sources), number=1, repeat=21)
    return f"{statistics.median(runs[1:]) * 1000:.1f} ms"
