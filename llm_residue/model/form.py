"""One shape of residue, as data. Built-in forms and users' forms are alike."""

from typing import NamedTuple


class Form(NamedTuple):
    name: str
    rule: str
    pattern: str = ""  # RE2, exactly as written
    phrase: str = ""  # RE2, caseless, where a space is any gap between words
    wordings: tuple[tuple[str, str], ...] = ()  # an example and an expression that fills {wording}
    cue: str = ""  # a shorter expression that every match holds
    vendor: str = ""
    what: str = "residue"  # completes "... is"
    advice: str = ""
    within: tuple[str, ...] = ("prose", "comment")
    in_code_blocks: bool = False  # also counts in code when `code_blocks` is set
    campaign: bool = False  # people's own tag, which counts only with `tracking = "all"`
    require: tuple[str, ...] = ()  # context tests that must all hold
    unless: tuple[str, ...] = ()  # context tests that each excuse a match
    fix: str = ""
    hit: str = ""  # examples, for the tests and the docs
    fixed: str = ""
    miss: str = ""
    file: str = "page.md"
