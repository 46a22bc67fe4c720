"""Check the values that users write. Each function raises ValueError with the cause."""

from collections.abc import Collection, Mapping
from typing import Any


def suggest(word: str, valid: Collection[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(word, list(valid), n=1, cutoff=0.5)
    return f'Did you mean "{nearest[0]}"?' if nearest else f"Use one of: {', '.join(valid)}."


def one_of(value: object, valid: Collection[str], what: str = "value") -> str:
    if isinstance(value, str) and value in valid:
        return value
    raise ValueError(f'unknown {what} "{value}". {suggest(str(value), valid)}')


def flag(value: object) -> bool:
    if isinstance(value, bool):
        return value
    raise ValueError(f"expected true or false, not {value!r}.")


def count(value: object) -> int:
    if type(value) is int and value >= 0:
        return value
    raise ValueError(f"expected a whole number, not {value!r}.")


def string(value: object) -> str:
    if isinstance(value, str) and value.strip():
        return value
    raise ValueError(f"expected some text, not {value!r}.")


def items(value: object) -> tuple[object, ...]:
    if isinstance(value, list | tuple):
        return tuple(value)
    raise ValueError(f"expected a list, not {value!r}.")


def strings(value: object) -> tuple[str, ...]:
    return tuple(map(string, items(value)))


def table(value: object) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return {string(key): item for key, item in value.items()}
    raise ValueError(f"expected a table, not {value!r}.")
