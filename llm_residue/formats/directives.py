"""reST and MyST directives: which hold code, and which declare a Python name."""

import re

from llm_residue.model.regex import regex

_CODE = regex(
    r"""
    .*(?:code|literal|example-output|snippet|console|terminal|diagram|graph|uml|plot).*
    | (?:ipython|jupyter|test|doctest|pycon|program|command|runblock|exec|bokeh|altair).*
    | math | raw | mermaid | prompt | productionlist | tikz | dot | aafig | ditaa | highlight
    | autosummary | pyodide | notebook | shell | bash | python | r | julia | sql | ojs | [=.].*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PROSE = {"testimonial", "epigraph", "paragraph"}

DECLARING_SUFFIXES = (".rst", ".md")
DECLARATION = regex(
    r"(?:\.\. +|[`:]{3}\{)(?:py:)?(?:(?P<sets_module>(?:current)?module)|class|exception|function"
    r"|(?:class|static)?method|attribute|property|data|decorator|type)(?:::|\}) +(?P<name>[\w.]+)"
)


def holds_code(directive: str) -> bool:
    """Any other body is prose."""
    return directive not in _PROSE and bool(_CODE.fullmatch(directive))
