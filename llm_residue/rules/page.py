"""What a rule is given: one file, its settings, and what the caller knows besides."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from llm_residue.formats.fold import Folded, spelling
from llm_residue.formats.renderers import renderer_of
from llm_residue.formats.signs import marked_up
from llm_residue.formats.source import Passage, Source
from llm_residue.model.form import Form
from llm_residue.model.renderer import Renderer
from llm_residue.model.settings import Settings
from llm_residue.model.text import Span
from llm_residue.rules.forms.candidates import Candidate, matches
from llm_residue.rules.forms.notation import needs_text_edge
from llm_residue.rules.forms.screen import Screen, screen_for, screen_of

if TYPE_CHECKING:
    from llm_residue.rules.addresses import DraftSource

# A host's say on which spans are prose, by their start. Our reader decides those left out.
ProseTest = Callable[[Passage, Sequence[Span]], Mapping[int, bool]]


class Screened:
    """A passage, and where forms match in it."""

    def __init__(
        self, passage: Passage, candidates: list[Candidate], test: ProseTest | None
    ) -> None:
        self.passage = passage
        self.candidates = candidates
        self.prose_test = test

    @cached_property
    def is_prose(self) -> Mapping[int, bool]:
        """The host's answer costs a rendering, so one question covers all the candidates."""
        spans = [(candidate.start, candidate.end) for candidate in self.candidates]
        # To a host, the text after a broken fence is code. We check it as what was meant.
        if resumes := [f.resumes for f in self.passage.document.broken_fences if f.resumes]:
            spans = [span for span in spans if span[0] < resumes[0]]
        return self.prose_test(self.passage, spans) if self.prose_test else {}


class Page:
    def __init__(
        self,
        source: Source,
        settings: Settings,
        rules: Collection[str] = (),
        *,
        prose_test: ProseTest | None = None,
        renderer: Renderer | None = None,
        site_url: str = "",
        is_draft: bool = False,
        sources: "list[DraftSource] | None" = None,
    ) -> None:
        self.source = source
        self.settings = settings
        self.rules = rules  # those that are on
        self.site_url = site_url  # of a build that checks its own links
        self.is_draft = is_draft
        self.sources = sources  # what a draft's model was given
        self.prose_test = prose_test
        self._renderer = renderer  # a build's own, for its Markdown pages

    @property
    def has_site_renderer(self) -> bool:
        return bool(self._renderer or self.settings.renderer)

    def renderer_of(self, passage: Passage) -> Renderer:
        return renderer_of(passage, self._renderer, self.settings.renderer)

    def passages_with(self, sign: Callable[[Passage], bool]) -> list[Passage]:
        return [passage for passage in self._marked_up if sign(passage)]

    @cached_property
    def _marked_up(self) -> list[Passage]:
        return [found for passage in self.source.passages for found in marked_up(passage)]

    @cached_property
    def folded(self) -> dict[Passage, Folded]:
        """What the screens read of each passage that has text of its own."""
        own = (passage for passage in self.source.passages if not passage.only_embeds)
        return {one: Folded(one.text, is_program=one.is_program) for one in own}

    @cached_property
    def glances(self) -> dict[Passage, Folded]:
        """What the screens read in place of embedded texts, where `folded` can hide a cue."""
        outer = (passage for passage in self.source.passages if passage.needs_glance)
        return {one: Folded(one.glance, is_program=one.is_program) for one in outer}

    @cached_property
    def screened(self) -> list[Screened]:
        """The passages in which a built-in form or one of the user's matches."""
        return self.screen()

    @cached_property
    def cued_rules(self) -> set[str]:
        return {found.form.rule for screened in self.screened for found in screened.candidates}

    def screen(self, forms: tuple[Form, ...] | None = None) -> list[Screened]:
        screen = screen_for(self.settings.forms) if forms is None else screen_of(forms)
        screened = []
        for passage in self.source.passages:
            cued = self._cued(screen, self.folded.get(passage))
            if cued:
                screened.append(self._matched(passage, self.folded[passage], cued, self.prose_test))
            if passage in self.glances:
                cued = self._cued(screen, self.glances[passage])
            elif cued:
                cued = _likely_inside(screened[-1], self._readable(cued, is_program=False))
            for inner in passage.embedded if cued else ():
                folded = Folded(inner.text, is_program=inner.is_program)
                screened.append(self._matched(inner, folded, cued, None))
        return [found for found in screened if found.candidates]

    def _cued(self, screen: Screen, folded: Folded | None) -> list[Form]:
        return list(filter(self._is_on, screen.cued_forms(folded))) if folded else []

    def _matched(
        self, passage: Passage, folded: Folded, cued: list[Form], test: ProseTest | None
    ) -> Screened:
        forms = self._readable(cued, passage.is_program)
        candidates = [found for form in forms for found in matches(form, folded)]
        passage.read_as_meant((c.start, c.end) for c in candidates if "fence" in c.form.within)
        return Screened(passage, candidates, test)

    def _readable(self, forms: list[Form], is_program: bool) -> list[Form]:
        """A program has no prose, and a page's comments are those of its code blocks."""
        lacks = ("prose",) if is_program else () if self.settings.code_blocks else ("comment",)
        return [form for form in forms if form.within != lacks]

    def allows(self, text: str) -> bool:
        return bool(self.settings.allow) and spelling(text) in self._allowed

    @cached_property
    def _allowed(self) -> set[str]:
        return set(map(spelling, self.settings.allow))

    def _is_on(self, form: Form) -> bool:
        return form.rule in self.rules and (not form.campaign or self.settings.tracking == "all")


def _likely_inside(outer: Screened, cued: list[Form]) -> list[Form]:
    """The forms that may match in an embedded text. Many files have a cue, and few such a match."""
    if not (cued and outer.passage.glance):
        return []
    glance = Folded(outer.passage.glance, is_program=outer.passage.is_program)
    seen = {candidate.form for candidate in outer.candidates}
    return [f for f in cued if f in seen or needs_text_edge(f) or any(matches(f, glance))]
