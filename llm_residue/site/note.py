"""The note that tells readers who wrote a page or a section."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from llm_residue.model.finding import printable

Scope = Literal["This page was", "This section was", "Parts of this page were"]

# The colour is the theme's own, so the contrast holds in light and dark themes.
_STYLE = "display:block;margin:1em 0;padding:.2em .7em;border-left:3px solid #888;font-size:.85em"
# Markdown, maths and templates are still to run over the note, so HTML's own escapes are too few.
_ACTIVE_IN_HTML = re.compile(r"[^\w ,.()-]|_|(?<=[.-])[.-]")
_ACTIVE_IN_RST = re.compile(r"[\\*`_|:@\[]")


def note_text(scope: Scope, labels: Iterable[Mapping[str, object]]) -> str:
    """Only the model and the date are ever shown."""
    details = (
        ", ".join(str(label[key]) for key in ("model", "date") if label.get(key))
        for label in labels
    )
    shown = printable(" ".join("; ".join(dict.fromkeys(filter(None, details))).split()))
    return f"{scope} written by AI{f' ({shown})' if shown else ''}."


def html_note(text: str, element: str = "div") -> str:
    escaped = _ACTIVE_IN_HTML.sub(lambda char: f"&#{ord(char[0])};", text)
    attributes = f'class="ai-note" role="note" aria-label="AI disclosure" style="{_STYLE}"'
    return f"<{element} {attributes}>{escaped}</{element}>"


def rst_note(text: str) -> str:
    """Raw HTML would take three lines, and only the HTML builders would show it."""
    return ".. note:: " + _ACTIVE_IN_RST.sub(r"\\\g<0>", text)
