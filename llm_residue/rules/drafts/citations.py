"""`uncited` and `unknown-link`: a draft's links against its sources. None: could not apply."""

import re
from itertools import islice

from llm_residue.formats.source import Source
from llm_residue.model.finding import Problem, quote
from llm_residue.model.settings import Settings
from llm_residue.rules.addresses import links, normalise
from llm_residue.rules.drafts.sources import Given
from llm_residue.run.secrets import starred

# Chinese and Japanese have no spaces, so each character counts, as in a word processor.
_CJK = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_CJK}]|[^\W_][^\s{_CJK}]*")


def uncited(draft: Source, sources: list[Given], settings: Settings) -> list[Problem] | None:
    addresses = {source.address for source in sources if source.address}
    if sources and not addresses:
        return None
    words = (word for passage in draft.passages for word in _WORD.finditer(passage.text))
    is_long = any(islice(words, settings.short_draft_words, None))
    cited = (normalise(link.url) for passage in draft.passages for link in links(passage))
    if not is_long or not addresses.isdisjoint(cited):
        return []
    fault = "links to none of its sources. Link to one" if sources else "has no sources. Find one"
    message = f"The draft is over {settings.short_draft_words} words and {fault}, or shorten it."
    return [Problem(draft.passages[0], 0, 0, "uncited", message)]


def unknown_links(draft: Source, sources: list[Given], settings: Settings) -> list[Problem] | None:
    known = {source.address for source in sources if source.address}
    hosts = {*settings.own_hosts, *(address.host for address in known)}
    if not hosts:
        return None
    problems = []
    for passage in draft.passages:
        for start, end, url in links(passage):
            address = normalise(url)
            if address and address.host in hosts and address not in known:
                shown = quote(starred(url), 200)
                message = f"{shown} is not a source's URL. Link to a source, or drop it."
                problems.append(Problem(passage, start, end, "unknown-link", message))
    return problems
