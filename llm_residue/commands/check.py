"""`llm-residue check`, which `nbresidue` also runs."""

import argparse
from importlib import import_module
from typing import get_args

from llm_residue.api import Result, files_to_check
from llm_residue.decide import Mode, decide
from llm_residue.engine import check_source
from llm_residue.errors import FileError
from llm_residue.read.source import read_source

FORMATS = ("text", "json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", default=["."], metavar="PATH")
    parser.add_argument("--fix", action="store_true", help="apply the safe fixes")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("--mode", choices=get_args(Mode), default="enforce")
    parser.add_argument("--format", choices=FORMATS, default="text")


def run(arguments: argparse.Namespace, suffix: str = "") -> int:
    """From folders, take only the files whose names end in `suffix`."""
    findings, errors, files = [], [], 0
    for path, settings in files_to_check(arguments.paths, suffix=suffix):
        files += 1
        try:
            source = read_source(path)
            found = check_source(source, settings)
            if arguments.fix and any(finding.fixable for finding in found):
                from functools import partial

                from llm_residue.fix.apply import fix_source
                from llm_residue.fix.save import save

                fixed, found = fix_source(source, partial(check_source, settings=settings))
                save(path, fixed.text, source.text)
            findings += found
        except FileError as error:
            errors.append(error)
    decision = decide(findings, arguments.mode, arguments.strict)
    report = import_module(f"llm_residue.report.{arguments.format}")
    report.write(Result(findings, errors, files), decision)
    return 2 if errors else int(decision.failed)
