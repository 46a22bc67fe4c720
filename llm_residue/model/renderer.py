"""What shows a page to its readers, known by the markup that it fails to render."""

from collections.abc import Callable
from typing import Literal, NamedTuple

Feature = Literal[
    "alerts",  # > [!TIP]
    "bracket math",  # \( … \) and \[ … \]
    "dollar math",
    "glued bold",  # **(a)**b, with punctuation inside the marks and a letter outside
    "line breaks",  # a line end inside a paragraph shows as one
    "open fences",  # a longer fence, or the end of the page, closes a code block
    "tight lists",  # a list can follow a paragraph's last line
    "tight tables",
]


class Renderer(NamedTuple):
    name: str  # as a message says it
    lacks: Callable[[Feature], bool]  # false unless that is certain
    math_advice: str = ""  # for one that lacks dollar math


def lacking(*features: Feature) -> Callable[[Feature], bool]:
    return frozenset(features).__contains__


UNKNOWN = Renderer("", lacking())
GITHUB = Renderer("GitHub", lacking("bracket math", "glued bold", "line breaks"))
JUPYTER = Renderer("Jupyter", lacking("bracket math", "line breaks"))
REST = Renderer("reST", lacking("bracket math"))
MKDOCS = Renderer(
    "MkDocs",
    lacking("alerts", "open fences", "tight lists", "tight tables"),
    "Add pymdownx.arithmatex to markdown_extensions.",
)
