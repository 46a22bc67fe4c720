"""`llm-residue check`, which `nbresidue` also runs."""

import argparse
import sys
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import get_args

from llm_residue.commands.progress import with_progress
from llm_residue.commands.scope import Scope, add_scope_arguments
from llm_residue.commands.streams import read_stdin
from llm_residue.commands.workers import checked
from llm_residue.formats.source import Source, read_source
from llm_residue.formats.table import format_of
from llm_residue.model.errors import FileError, ResidueError
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Mode, Settings
from llm_residue.model.text import decode, encode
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
    arguments.scope = Scope(arguments)
    tally = Tally(arguments.write_baseline, arguments.scope.is_partial)
    if from_stdin:
        _check_stdin(Path(arguments.stdin_filename or f"stdin{suffix or '.md'}"), arguments, tally)
    else:
        _check_files(suffix, arguments, tally)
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
    if from_stdin and (arguments.paths not in ([], ["-"]) or arguments.write_baseline):
        raise ResidueError("standard input does not go with other paths or --write-baseline.")


def _check_files(suffix: str, arguments: argparse.Namespace, tally: Tally) -> None:
    paths = arguments.paths or ["."]
    scope: Scope = arguments.scope
    files = scope.files(files_to_check(paths, None, suffix, tally, arguments.skip_unsupported))
    for (path, settings), answer in checked(with_progress(files, not arguments.diff)):
        with tally.file(path):
            if isinstance(answer, FileError):
                raise answer
            format = settings.format_for(path)
            findings, notices = scope.marked(path, answer[0], format), answer[1]
            tally.notices += notices
            try:
                if _needs_mending(findings, arguments):
                    # Only this process writes, and it starts from the file as it is now.
                    source = read_source(path, format)
                    findings = _mend(source, settings, arguments, tally, saves=True)[1]
            finally:  # a file that cannot be saved still has its findings
                tally.add(path, findings, settings)


def _check_stdin(path: Path, arguments: argparse.Namespace, tally: Tally) -> None:
    """With `--fix` the text always comes back, since an editor replaces its buffer with it."""
    data = read_stdin(path)
    try:
        settings = arguments.scope.settings(load_settings(path.parent))
        is_excluded = settings.excludes(path) or arguments.scope.excludes(path)
        format = settings.format_for(path) or format_of(path.name)
        if is_excluded or (arguments.skip_unsupported and not format):
            return
        with tally.file(path):
            source = Source(decode(data), path, format)
            source, findings = _mend(source, settings, arguments, tally, saves=False)
            tally.add(path, findings, settings)
            tally.notices += source.notices
            data = encode(source.text)
    finally:
        if arguments.fix:
            sys.stdout.buffer.write(data)


def _needs_mending(findings: list[Finding], arguments: argparse.Namespace) -> bool:
    return (arguments.fix or arguments.diff) and any(
        f.can_mend(arguments.unsafe_fixes) for f in findings
    )


def _mend(
    source: Source, settings: Settings, arguments: argparse.Namespace, tally: Tally, saves: bool
) -> tuple[Source, list[Finding]]:
    """Check, and do what `--fix` or `--diff` asks. Gives the source and findings as they stand."""
    check = partial(arguments.scope.check, settings=settings)
    findings = check(source)
    if not _needs_mending(findings, arguments):
        return source, findings
    from llm_residue.run.fix.apply import fix_source

    fixed, remaining = fix_source(source, check, findings, arguments.unsafe_fixes)
    if arguments.diff:
        from llm_residue.report.diff import write_diff

        write_diff(source.path, source.text, fixed.text)
        return source, findings
    if saves and fixed.text != source.text:
        from llm_residue.run.fix.save import save

        save(source.path, fixed.text, source.text)
    tally.fixed += sum(finding.can_mend(arguments.unsafe_fixes) for finding in findings)
    return fixed, remaining
