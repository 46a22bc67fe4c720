import pkgutil
import re
from importlib import import_module

import llm_residue
from llm_residue.model.regex import regex


def test_it_matches_as_a_compiled_pattern_does():
    word = regex(r"(?P<word>a+)", re.IGNORECASE)
    assert word.sub(r"<\g<word>>", "bAab") == "b<Aa>b"
    assert word.match("baa", 1).span() == (1, 3)
    assert regex(rb"\d").findall(b"1a2") == [b"1", b"2"]


def test_every_constant_compiles():
    """Nothing else would show a mistake in a pattern that is seldom used."""
    names = [found.name for found in pkgutil.walk_packages(llm_residue.__path__, "llm_residue.")]
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    constants = [v for m in modules for v in vars(m).values() if type(v) is type(regex(""))]
    assert len(constants) > 200
    assert all(constant.groups >= 0 for constant in constants)
