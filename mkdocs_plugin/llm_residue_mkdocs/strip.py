"""Take tracking parameters out of the nav and of rendered pages."""

import re

from mkdocs.structure import StructureItem
from mkdocs.structure.nav import Link, Section

from llm_residue.site.build import Build

# mkdocs-jupyter repeats each code cell for its copy button, outside any code element.
_COPY_OF_CELL = re.compile(r'(class="clipboard-copy-txt"[^>]*>)(.*?)(?=</div>)', re.DOTALL)
_AS_CODE = ("<code data-llm-residue>", "</code data-llm-residue>")


def strip_nav(items: list[StructureItem], build: Build) -> None:
    """Cleaned once here, a link in the nav does not make us parse every page."""
    for item in items:
        if isinstance(item, Link):
            item.url = build.strip.url(item.url)
        elif isinstance(item, Section):
            strip_nav(item.children, build)


def strip_page(html: str, build: Build) -> str:
    opening, closing = _AS_CODE
    marked = _COPY_OF_CELL.sub(rf"\1{opening}\2{closing}", html)
    return build.strip.text(marked).replace(opening, "").replace(closing, "")
