"""`nbresidue`: `llm-residue check`, taking only notebooks from folders."""

import argparse
from collections.abc import Sequence
from functools import partial

from llm_residue.commands import check
from llm_residue.commands.cli import run_command


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="nbresidue",
        description="Find what text pasted from a language model leaves behind in notebooks.",
    )
    check.add_arguments(parser)
    return run_command(partial(check.run, suffix=".ipynb"), parser.parse_intermixed_args(argv))
