"""What the plugins add to plain sites, whose pages are taken evenly from the docs."""

import subprocess
import sys
from pathlib import Path

from inputs import copy, describe, files_in
from timing import heading, row

PAGES = 75
SAMPLER = Path(__file__).with_name("build_share.py")
MKDOCS = "site_name: Plain\ntheme: {name: material}\nplugins: [search, llm-residue]\n"
SPHINX = 'extensions = ["llm_residue_sphinx"]\nroot_doc = "0"\n'


def measure(docs: Path, scratch: Path) -> None:
    heading("Site", "Ours, of the build")
    for host, suffix, config, text, command in (
        ("Material for MkDocs", ".md", "mkdocs.yml", MKDOCS, "mkdocs build"),
        ("Sphinx", ".rst", "docs/conf.py", SPHINX, "sphinx -E docs built"),
    ):
        files, site = files_in(docs, suffix), scratch / host
        pages = copy(files[:: max(len(files) // PAGES, 1)][:PAGES], site / "docs")
        size = describe(pages)
        (site / config).write_text(text)
        shares = sorted((_share(command, site) for _ in range(5)), key=lambda s: int(s.split()[0]))
        row(f"{host} ({size})", shares[2])


def _share(command: str, site: Path) -> str:
    line = [sys.executable, str(SAMPLER), *command.split()]
    output = subprocess.run(line, cwd=site, capture_output=True, text=True, check=True).stdout
    return output.splitlines()[-1].removeprefix("llm-residue: ")
