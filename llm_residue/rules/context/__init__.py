"""Named tests of what surrounds a match. A form lists them under `require` and `unless`.

Each public function of a module here is a test. Its name is the function's, with hyphens, and
the first line of its docstring is its manual.
"""

from collections.abc import Callable
from types import FunctionType

from llm_residue.rules.context import (
    audience,
    fences,
    links,
    mention,
    place,
    purpose,
    reply,
    slots,
    speech,
    tokens,
)
from llm_residue.rules.forms.match import Match

TESTS: dict[str, Callable[[Match], bool]] = {
    name.replace("_", "-"): test
    for module in (audience, fences, links, mention, place, purpose, reply, slots, speech, tokens)
    for name, test in vars(module).items()
    if isinstance(test, FunctionType) and test.__module__ == module.__name__ and name[0] != "_"
}
