"""`dead-citation`: numbers that pointed at sources which stayed in the chat."""

import re
from collections.abc import Iterator
from functools import lru_cache

from llm_residue.formats import markup
from llm_residue.formats.fold import Folded
from llm_residue.formats.samples import code_blocks, code_spans
from llm_residue.model.finding import quote
from llm_residue.model.form import Form
from llm_residue.model.regex import regex
from llm_residue.model.text import Drop
from llm_residue.rules.damage.candidates import own_matches
from llm_residue.rules.forms.candidates import Candidate
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.match import Match
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_NUMBERS = next(form for form in catalog().forms if form.name == "citation-numbers")
# Too common to screen for. They count only on a page that has some at the ends of sentences.
_ANY_NUMBERS: Form = _NUMBERS._replace(
    pattern=r"(?:{cited_words}|[.,;:!?。、，\d]) ?"
    r"(?P<hit>(?:\[[1-9]\d{0,2}(?:(?:, ?|[-–])[1-9]\d{0,2})*\])+)(?:[^(\[_=]|$)",
    wordings=(),
    cue="",
)
_SOURCES_TITLE = regex(
    r"(?im)^(?>[^\w\n]|[\d_])*+(?:h\d>)?(?:\w+ ){0,2}"
    r"(?:references?|sources?|citations?|bibliogra\w+|literatur\w*"
    r"|(?:foot|end)notes|works cited|further reading|quellen\w*|r[eé]f[eé]r[eê]n\w+|fuentes|fontes"
    r"|fonti|kaynak\w+|źródła|источники|литератур\w|参考\w*|引用\w*|出典|来源|脚注|참고 ?\w*|출처)"
    r"(?>[^\w\n]|_)*+\n\s*+(?:[-=~^]{3,}+\s*+)?(?:</h\d>\s*)?(?:\d|[-*+] |<[lo])"
)
_NUMBERED_SOURCE = regex(
    r"(?m)^[^\w\n]*+(?:\d+[.):] .*(?:https?://|\(\d{4}\)|, \d{4}\.|\bdoi\b)|sup>\d|[¹²³⁴-⁹])"
)
_NAME = regex(r"[A-Za-z_](?:[\w.]*\w)?\Z", re.ASCII)
_IDENTIFIER = regex(
    r".{1,2}|.*(?:[_.\d]|[a-z][A-Z]).*"
    r"|(?i:arr|arg[sv]|array|board|buf(?:fer)?|cells?|dp|grid|items?|list|lst|mat|matri[xz]|nums"
    r"|out|rows?|shape|table|tensor|tuple|vec(?:tor)?)"
)
# After these words, the brackets are a value or a label that the sentence needs.
_AWAITS_VALUE = regex(
    r"(?i)\b(?:in|out|cell|index|element|position|step|item|option|is|are|be|was|to|of|as|or|and"
    r"|like|just|than|e\.g\.|i\.e\.|defaults?|returns?|gives|becomes|(?:shape|size|dim|value|list)s?"
    r"|axis|axes) \Z"
)


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    text = Folded("\n".join(passage.text for passage in page.source.passages)).text
    if markup.includes_text(text):  # the sources may come with it
        return
    entries = markup.listed_labels(text)
    has_sources = any(label.isdigit() for label in entries) or _lists_sources(text)

    def is_dead(candidate: Candidate) -> bool:
        if candidate.form.name == _NUMBERS.name:
            return not has_sources
        return entries.isdisjoint(re.findall(r"\[\^?([\d_]+)\]", candidate.text))

    found = list(own_matches(page, rule, page.screened, is_dead))
    numbers = [m for m in found if m.form.name == _NUMBERS.name]
    found = [m for m in found if m.form.name != _NUMBERS.name]
    if _are_citations(list(filter(_follows_words, numbers))):
        found += filter(_follows_words, own_matches(page, rule, page.screen((_ANY_NUMBERS,))))
    for match in found:
        yield Problem(
            match.passage,
            match.start,
            match.end,
            rule.name,
            f"{quote(match.text)} is {match.form.what}. {rule.advice}",
            match.form.vendor or None,
            (Drop(match.start, match.end, safe=False),),
            form=match.form.name,
        )


def _lists_sources(text: str) -> bool:
    return bool(_SOURCES_TITLE.search(text)) or len(_NUMBERED_SOURCE.findall(text)) > 1


def _are_citations(matches: list[Match]) -> bool:
    """One number alone may mean anything. A run of them, or two after different words, cites."""
    words = {tuple(match.line_before.split()[-1:]) for match in matches}
    return len(words) > 1 or any("][" in match.text for match in matches)


def _follows_words(match: Match) -> bool:
    """The numbers come after prose, and are no subscript, interval or part of a formula."""
    before = match.line_before
    numbers = re.findall(r"\d+", match.text)
    if len(set(numbers)) < len(numbers) or markup.ends_in_math(match.raw_before):
        return False
    if not re.search(r"[^\W\d_]", match.before) or _AWAITS_VALUE.search(before[-12:]):
        return False
    if (
        "][" not in match.text
        and len(numbers) > 1
        and not re.match(r"[.。]|\s*$", match.line_after)
    ):
        return False
    if re.search(r"=[^.。]*\Z|[\w\]]\([^()]*\)\Z|[\d:] \Z", before[-40:]):
        return False
    name = _NAME.search(before[-40:])
    return not name or not (_IDENTIFIER.fullmatch(name[0]) or name[0] in _variables(match.page))


@lru_cache(maxsize=1)
def _variables(page: Page) -> set[str]:
    """The names that the page's code sets or subscripts, or that its text plainly does."""
    text = "\n".join(passage.text for passage in page.source.passages)
    names = set(re.findall(r"\b(\w+)\[(?:0|[a-z])\]", text))
    for passage in page.source.texts:
        for code in (*code_blocks(passage), *code_spans(passage.document)):
            names.update(re.findall(r"\b(\w+)(?:\[| =)", code.text))
    return names
