"""The notebook commands: `check` on notebooks alone, and on a tool's extracts of them."""

import argparse
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from llm_residue.commands import check
from llm_residue.commands.cli import run_command
from llm_residue.run.decide import decide
from llm_residue.run.files import files_to_check
from llm_residue.run.tally import Tally

if TYPE_CHECKING:
    from llm_residue.site.notebooks import Extract


def check_notebooks(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> int:
    check.add_arguments(parser)
    return run_command(partial(check.run, suffix=".ipynb"), parser.parse_intermixed_args(argv))


def check_extracts(extracts: dict[Path, Callable[[], "Extract"]], flags: argparse.Namespace) -> int:
    """`extracts` has a reader for each notebook. Fixes go to the extract, not to the notebook."""
    from llm_residue.run.fix.save import save

    def run(arguments: argparse.Namespace) -> int:
        tally = Tally()
        for notebook, settings in files_to_check(extracts):
            with tally.file(notebook):
                extract = extracts[notebook]()
                text, fixed = extract.fix(settings) if arguments.fix else ("", 0)
                if fixed:
                    save(extract.file.path, text, extract.file.text)
                    tally.fixed += fixed
                tally.findings += extract.new_findings(settings)
        decision = decide(tally.findings, arguments.mode, arguments.strict)
        result = tally.result()._replace(has_offsets=False)
        import_module(f"llm_residue.report.{arguments.format}").write(result, decision)
        return 2 if tally.errors else int(decision.failed)

    return run_command(run, flags)
