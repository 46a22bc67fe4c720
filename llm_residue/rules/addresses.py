"""Find the absolute links in a passage's prose, and tell whether two name the same page."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus, urlsplit

from llm_residue.formats.fold import Folded
from llm_residue.formats.source import Passage
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.notation import compile_form

# Brackets belong to an address only in pairs; typographic and CJK punctuation never does.
_CHAR = r"""[^\s<>"`|()\[\]\u2018-\u2026\u3000-\u303f\ue000-\uf8ff\uff00-\uff20]"""
_URL = re.compile(
    rf"(?:https?://|(?<=\]\()//|(?<==[\"'])//|(?<![\w./@-])www\.)"
    rf"(?:{_CHAR}|\({_CHAR}*+\)|\[(?:{_CHAR}(?<!\^))*+\](?=[=:/&]))++",
    re.IGNORECASE,
)
_DELIMITED = ("](", "<", '="')  # after these, an address runs up to its closing mark
_CLOSING_PUNCTUATION = ".,;:!?*_~'—–"
_TRACKING = re.compile(r"(?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id)(?:=|\Z)", re.IGNORECASE)


class Link(NamedTuple):
    start: int
    end: int
    url: str  # with entities and escapes decoded


class Address(NamedTuple):
    """Equal for two URLs that lead to the same page."""

    host: str  # in lower case, with any port but the usual ones
    path: str  # percent-decoded, without a trailing slash
    query: tuple[str, ...]  # sorted, without tracking parameters


def links(passage: Passage, host: str = "") -> Iterator[Link]:
    """Targets, autolinks and bare addresses. Only those that mention `host` cost a parse."""
    folded = Folded(passage.text)
    for match in _URL.finditer(folded.text):
        url, first = match[0], match.start()
        if folded.text.endswith("='", 0, first):
            url = url.partition("'")[0]
        elif not folded.text.endswith(_DELIMITED, 0, first):
            url = url.partition("—")[0].rstrip(_CLOSING_PUNCTUATION)
        start, end = folded.source_offset(first), folded.source_offset(first + len(url))
        if host in url.lower() and passage.document.zone_at(start) == "prose":
            yield Link(start, end, url)


def normalise(url: str) -> Address | None:
    """None for what is no web address. The scheme and the fragment are left out."""
    try:
        parts = urlsplit(f"//{url}" if url.lower().startswith("www.") else url.strip())
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if not host or parts.scheme not in ("", "http", "https"):
        return None
    query = (item for item in parts.query.split("&") if item and not _is_tracking(item))
    return Address(
        host if port in (None, 80, 443) else f"{host}:{port}",
        unquote(parts.path).rstrip("/"),
        tuple(sorted(map(unquote_plus, query))),
    )


def _is_tracking(parameter: str) -> bool:
    return bool(_TRACKING.match(parameter)) or any(
        compile_form(form).fullmatch(f"?{parameter}".encode(errors="replace"))
        for form in catalog().forms
        if form.fix == "remove-parameter"
    )
