"""Each further feature, on one file and on many."""

import shutil
import statistics
import sysconfig
import timeit
from pathlib import Path

from inputs import copy, describe, files_in, median_file, plant
from timing import Timing, compare, heading, ours, row, run_once

FORMATS = ("text", "json", "github", "gitlab", "sarif", "html")
LABEL = "<!-- @ai-generated -->\n<!-- BEGIN AI SECTION a=1 -->\n\n{}\n\n<!-- END AI SECTION -->\n"


def measure(docs: Path, scratch: Path) -> None:
    from markdown_it import MarkdownIt  # not at the top, to keep the launcher small

    pages = files_in(docs, ".md")
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    both = {"one": [median_file(pages)], "many": pages}
    planted = [copy(files, scratch / f"planted-{size}", plant) for size, files in both.items()]
    heading("Work", "One file", f"Many ({describe(planted[1])})")
    for format in FORMATS:
        _time(f"`--format {format}`", planted, "check", "--format", format)
    _time("`--diff`", planted, "check", "--diff")
    row("`--fix`", *(_fix(folder, scratch / "fixed") for folder in planted))
    _time("`--write-baseline`", planted, "check", "--write-baseline")
    _time("With that baseline", planted, "check")

    labelled = [
        copy(files, scratch / f"labels-{size}", LABEL.format) for size, files in both.items()
    ]
    _time("`labels`, a section in every file", labelled, "labels")
    render = MarkdownIt().render
    built = [
        copy(f, scratch / f"html-{size}", lambda t: render(plant(t))) for size, f in both.items()
    ]
    for folder in built:
        for file in list(folder.iterdir()):
            file.rename(file.with_suffix(".html"))
    _time("HTML, residue in every file", built, "check")
    for name, comment in (("clean", ""), ("residue in every file", "# Retries twice. [cite: 2]\n")):
        code = [
            copy(files, scratch / f"{name}-{len(files)}", lambda text: text + comment)  # noqa: B023
            for files in ([median_file(library)], library)
        ]
        _time(f"Python comments, {name} ({describe(code[1])})", code, "check")
    row("`lint_draft`, 2 kB and 200 kB, after the first call", _draft(1), _draft(100))


def _time(work: str, folders: list[Path], *arguments: str) -> None:
    row(work, *(compare(ours(*arguments, "."), folder=folder)[0] for folder in folders))


def _fix(folder: Path, copy_to: Path) -> Timing:
    timings = []
    for _ in range(3):
        shutil.copytree(folder, copy_to, dirs_exist_ok=True)
        timings.append(run_once(ours("check", "--fix", "."), copy_to))
    return sorted(timings)[1]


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
