"""Screen a page for fixed formulas and for wording that scores high. Most pages end here."""

from collections.abc import Iterator

from llm_residue.formats.fold import Folded
from llm_residue.formats.outline import BY_LINE, Outline
from llm_residue.formats.source import Passage
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule
from llm_residue.rules.wording.scorer import Screening


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    with_formulas = {
        screened.passage
        for screened in page.screened
        if any(candidate.form.rule == rule.name for candidate in screened.candidates)
    }
    for passage, screening in _screenings(page, with_formulas):
        is_suspect = screening.passing(screening.suspects) or screening.outline.preamble()
        if is_suspect or passage in with_formulas:
            from llm_residue.rules.wording.confirm import confirmed
            from llm_residue.rules.wording.deletion import with_deletions

            yield from with_deletions(page, passage, confirmed(page, rule, passage, screening))


def _screenings(page: Page, with_formulas: set[Passage]) -> Iterator[tuple[Passage, Screening]]:
    """Of each passage, and of the docstrings and other texts inside one that has a suspect."""
    is_thorough = page.settings.thorough
    last = [passage for passage in page.folded if not passage.is_program][-1:]
    outer_formulas = {passage.lifted(0, 0)[0] for passage in with_formulas}
    for passage, folded in page.folded.items():
        if passage.only_embeds:  # its glance has a line for each line of those texts
            outline = Outline(passage.glance, BY_LINE)
        else:
            opens, closes = (passage.cell or 1) == 1, passage in last
            outline = Outline(passage.text, passage.format, opens, closes)
        screening = Screening(folded, outline, is_thorough)
        if not passage.only_embeds:
            yield passage, screening
        for inner in passage.embedded if screening.suspects or passage in outer_formulas else ():
            folded = Folded(inner.text, is_program=inner.is_program)
            outline = Outline(inner.text, inner.format, opens=False, closes=False)
            yield inner, Screening(folded, outline, is_thorough)
