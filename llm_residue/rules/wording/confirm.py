"""Ask the parser and the context tests about what the screen found. Each sentence counts once."""

import re
from bisect import bisect_left, insort
from collections.abc import Iterator

from llm_residue.formats.fold import spelling
from llm_residue.formats.sentences import DENSE_FROM, sentences, with_emphasis
from llm_residue.formats.source import Passage
from llm_residue.model.finding import quote
from llm_residue.model.form import Form
from llm_residue.model.regex import regex
from llm_residue.model.text import Span, overlaps
from llm_residue.rules.context.speech import faq_answer
from llm_residue.rules.forms.candidates import Candidate
from llm_residue.rules.forms.match import REACH, Match
from llm_residue.rules.forms.matcher import find_matches, problem_of
from llm_residue.rules.page import Page, Screened
from llm_residue.rules.rule import Problem, Rule
from llm_residue.rules.wording.explain import grounds, telling_words
from llm_residue.rules.wording.features import Sentence, Unit, closing_mark, read_sentence
from llm_residue.rules.wording.scorer import Screening, Suspect, Verdict, word_score

SCORED = Form(
    "scored",
    "chat-phrase",
    what="addressed to a chat user",
    unless=("shown", "in-prompt", "invites-people"),
)
PREAMBLE = SCORED._replace(name="above-front-matter", unless=("shown",))
DOUBTFUL = "doubtful"  # the form of a note

_ROLES = ("paragraph", "comment", "code", "heading")  # a break right under a paragraph makes one
_ASSENT = r"\w+(?: \w+)?\W*[!.！。]\W*\Z"  # a short sentence, with which the answer may begin
_REPLY_STARTS = ("start", "rule", "rule start", "metadata start", "title start")
_CHECKBOX = regex(r"\S+[ \t]+\[[ xX]\]\s")
_LONGEST_HEADING = 3  # words
_ERROR_PAGE = regex(r"40[0134]|410|429|50[0234x]|not[-_]?found", re.IGNORECASE)
_WORD = regex(r"\w")


def confirmed(page: Page, rule: Rule, passage: Passage, screening: Screening) -> list[Problem]:
    own = [screened for screened in page.screened if screened.passage is passage]
    formulas = list(find_matches(page, rule, own))
    found = [
        *((match, _of_formula(match, rule)) for match in formulas),
        *_preambles(page, rule, passage, screening),
    ]
    found += _scored(page, rule, passage, screening, [problem for _, problem in found])
    kept: list[tuple[Match, Problem]] = []  # by position. Of two that overlap, the first stays
    for match, problem in found:
        index = bisect_left(kept, problem.end, key=lambda other: other[1].start)
        if not index or kept[index - 1][1].end <= problem.start:
            kept.insert(index, (match, problem))
    return [problem for match, problem in kept if not _is_allowed(match, problem)]


def _of_formula(match: Match, rule: Rule) -> Problem:
    problem = problem_of(match, rule)
    if match.form.fix:  # the user's form says what is to go
        return problem
    start, end = _whole_sentence(match)
    said, formula = quote(match.passage.text[start:end]), quote(match.text)
    rest = problem.message.removeprefix(formula)
    message = said + rest if said == formula else f"{said} has {formula}, which{rest}"
    return problem._replace(start=start, end=end, message=message)


def _preambles(
    page: Page, rule: Rule, passage: Passage, screening: Screening
) -> Iterator[tuple[Match, Problem]]:
    spans = [(start, end) for start, end, _ in screening.outline.preamble()]
    for match in _said(page, rule, passage, PREAMBLE, spans).values():
        if len(read_sentence(passage.text, match.start, match.end).words) > 1:
            cause = "stands above the front matter, as a model's preamble does"
            message = f"{quote(match.written)} {cause}. {rule.advice}"
            place = passage, match.start, match.end
            yield match, Problem(*place, rule.name, message, form=PREAMBLE.name)


def _scored(
    page: Page, rule: Rule, passage: Passage, screening: Screening, others: list[Problem]
) -> Iterator[tuple[Match, Problem]]:
    offsets = [problem.start for problem in others]
    if _is_error_page(passage) or not (high := screening.passing(screening.suspects, offsets)):
        return
    sure = (verdict.suspect.unit.sentences for verdict in high if verdict.score >= 0)
    alone = {unit[0].start for unit in sure if len(unit) == 1}
    blamed = {s.start: s for one in screening.suspects for s in _to_blame(one.unit)}
    spans = {start: telling_words(passage.text, blamed[start]) for start in sorted(blamed)}
    taken = sorted((problem.start, problem.end) for problem in others)
    if all(_is_inside(span, taken) for span in spans.values()):  # formulas have found them all
        return
    said = _said(page, rule, passage, SCORED, list(spans.values()))
    matches: dict[int, Match] = {}
    ends = sorted(problem.end for problem in others)
    for start, span in spans.items():
        if (match := said.get(span[0])) and not _answers(match, blamed[start], ends):
            matches[start] = match
            # A question that passes only beside its answer may be the page's own.
            if start in alone or closing_mark(blamed[start].words) != "?":
                insort(ends, blamed[start].end)

    def stands(suspect: Suspect) -> bool:
        is_said = all(sentence.start in matches for sentence in _to_blame(suspect.unit))
        excuses = _leads_into_sample, _is_task, _heads_list
        return is_said and not any(excuse(suspect, passage) for excuse in excuses)

    verdicts = screening.passing(list(filter(stands, screening.suspects)), offsets)
    for verdict in sorted(verdicts, key=lambda verdict: -verdict.score):
        for sentence in _to_blame(verdict.suspect.unit):
            yield matches[sentence.start], _of_verdict(matches[sentence.start], verdict, rule)


