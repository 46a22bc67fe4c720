"""`llm-residue review`."""

import argparse
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from click import getchar
from rich.console import Console

from llm_residue.commands.launch import open_editor
from llm_residue.commands.progress import with_progress
from llm_residue.commands.scope import Scope, add_scope_arguments
from llm_residue.commands.workers import checked
from llm_residue.model.errors import FileError, ResidueError
from llm_residue.model.finding import Finding, printable
from llm_residue.report.review import closing, screen
from llm_residue.report.summary import counted, write_remarks
from llm_residue.run.baseline import Baseline
from llm_residue.run.files import files_to_check
from llm_residue.run.fix.review import File, Review, alike
from llm_residue.run.tally import Tally


class Choice(NamedTuple):
    label: str
    act: Callable[[], None]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .)")
    add("--baselined", action="store_true", help="also the findings that the baseline accepts")
    add_scope_arguments(parser)
    parser.set_defaults(thorough=True)


def run(arguments: argparse.Namespace) -> int:
    console = Console(highlight=False)
    is_terminal = sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()
    if not is_terminal or console.is_dumb_terminal:
        raise ResidueError("review needs a terminal. In a script, use check --fix --unsafe-fixes.")
    tally = Tally(is_partial=True)
    review = Review(_files(arguments, tally))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the terminal is restored
    try:
        if review.pending:
            with suppress(EOFError):  # Ctrl-D
                _ask(console, review)
    finally:
        tally.errors += review.errors
        write_remarks(tally.result())
        print(closing(review))
        if tally.baselined and not arguments.baselined:
            print(f"--baselined would add {counted(tally.baselined, 'finding')} of the baseline.")
    return 2 if tally.errors else 0


def _files(arguments: argparse.Namespace, tally: Tally) -> list[File]:
    scope = Scope(arguments)
    jobs = scope.files(files_to_check(arguments.paths or ["."], tally=tally))
    files = []
    for (path, settings), answer in checked(with_progress(jobs), scope):
        with tally.file(path):
            if isinstance(answer, FileError):
                raise answer
            tally.notices += answer.notices
            format = settings.format_for(path)
            if findings := answer.findings:
                tally.add(path, findings, settings)
                listed = partial(_listed, None if arguments.baselined else tally.baseline(settings))
                check = partial(scope.check, settings=settings)
                files.append(File(path, format, findings, check, listed))
    return files


def _listed(baseline: Baseline | None, findings: list[Finding]) -> list[Finding]:
    return [f for f in (baseline.new_findings(findings) if baseline else findings) if not f.is_old]


def _ask(console: Console, review: Review) -> None:
    page = 0
    with console.screen() as shown:
        while True:
            file = review.current()
            choices = _choices(console, review, file)
            labels = {key: choice.label for key, choice in choices.items()} | {"q": "quit"}
            shown.update(screen(console, review, file, labels, page))
            # It drops what was typed ahead, so no key decides a finding that nobody has seen.
            key = getchar()
            if key == "q":
                return
            page += key == " "
            if key in choices:
                page = 0
                review.refusals.clear()
                choices[key].act()


def _choices(console: Console, review: Review, file: File | None) -> dict[str, Choice]:
    choices = {}
    if file:
        finding = file.state.pending[0]
        if finding.edits:
            choices["y"] = Choice("accept", partial(review.accept, file))
            count, name = len(alike(finding, review.pending)), finding.form or finding.rule
            label = f"accept all {printable(name)} ({count:,})"
            choices["a"] = Choice(label, partial(review.accept_alike, file))
        choices["n"] = Choice("skip", partial(review.skip, file))
        choices["s"] = Choice("suppress", partial(review.suppress, file))
        choices["e"] = Choice("edit", partial(_edit, console, review, finding))
    if review.can_undo:
        choices["u"] = Choice("undo", review.undo)
    return choices


def _edit(console: Console, review: Review, finding: Finding) -> None:
    console.set_alt_screen(False)
    console.show_cursor(True)
    try:
        open_editor(finding)
    except FileError as error:
        review.refusals.append(error)
    console.set_alt_screen(True)
    console.show_cursor(False)
