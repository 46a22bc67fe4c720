"""Highlighted code, as HTML."""

import re
from collections.abc import Callable
from html import escape, unescape

from llm_residue.formats.markup import TAG
from llm_residue.model.regex import regex

_CODE = regex(r"(?<=<code>).*?(?=</code>)", re.DOTALL)


def shown_text(html: str) -> str:
    return unescape(TAG.sub("", html))


def edit_listings(html: str, edit: Callable[[str], str]) -> str:
    """`edit` must keep the number of lines. A line that it changes loses its colours."""

    def edited(code: re.Match[str]) -> str:
        lines = code[0].split("\n")
        shown = list(map(shown_text, lines))
        pairs = zip(shown, edit("\n".join(shown)).split("\n"), strict=True)
        for index, (old, new) in enumerate(pairs):
            if old != new:
                tags = TAG.findall(lines[index])
                lines[index] = "".join([*tags[:-1], escape(new), *tags[-1:]])
        return "\n".join(lines)

    return _CODE.sub(edited, html)
