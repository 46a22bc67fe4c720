"""What the plugins add to plain sites, whose pages are taken evenly from the docs."""

from pathlib import Path

from inputs import copy, describe, files_in
from timing import TOOLS, Command, compare, heading, row

PAGES = 75
MKDOCS = "site_name: Plain\ntheme: {{name: material}}\nplugins: [search{}]\n"


def measure(docs: Path, scratch: Path) -> None:
    heading("Site", "Without us", "We add")
    site, size = _site(docs, ".md", scratch / "mkdocs")
    (site / "off.yml").write_text(MKDOCS.format(""))
    (site / "on.yml").write_text(MKDOCS.format(", llm-residue"))
    build: Command = [TOOLS / "mkdocs", "build", "--config-file"]
    _race(f"Material for MkDocs ({size})", site, build, "off.yml", "on.yml")
    _race("The same on one core", site, ["taskset", "-c", "0", *build], "off.yml", "on.yml")

    site, size = _site(docs, ".rst", scratch / "sphinx")
    (site / "docs" / "conf.py").write_text('root_doc = "0"\n')
    build = [TOOLS / "sphinx-build", "-E", "docs", "built", "-D"]
    _race(f"Sphinx ({size})", site, build, "language=en", "extensions=llm_residue_sphinx")


def _site(docs: Path, suffix: str, site: Path) -> tuple[Path, str]:
    files = files_in(docs, suffix)
    return site, describe(copy(files[:: max(len(files) // PAGES, 1)][:PAGES], site / "docs"))


def _race(name: str, site: Path, build: Command, off: str, on: str) -> None:
    without, with_us = compare([*build, off], [*build, on], folder=site, seconds=60)
    added = with_us.seconds - without.seconds
    row(name, without, f"{added * 1000:.0f} ms ({added / without.seconds:.1%})")
