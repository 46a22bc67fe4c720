"""`nbqa llm_residue_jupyter`. Fixes go to nbQA's extract, and nbQA writes the notebook."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import get_args

from llm_residue.api import Result, files_to_check
from llm_residue.commands.cli import run_command
from llm_residue.decide import Mode, decide
from llm_residue.engine import check_source
from llm_residue.errors import FileError
from llm_residue.finding import Finding
from llm_residue.fix.apply import fix_source
from llm_residue.settings.schema import Settings
from llm_residue_jupyter.cells import new_findings
from llm_residue_jupyter.extract import Extract, notebook_of


def main() -> int:
    parser = argparse.ArgumentParser(prog="nbqa llm_residue_jupyter")
    parser.add_argument("extracts", nargs="+", type=Path, metavar="NOTEBOOK")
    parser.add_argument("--fix", action="store_true")
    parser.add_argument("--strict", action="store_true")
    parser.add_argument("--mode", choices=get_args(Mode), default="enforce")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    arguments, others = parser.parse_known_args()
    if others:
        parser.error(f"{others[0]} does not work under nbQA. Run nbresidue for the other flags.")
    return run_command(_run, arguments)


def _run(arguments: argparse.Namespace) -> int:
    extracts = {notebook_of(file): file for file in arguments.extracts}
    findings, errors, files = [], [], 0
    for notebook, settings in files_to_check(extracts):
        files += 1
        try:
            findings += _check(Extract(extracts[notebook]), settings, arguments.fix)
        except FileError as error:
            errors.append(error)
    decision = decide(findings, arguments.mode, arguments.strict)
    report = import_module(f"llm_residue.report.{arguments.format}")
    report.write(Result(findings, errors, files), decision)
    return 2 if errors else int(decision.failed)


def _check(extract: Extract, settings: Settings, fix: bool) -> list[Finding]:
    source = extract.as_saved()
    if fix:
        before = extract.as_extracted()
        after = fix_source(before, lambda draft: extract.own(check_source(draft, settings)))[0]
        if after.text != before.text:
            extract.write(after)
            source = after
    return extract.renumbered(extract.own(new_findings(source, settings)))
