"""Web addresses: their parameters, and whether two of them name the same page."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus, urlsplit

from llm_residue.formats.source import Passage
from llm_residue.model.block import Link
from llm_residue.model.regex import regex
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.notation import compile_form

# A tool that appends its tag blindly can leave a second question mark.
_PARAMETER = regex(r"[?&]((?:[^&#?]|\?(?![\w-]+=))*)")
_CAMPAIGN_TAG = regex(
    r"utm_(?:source|medium|campaign|term|content|id|source_platform|creative_format"
    r"|marketing_tactic)="
)
_TRACKING = regex(r"(?:utm_\w+|gclid|fbclid|msclkid|mc_[ce]id)(?:=|\Z)", re.IGNORECASE)
# Perplexity signs the addresses of uploads. One may also stand, encoded, inside another address.
SIGNED_HOST = "ppl-ai-"
_SIGNED_QUERY = regex(
    SIGNED_HOST + r"""[\w-]{1,40}\.s3[^\s?]{0,2000}?(?:\?|%3[Ff])([^\s<>"')\]]+)"""
)


class Parameter(NamedTuple):
    start: int  # just after its separator
    text: str
    is_nested: bool  # it follows a question mark that is not the first

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Address(NamedTuple):
    """Equal for two URLs that lead to the same page."""

    host: str  # in lower case, with any port but the usual ones
    path: str  # percent-decoded, without a trailing slash
    query: tuple[str, ...]  # sorted, without tracking parameters


class DraftSource(NamedTuple):
    """One of the texts that a draft's model was given."""

    address: Address | None
    text: str


def parameters(url: str) -> list[Parameter]:
    """Those of the query, and of a query in the fragment, as single-page sites have."""
    first_marks = {url.find("?"), url.find("?", url.find("#") + 1)}
    found = _PARAMETER.finditer(url)
    return [
        Parameter(p.start(1), p[1], p[0][0] == "?" and p.start() not in first_marks) for p in found
    ]


def is_campaign_tag(parameter: str) -> bool:
    return bool(_CAMPAIGN_TAG.match(parameter))


def prose_links(passage: Passage, host: str = "") -> Iterator[Link]:
    """The absolute ones. Only a passage that mentions `host` costs a parse."""
    if not passage.is_program and host in passage.text.lower():
        document = passage.document
        for link in (link for block in document.blocks() for link in document.links(block)):
            if normalise(link.url) and document.zone_at(link.start) == "prose":
                yield link


def path_in_site(url: str, site_url: str) -> str | None:
    link, site = normalise(url), normalise(site_url)
    if link and site and link.host == site.host and f"{link.path}/".startswith(f"{site.path}/"):
        return link.path[len(site.path) :].lstrip("/")
    return None


def starred(text: str) -> str:
    """With a star for each character of a signed query, which can hold credentials."""
    return _SIGNED_QUERY.sub(lambda url: url[0].removesuffix(url[1]) + "*" * len(url[1]), text)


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
