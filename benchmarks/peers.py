"""Against Vale, ripgrep and nbQA."""

import json
from pathlib import Path

from inputs import copy, describe, files_in, median_file, plant, standard_library, with_token
from timing import TOOLS, Command, compare, heading, ours, row

PATTERNS = (
    r"contentReference\[oaicite:\d+\]",
    r"\[cite: ?\d+",
    r"\[cite_start\]",
    r"turn\d+(?:search|view|news|file)\d+",
    r"【\d+(?::\d+)?†",
    r"utm_(?:source|medium|campaign)=",
    r"as an AI language model",
    r"I hope this helps",
    r"would you like me to",
    r"let me know if you(?:'d| would) like",
    r"certainly! here",
    r"\[(?:your|insert) [a-z ]+\]",
)


def measure(docs: Path, rst: Path, scratch: Path) -> None:
    vale = _vale(scratch)
    markdown, pages = files_in(docs, ".md"), files_in(rst, ".rst")
    heading("Work", "llm-residue", "Peer", "Times as fast")
    for name, files, change in (
        ("Markdown", markdown, None),
        ("Markdown, residue in every file", markdown, plant),
        ("reST", pages, None),
        ("reST, residue in every file", pages, plant),
        ("Python's standard library, a token in every file", standard_library(), with_token),
    ):
        if files:
            folder = copy(files, scratch / name, change)
            _race(f"{name} ({describe(folder)})", ours("check", folder), "Vale", [*vale, folder])
    if markdown:
        page = median_file(markdown)
        _race("One clean file", ours("check", page), "Vale", [*vale, page])
    ripgrep = ["rg", "--ignore-case", *(f"--regexp={pattern}" for pattern in PATTERNS), docs]
    _race(f"Everything ({describe(docs)})", ours("check", docs), "ripgrep", ripgrep)  # type: ignore[arg-type]
    if notebooks := files_in(docs, ".ipynb"):
        folder = copy(notebooks, scratch / "notebooks")
        nbqa: Command = [TOOLS / "nbqa", "true", folder, "--nbqa-shell"]
        _race(f"Notebooks ({describe(folder)})", [TOOLS / "nbresidue", folder], "nbQA", nbqa)


def _race(work: str, command: Command, peer: str, peer_command: Command) -> None:
    we, they = compare(command, peer_command)
    row(work, f"{we}, {we.megabytes:.0f} MB", f"{peer} {they}", f"{they.seconds / we.seconds:.3g}")


def _vale(scratch: Path) -> Command:
    style = scratch / "styles" / "Residue"
    style.mkdir(parents=True)
    rule = {"extends": "existence", "message": "%s", "ignorecase": True, "nonword": True}
    (style / "Residue.yml").write_text(json.dumps({**rule, "tokens": PATTERNS}))
    settings = scratch / "vale.ini"
    settings.write_text("StylesPath = styles\n[*.{md,rst,py}]\nBasedOnStyles = Residue\n")
    return ["vale", "--config", settings, "--output", "line"]
