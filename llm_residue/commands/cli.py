"""Pick the command, and turn errors into exit codes."""

import argparse
import atexit
import gc
import io
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

from llm_residue.model.errors import ResidueError
from llm_residue.report.summary import discard, write_stderr

# Each names a module here with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "check": "find residue in files and folders",
    "draft": "give a verdict on drafts that a model wrote",
    "labels": "list the parts that are labelled as machine-written",
    "review": "decide each finding in the terminal",
    "rules": "list the rules, or explain one",
    "server": "run a language server on standard input and output",
}
# argparse makes one for every argument, and to ask the terminal's width it imports `shutil`.
_Help = partial(argparse.HelpFormatter, width=80)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    about = "Find what text pasted from a language model leaves behind."
    parser = argparse.ArgumentParser("llm-residue", description=about, formatter_class=_Help)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", title="commands")
    if argv and argv[0] in COMMANDS:
        command = import_module(f"llm_residue.commands.{argv[0]}")
        chosen = commands.add_parser(argv[0], description=COMMANDS[argv[0]], formatter_class=_Help)
        command.add_arguments(chosen)
        return run_command(command.run, chosen.parse_intermixed_args(argv[1:]))
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    if not parser.parse_args(argv).version:
        parser.error(f"give a command: {', '.join(COMMANDS)}")
    return run_command(_print_version, argparse.Namespace())


def _print_version(arguments: argparse.Namespace) -> int:
    from importlib.metadata import version

    print("llm-residue", version("llm-residue"))
    return 0


def run_command(run: Callable[[argparse.Namespace], int], arguments: argparse.Namespace) -> int:
    atexit.register(gc.freeze)  # the last garbage collection takes a tenth of a short run
    gc.set_threshold(10_000)  # a run keeps most of what it makes, so frequent searches free little
    sys.stderr = sys.stderr or io.StringIO()  # None if it was closed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if sys.stdout is None:
            raise ResidueError("standard output is closed.")
        code = run(arguments)
        sys.stdout.flush()
        return code
    except ResidueError as error:
        write_stderr(error)
    except OSError as error:  # files have their own errors
        discard(sys.stdout)
        culprit = "working folder" if isinstance(error, FileNotFoundError) else "standard output"
        if not isinstance(error, BrokenPipeError):
            write_stderr(f"{error.filename or culprit}: {error.strerror}.")
    except MemoryError:
        write_stderr("out of memory.")
    except KeyboardInterrupt:
        return 130
    return 2
