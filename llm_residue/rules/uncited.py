"""`uncited`: a long draft that links to none of its sources."""

from itertools import islice

from llm_residue.model.regex import regex
from llm_residue.rules.addresses import normalise, prose_links
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

# Chinese and Japanese have no spaces, so each character counts, as in a word processor.
_CJK = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = regex(rf"[{_CJK}]|[^\W_][^\s{_CJK}]*")


def find(page: Page, rule: Rule) -> list[Problem]:
    draft, sources, settings = page.source, page.sources or [], page.settings
    addresses = {source.address for source in sources if source.address}
    words = (word for passage in draft.passages for word in _WORD.finditer(passage.text))
    is_long = any(islice(words, settings.short_draft_words, None))
    cited = (normalise(link.url) for passage in draft.passages for link in prose_links(passage))
    if not is_long or not addresses.isdisjoint(cited):
        return []
    fault = "links to none of its sources. Link to one" if sources else "has no sources. Find one"
    message = f"The draft is over {settings.short_draft_words} words and {fault}, or shorten it."
    return [Problem(draft.passages[0], 0, 0, rule.name, message)]
