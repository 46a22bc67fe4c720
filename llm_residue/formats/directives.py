"""Which reST and MyST directives hold code. Any other body is prose."""

import re

_CODE = re.compile(
    r"""
    .*(?:code|literal|example-output|snippet|console|terminal|diagram|graph|uml|plot).*
    | (?:ipython|jupyter|test|doctest|pycon|program|command|runblock|exec|bokeh|altair).*
    | math | raw | mermaid | prompt | productionlist | tikz | dot | aafig | ditaa | highlight
    | autosummary | pyodide | notebook | shell | bash | python | r | julia | sql | ojs | [=.].*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PROSE = {"testimonial", "epigraph", "paragraph"}


def holds_code(directive: str) -> bool:
    return directive not in _PROSE and bool(_CODE.fullmatch(directive))
