"""Patterns that are compiled when first used. A run uses few of the hundreds that it imports."""

import re
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constants, in place of `re.compile`. Call its methods, not those of `re`."""
    return cast("re.Pattern[AnyStr]", _Deferred(source, flags))


def any_number(pattern: str) -> str:
    """A possessive repeat. Before Python 3.11.5, it goes wrong without the atomic group."""
    return f"(?>{pattern})*+"
