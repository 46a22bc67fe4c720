"""`llm-residue server`."""

import argparse
from importlib.util import find_spec

from llm_residue.model.errors import ResidueError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Some clients add it unasked.
    parser.add_argument("--stdio", action="store_true", help="the only transport, and the default")


def run(arguments: argparse.Namespace) -> int:
    if not find_spec("pygls"):
        raise ResidueError('the server needs pygls. Install llm-residue with its "lsp" extra.')
    from llm_residue.editor.server import server

    server.start_io()
    return 0
