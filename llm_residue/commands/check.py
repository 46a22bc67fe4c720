"""`llm-residue check`, which `nbresidue` also runs."""

import argparse
import sys
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path
from typing import get_args

from llm_residue.commands.mend import Mender
from llm_residue.commands.progress import with_progress
from llm_residue.commands.scope import Scope, add_scope_arguments
from llm_residue.commands.streams import read_stdin
from llm_residue.commands.workers import checked
from llm_residue.formats.source import decoded
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError, ResidueError
from llm_residue.model.settings import Mode
from llm_residue.run.decide import decide
from llm_residue.run.files import files_to_check
from llm_residue.run.settings.load import load_settings
from llm_residue.run.tally import Tally

FORMATS = ("text", "json", "github", "gitlab", "sarif", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: .), or - for stdin")
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--diff", action="store_true", help="print the safe fixes as a patch, and change nothing")
    add(
        "--unsafe-fixes",
        action="store_true",
        help="with --fix or --diff, also those to read afterwards",
    )
    add("--write-baseline", action="store_true", help="accept today's findings; new ones will fail")
    add("--strict", action="store_true", help="fail on warnings too")
    add("--mode", choices=get_args(Mode), default="enforce", help="what fails (default: enforce)")
    add("--format", choices=FORMATS, default="text", help="of the report (default: text)")
    add("--stdin-filename", metavar="PATH", help="treat standard input as this file")
    add(
        "--skip-unsupported", action="store_true", help="pass over files of kinds that are not read"
    )
    add_scope_arguments(parser)


def run(arguments: argparse.Namespace, suffix: str = "") -> int:
    """From folders, take only the files whose names end in `suffix`."""
    from_stdin = "-" in arguments.paths or arguments.stdin_filename is not None
    _refuse_conflicts(arguments, from_stdin)
    scope = Scope(arguments)
    tally = Tally(arguments.write_baseline, scope.is_partial)
    if from_stdin:
        _check_stdin(
            Path(arguments.stdin_filename or f"stdin{suffix or '.md'}"), arguments, scope, tally
        )
    else:
        _check_files(suffix, arguments, scope, tally)
    result = tally.result()
    decision = decide(result.findings, arguments.mode, arguments.strict)
    report = import_module(f"llm_residue.report.{arguments.format}")
    stdout_is_taken = arguments.diff or (from_stdin and arguments.fix)
    with redirect_stdout(sys.stderr if stdout_is_taken else sys.stdout):
        (report.write_closing if arguments.diff else report.write)(result, decision)
    return 2 if result.errors else int(decision.failed)


def _refuse_conflicts(arguments: argparse.Namespace, from_stdin: bool) -> None:
    if arguments.diff and (arguments.fix or arguments.write_baseline or arguments.format != "text"):
        raise ResidueError("--diff does not go with --fix, --write-baseline or --format.")
    if arguments.unsafe_fixes and not (arguments.fix or arguments.diff):
        raise ResidueError("--unsafe-fixes needs --fix or --diff.")
    is_partial = arguments.since is not None or arguments.select or arguments.ignore
    if arguments.write_baseline and is_partial:
        raise ResidueError("--write-baseline does not go with --since, --select or --ignore.")
    if arguments.thorough and arguments.write_baseline:
        raise ResidueError("--thorough does not go with --write-baseline, as notes never fail.")
    if from_stdin and (arguments.paths not in ([], ["-"]) or arguments.write_baseline):
        raise ResidueError("standard input does not go with other paths or --write-baseline.")


def _check_files(suffix: str, arguments: argparse.Namespace, scope: Scope, tally: Tally) -> None:
    paths = arguments.paths or ["."]
    mender = Mender(arguments, scope)
    files = scope.files(files_to_check(paths, None, suffix, tally, arguments.skip_unsupported))
    jobs = with_progress(files, not arguments.diff)
    for (path, settings), answer in checked(jobs, scope, mender):
        with tally.file(path):
            if isinstance(answer, FileError):
                raise answer
            findings = answer.findings
            tally.notices += answer.notices
            try:
                if mender.has_work(findings):  # only this process writes
                    mended = mender.up_to_date(answer.mended, path, settings)
                    findings = mender.deliver(mended, path, tally, saves=True)
            finally:  # a file that cannot be saved still has its findings
                tally.add(path, findings, settings)


def _check_stdin(path: Path, arguments: argparse.Namespace, scope: Scope, tally: Tally) -> None:
    """With `--fix` the text always comes back, since an editor replaces its buffer with it."""
    data = read_stdin(path)
    try:
        settings = scope.settings(load_settings(path.parent))
        is_excluded = settings.excludes(path) or scope.excludes(path)
        format = settings.format_for(path) or format_of(path.name)
        if is_excluded or (arguments.skip_unsupported and not format):
            return
        with tally.file(path):
            source = decoded(data, path, format)
            mender = Mender(arguments, scope)
            mended = mender.mended(source, settings, scope.check(source, settings))
            tally.add(path, mender.deliver(mended, path, tally, saves=False), settings)
            tally.notices += source.notices
            data = mended.now
    finally:
        if arguments.fix:
            sys.stdout.buffer.write(data)
