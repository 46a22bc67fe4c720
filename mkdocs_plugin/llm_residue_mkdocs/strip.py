"""Take tracking parameters out of the nav, and leave them in what is code."""

import re

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Link, Section

from llm_residue.site.build import Build

# mkdocs-jupyter repeats each code cell for its copy button, outside any code element.
COPY_OF_CELL = re.compile(r'class="clipboard-copy-txt".*?</div>', re.DOTALL)


def strip_nav(items: list[StructureItem], build: Build) -> None:
    """Cleaned once here, a link in the nav does not make us parse every page."""
    for item in items:
        if isinstance(item, Link):
            item.url = build.strip.url(item.url)
        elif isinstance(item, Section):
            strip_nav(item.children, build)
