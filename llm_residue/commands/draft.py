"""`llm-residue draft`."""

import argparse
import os
from pathlib import Path
from typing import get_args

from llm_residue.commands.streams import read_stdin
from llm_residue.draft.gate import judge
from llm_residue.draft.report import write_json, write_text
from llm_residue.draft.sources import read_sources
from llm_residue.formats.source import Source, read_source
from llm_residue.formats.table import page_format
from llm_residue.model.paths import display_path
from llm_residue.model.settings import Mode
from llm_residue.model.text import decode
from llm_residue.report.summary import write_remarks
from llm_residue.run.settings.load import SettingsFinder
from llm_residue.run.tally import Tally

WRITERS = {"text": write_text, "json": write_json}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="- is standard input")
    parser.add_argument(
        "--sources",
        type=Path,
        metavar="FILE",
        help='what the model was given: a JSON list of {"url": ... or null, "text": ...}',
    )
    parser.add_argument(
        "--mode",
        choices=get_args(Mode),
        default="report",
        help="report (the default) never blocks; enforce exits 1 for a blocked draft",
    )
    parser.add_argument("--strict", action="store_true", help="let warnings block too")
    parser.add_argument("--format", choices=WRITERS, default="text")


def run(arguments: argparse.Namespace) -> int:
    sources = read_sources(arguments.sources) if arguments.sources else None
    finder = SettingsFinder()
    paths = {display_path(path): path for path in arguments.files}
    verdicts, tally = {}, Tally()
    for name, path in paths.items():
        settings = finder.for_folder(os.path.dirname(path))
        with tally.file(path):
            draft = _read(path)
            verdicts[name] = judge(draft, sources, arguments.mode, settings, arguments.strict)
            tally.notices += draft.notices
    write_remarks(tally.result())
    WRITERS[arguments.format](verdicts)
    return 2 if tally.errors else int(not all(verdict.publish for verdict in verdicts.values()))


def _read(path: Path) -> Source:
    if path == Path("-"):
        return Source(decode(read_stdin(path)), path, page_format(path.name))
    return read_source(path, page_format(path.name))
