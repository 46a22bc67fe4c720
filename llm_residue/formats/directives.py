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
# Those of docutils, Sphinx and sphinx-design that read their body as the page's own markup.
_NESTING = (
    r"attention|caution|danger|error|hint|important|note|tip|warning|admonition|seealso|todo"
    r"|topic|sidebar|epigraph|highlights|pull-quote|compound|container|figure|(?:list-)?table"
    r"|version-?(?:added|changed|removed)|deprecated|only|ifconfig|glossary|hlist|rst-class"
    r"|(?:py|c|cpp|js|std):\w+|(?:auto|class|static)?(?:module|class|exception|function|method)"
    r"|(?:auto)?(?:attribute|property|data|decorator)|describe|option|envvar|confval"
    r"|tabs?|tab-(?:set|item)|dropdown|card|grid(?:-item(?:-card)?)?|eval-rst"
)

DECLARING_SUFFIXES = (".rst", ".md")
DECLARATION = regex(
    r"(?:\.\. +|[`:]{3}\{)(?:py:)?(?:(?P<sets_module>(?:current)?module)|class|exception|function"
    r"|(?:class|static)?method|attribute|property|data|decorator|type)(?:::|\}) +(?P<name>[\w.]+)"
)


def holds_code(directive: str) -> bool:
    """Any other body is prose."""
    return directive not in _PROSE and bool(_CODE.fullmatch(directive))


def is_opaque(directive: str) -> bool:
    """An extension's directive may hand its body to another parser."""
    return not re.fullmatch(_NESTING, directive)
