"""Screen a page for fixed formulas and for wording that scores high. Most pages end here."""

from collections.abc import Iterator

from llm_residue.formats.fold import Folded
from llm_residue.formats.outline import Outline
from llm_residue.formats.source import Embedded, Passage
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule
from llm_residue.rules.wording.scorer import Screening, cue_offsets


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
    """Of each passage, of its text cells, and of the other texts in it that have a cue."""
    is_thorough = page.settings.thorough
    last = [passage for passage in page.folded if not passage.is_program][-1:]
    outer_formulas = {passage.lifted(0, 0)[0] for passage in with_formulas}
    for passage in page.source.passages:
        is_cued = passage in outer_formulas
        if passage in page.folded:
            opens, closes = (passage.cell or 1) == 1, passage in last
            outline = Outline(passage.text, passage.format, opens, closes)
            yield passage, (screening := Screening(page.folded[passage], outline, is_thorough))
            is_cued |= bool(screening.cues)
        if not is_cued and passage in page.glances:
            is_cued = any(True for _ in cue_offsets(page.glances[passage]))
        for inner in _embedded(passage, is_cued):
            outline = Outline(inner.text, inner.format, opens=False, closes=False)
            own = Screening(Folded(inner.text, is_program=inner.is_program), outline, is_thorough)
            if own.cues or inner.inset.is_cell or inner in with_formulas:
                yield inner, own


def _embedded(passage: Passage, is_cued: bool) -> list[Embedded]:
    return passage.embedded if is_cued else passage.text_cells
