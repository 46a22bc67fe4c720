"""`nbqa llm_residue_jupyter`. Fixes go to nbQA's extract, and nbQA writes the notebook."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import get_args

from llm_residue.commands.cli import run_command
from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Mode, Settings
from llm_residue.run.check import check_source
from llm_residue.run.decide import decide
from llm_residue.run.files import files_to_check
from llm_residue.run.fix.apply import fix_source
from llm_residue.run.tally import Tally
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
    tally = Tally()
    for notebook, settings in files_to_check(extracts):
        with tally.file(notebook):
            extract = Extract(extracts[notebook])
            source = (arguments.fix and _fixed(extract, settings, tally)) or extract.as_saved()
            tally.findings += extract.renumbered(extract.own(new_findings(source, settings)))
    decision = decide(tally.findings, arguments.mode, arguments.strict)
    import_module(f"llm_residue.report.{arguments.format}").write(tally.result(), decision)
    return 2 if tally.errors else int(decision.failed)


def _fixed(extract: Extract, settings: Settings, tally: Tally) -> Source | None:
    def check(source: Source) -> list[Finding]:
        return extract.own(check_source(source, settings))

    before = extract.as_extracted()
    findings = check(before)
    after = fix_source(before, check, findings)[0]
    if after.text == before.text:
        return None
    extract.write(after)
    tally.fixed += sum(finding.fixable for finding in findings)
    return after
