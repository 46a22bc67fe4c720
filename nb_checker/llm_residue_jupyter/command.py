"""`nbresidue`: `llm-residue check`, taking only notebooks from folders."""

import argparse
from collections.abc import Sequence

from llm_residue.commands.notebooks import check_notebooks


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="nbresidue",
        description="Find what text pasted from a language model leaves behind in notebooks.",
    )
    return check_notebooks(parser, argv)
