import pkgutil
import re
from contextlib import suppress
from importlib import import_module
from re import _parser

import pytest

import llm_residue
from llm_residue.model.regex import regex


def test_it_matches_as_a_compiled_pattern_does():
    word = regex(r"(?P<word>a+)", re.IGNORECASE)
    assert word.sub(r"<\g<word>>", "bAab") == "b<Aa>b"
    assert word.match("baa", 1).span() == (1, 3)
    assert regex(rb"\d").findall(b"1a2") == [b"1", b"2"]


def constants():
    names = [found.name for found in pkgutil.walk_packages(llm_residue.__path__, "llm_residue.")]
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    return [v for m in modules for name, v in vars(m).items() if name.lstrip("_").isupper()]


def test_every_constant_compiles():
    """Nothing else would show a mistake in a pattern that is seldom used."""
    patterns = [value for value in constants() if type(value) is type(regex(""))]
    assert len(patterns) > 200
    assert all(pattern.groups >= 0 for pattern in patterns)


def sources(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from sources(item)
    elif isinstance(source := getattr(value, "pattern", value), str | bytes):
        yield source


def unsafe_repeats(node):
    if isinstance(node, tuple) and node and str(node[0]) == "POSSESSIVE_REPEAT":
        body = [str(kind) for kind, _ in node[1][2]]
        if len(body) > 1 or body[0] not in ("ATOMIC_GROUP", "IN", "ANY", "LITERAL", "NOT_LITERAL"):
            yield body
    if isinstance(node, tuple | list | _parser.SubPattern):
        for child in node:
            yield from unsafe_repeats(child)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_group_that_repeats_possessively_is_atomic():
    """Before Python 3.11.5, as in Debian 12, `(?:ab)*+` can keep half of a round that failed."""
    assert list(unsafe_repeats(_parser.parse("x(?:(?:ab)*+)?")))
    for source in sources(constants()):
        with suppress(re.error):  # no pattern, or only part of one
            assert not list(unsafe_repeats(_parser.parse(source))), source
