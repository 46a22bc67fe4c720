"""`llm-residue labels`."""

import argparse
import json
from collections import Counter
from collections.abc import Sequence

from llm_residue.formats.source import read_source
from llm_residue.model.finding import printable
from llm_residue.model.paths import display_path
from llm_residue.report.summary import write_remarks
from llm_residue.rules.labels.read import Labels, Section, labels_of
from llm_residue.run.files import files_to_check
from llm_residue.run.tally import Tally


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", default=["."], metavar="PATH")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(arguments: argparse.Namespace) -> int:
    files, tally = [], Tally()
    for path, settings in files_to_check(arguments.paths):
        with tally.file(path):
            if labels := labels_of(read_source(path, settings.format_for(path))):
                files.append(labels)
    write_remarks(tally.result())
    if arguments.format == "json":
        print(json.dumps({"files": list(map(_file_json, files))}))
    else:
        if files:
            _print_tables(files)
        print(f"Files with labels: {len(files)} of {tally.files - len(tally.errors)}.")
    return 2 if tally.errors else 0


def _file_json(labels: Labels) -> dict[str, object]:
    return {
        "path": display_path(labels.path),
        "whole_file": labels.whole_file,
        "properties": labels.properties,
        "sections": list(map(Section._asdict, labels.sections)),
    }


def _print_tables(files: list[Labels]) -> None:
    rows = [("File", "Model", "Labelled lines", "Share of file")]
    by_model: Counter[str] = Counter()
    for labels in files:
        by_model.update(labels.lines_by_model)
        shares = labels.lines_by_model or {str(labels.properties.get("model", "")): 0}
        for model, lines in shares.items():
            rows.append((display_path(labels.path), model or "-", *_share(lines, labels.lines)))
    _print_table(rows)
    totals = [(m or "-", *_share(lines, by_model.total())) for m, lines in by_model.most_common()]
    if totals:
        _print_table([("Model", "Labelled lines", "Share of these"), *totals])


def _share(lines: int, total: int) -> tuple[str, str]:
    return f"{lines:,}", f"{lines / total:.0%}"


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    """The last two columns hold numbers."""
    cells = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        names = map(str.ljust, row[:-2], widths)
        print(*names, *map(str.rjust, row[-2:], widths[-2:]), sep="  ")
    print()
