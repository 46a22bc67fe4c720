"""Let a Pygments lexer take a whole run of code in one step, which is several times faster.

A lexer tries its rules in turn for each token. Each state gets a new first rule, made of its own
rules in their own order. It matches all the tokens up to one that may be a comment, or that leads
to another state for good. So the lexer finds the same comments as before.
"""

import re
from collections.abc import Callable
from typing import Any

from pygments.token import Token

from llm_residue.model.regex import regex

Rule = tuple[Any, Any, Any]  # a pattern's `match`, a token or a callback, and the next state

_POP = -1  # as a next state: go back to the one before
_SMALL_STATE = 12  # rules. Such a state is that of a string, or of the place after an operator
_LONGEST_STRIDE = 500  # tokens, for each of which the pattern's engine keeps memory
# In a rule's pattern: an escape or a class, a capturing group's bracket, or a back reference.
_GROUP = regex(r"(?P<other>\\[^1-9]|\[\^?\]?(?:\\.|[^\]\\])*\])|(?P<opener>\((?!\?))|\\\d")
_GLOBAL_FLAGS = regex(r"\A\(\?[a-z]+\)")
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}


class Strides(dict[str, list[Rule]]):
    """Stands in for a lexer's table of states. A state is compiled when it is first reached."""

    def __init__(self, table: dict[str, list[Rule]], is_code: Callable[[Any], bool]) -> None:
        self._table = table
        self._is_code = is_code

    def __missing__(self, state: str) -> list[Rule]:
        self[state] = list(self._table[state])
        if token := self._first_of(state, self._way_back):
            stride = re.compile(f"(?>{token}){{1,{_LONGEST_STRIDE}}}")
            self[state].insert(0, (stride.match, Token.Text, None))
        return self[state]

    def _way_back(self, step: Any) -> str | None:
        """A pattern for what brings the lexer back to its state after a rule with this step.

        It is empty if the rule stays in the state, and None if no pattern can tell.
        """
        if step is None:
            return ""
        state = step[0] if isinstance(step, tuple) and len(step) == 1 else None
        if state not in self._table or len(self._table[state]) > _SMALL_STATE:
            return None
        stays = self._first_of(state, {None: ""}.get) or "(?!)"
        leaves = self._first_of(state, {_POP: ""}.get)
        return leaves and f"(?>(?>{stays}){{0,{_LONGEST_STRIDE}}})(?>{leaves})"

    def _first_of(self, state: str, sequel_of: Callable[[Any], str | None]) -> str | None:
        """A pattern for one token of code in this state, with what `sequel_of` asks after it.

        As in the lexer, the first rule that matches decides. So a rule that a stride cannot take
        becomes a lookahead, which bars the rules after it.
        """
        rest = None
        for match, action, step in reversed(self._table[state]):
            rule, is_exact = _without_groups(match.__self__)
            is_code = action is None or (not callable(action) and self._is_code(action))
            sequel = sequel_of(step) if is_code and is_exact else None
            if sequel == "":
                rest = f"{rule}|{rest}" if rest else rule
                continue
            ways = [sequel and f"(?>{rule}){sequel}", rest and f"(?!{rule})(?:{rest})"]
            rest = "|".join(filter(None, ways)) or None
        return rest


def _without_groups(pattern: re.Pattern[str]) -> tuple[str, bool]:
    """The pattern as a piece of a larger one, and whether that matches exactly the same.

    Groups would change their numbers, so a back reference becomes any text. Where that could
    match less, the piece is empty and so matches everywhere.
    """
    source = _GLOBAL_FLAGS.sub("", pattern.pattern)
    refers_back = any(not part.lastgroup for part in _GROUP.finditer(source))
    is_negated = refers_back and ("(?!" in source or "(?<" in source or "(?>" in source)
    if (
        is_negated
        or pattern.flags & (re.VERBOSE | re.ASCII)
        or pattern.groupindex
        or "(?(" in source
    ):
        return "", False
    source = _GROUP.sub(lambda p: p["other"] or ("(?:" if p["opener"] else "(?s:.*?)"), source)
    flags = "".join(letter for letter, flag in _FLAGS.items() if pattern.flags & flag)
    return f"(?{flags}:{source})", not refers_back