def _is_inside(span: Span, spans: list[Span]) -> bool:
    index = bisect_left(spans, (span[0] + 1, 0))
    return bool(index) and span[1] <= spans[index - 1][1]


def _of_verdict(match: Match, verdict: Verdict, rule: Rule) -> Problem:
    start, end = _whole_sentence(match)
    is_sure = verdict.score >= 0
    words = match.document.prose(match.block, match.start, match.end).text
    message = (
        f"{quote(match.passage.text[start:end])} {'reads as' if is_sure else 'may be'} "
        f"{SCORED.what}: it has {quote(words)} {grounds(verdict)}. {rule.advice}"
    )
    problem = Problem(match.passage, start, end, rule.name, message, form=SCORED.name)
    return problem if is_sure else problem._replace(form=DOUBTFUL, severity="note")


def _leads_into_sample(suspect: Suspect, passage: Passage) -> bool:
    """In mid-page, that is how a tutorial shows its own code, or a notebook its next cell."""
    last, place = suspect.unit.sentences[-1], suspect.place
    if closing_mark(last.words) != ":" or place.above in _REPLY_STARTS:
        return False
    ends_cell = bool(passage.cell) and not _WORD.search(passage.text, last.end)
    return place.below == "code" or (ends_cell and place.below == "text")


def _is_task(suspect: Suspect, passage: Passage) -> bool:
    """Beside a checkbox, "I" is whoever ticks it."""
    return bool(_CHECKBOX.match(passage.text, suspect.piece.start))


def _heads_list(suspect: Suspect, passage: Passage) -> bool:
    """A question of a few words, alone above a list, is that list's heading."""
    text = passage.text[suspect.piece.start : suspect.piece.end].strip(" *_")
    is_short = len(text.split()) <= _LONGEST_HEADING and max(text, default="") < DENSE_FROM
    return is_short and text.endswith("?") and suspect.place.below.startswith("item")


def _is_error_page(passage: Passage) -> bool:
    """It apologises to a visitor, and offers help."""
    return bool(passage.path and _ERROR_PAGE.fullmatch(passage.path.stem))


def _to_blame(unit: Unit) -> list[Sentence]:
    """Of two sentences, one may be the page's own content."""
    most = max(map(word_score, unit.sentences))
    return [one for one in unit.sentences if word_score(one) >= min(most, most // 2)]


def _said(
    page: Page, rule: Rule, passage: Passage, form: Form, spans: list[Span]
) -> dict[int, Match]:
    """By their start, the spans that are prose, and that the page says and does not show."""
    candidates = [Candidate(form, a, b, passage.text[a:b], {}) for a, b in spans if a < b]
    prose_test = page.prose_test if passage in page.folded else None  # a host knows no inner text
    matches = find_matches(page, rule, [Screened(passage, candidates, prose_test)])
    return {match.start: match for match in matches if match.block.role in _ROLES}


def _answers(match: Match, sentence: Sentence, ends: list[int]) -> bool:
    """It answers the page's own question. `ends` are those of the chat wording found so far."""
    text = match.passage.text
    index = bisect_left(ends, sentence.start + 1)
    follows_chat = index and not _WORD.search(text, ends[index - 1], sentence.start)
    if follows_chat or closing_mark(sentence.words) == "?":
        return False
    earlier = next(match.document.before(match.block), None)
    if (
        earlier
        and earlier.listed
        and not match.block.listed
        and sentence.start <= match.block.start
    ):
        return False  # a list of questions is a quiz, and an offer may follow it
    start, end = _whole_sentence(match)
    starts = [start, match.start]
    if assent := re.search(_ASSENT, text[max(match.block.start, start - 30) : start]):
        starts.append(start - len(assent[0]))
    candidates = (Candidate(SCORED, first, end, text[first:end], {}) for first in starts)
    return any(faq_answer(Match(one, match.passage, match.page)) for one in candidates)


def _whole_sentence(match: Match) -> Span:
    """The sentences that a match touches, without the markers before them."""
    passage, block = match.passage, match.block
    first, last = max(block.start, match.start - REACH), min(block.end, match.end + REACH)
    if block.role == "code":  # only a comment in it counts, and the next line may be code
        first, last = match.start, passage.line_span(match.end)[1]
    elif match.before.endswith(".") and match.text[0].isupper():  # a paste that is glued on
        first = match.start
    spans = sentences(passage.text, first, last)
    touched = [(a, b) for a, b in spans if a < match.end and b > match.start]
    if not touched:
        return match.start, match.end
    prose = match.document.prose(block, touched[0][0], touched[-1][1])
    lead = len(prose.text) - len(prose.text.lstrip())
    start, end = prose.source_span(lead, len(prose.text.rstrip()))
    return with_emphasis(passage.text, min(start, match.start), max(end, min(match.end, last)))


def _is_allowed(match: Match, problem: Problem) -> bool:
    """An `allow` entry needs only to hold the words that decided, or other chat wording there."""
    if not match.page.settings.allow:
        return False
    text = match.passage.text

    def touches(entry: str, start: int, end: int) -> bool:
        parts = text[max(start - REACH, 0) : start], text[start:end], text[end : end + REACH]
        return overlaps(spelling(entry), *map(spelling, parts))

    return any(
        touches(entry, match.start, match.end)
        or (
            touches(entry, problem.start, problem.end)
            and word_score(read_sentence(entry, 0, len(entry))) > 0
        )
        for entry in match.page.settings.allow
    )
