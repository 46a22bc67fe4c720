"""What a rule is, and what it reports. Each is run the same way, from its row in the table."""

from collections.abc import Callable
from typing import NamedTuple

from llm_residue.formats.source import Embedded, Passage
from llm_residue.model.finding import Severity
from llm_residue.model.settings import Settings
from llm_residue.model.text import Edit
from llm_residue.rules.page import Page

Point = tuple[int, int]  # in a file: the cell, or 0, and the offset


def always(page: Page) -> bool:
    return True


class Rule(NamedTuple):
    name: str
    severity: Severity
    summary: str
    advice: str = ""  # ends the message of each form that has no advice of its own
    # The module under `rules` that has `find(page, rule)`. It is imported when the rule first runs.
    module: str = "forms.matcher"
    applies: Callable[[Page], object] = always  # it has the settings or the sources that it needs
    cue: Callable[[Page], object] | None = (
        None  # a cheap test; by default, one of its forms matches
    )
    default_on: bool = True  # False: pages need an entry under `severity`
    in_samples: bool = True  # with `code_blocks`, it reads the comments of a page's code too
    in_drafts: bool = True
    of_markup: bool = False  # it judges markup, so it needs the very text that a renderer reads
    spans_sentence: bool = False  # so a baseline's entry may hold only a few of a finding's words
    to_block: Callable[[Settings], int] = lambda settings: 1  # findings that block a draft
    # Its module also has `amend(page, rule, problems)`. That runs on its cue, even if it is off.
    amends: bool = False
    trails_samples: bool = False  # without it, a vendor's token counts at the end of such a comment
    beyond_forms: str = ""  # what else finds it, for `llm-residue rules`


class Problem(NamedTuple):
    """A rule's complaint about a span of a passage, before any filter."""

    passage: Passage
    start: int
    end: int
    rule: str
    message: str
    vendor: str | None = None
    edits: tuple[Edit, ...] = ()  # as planned: in order, neither tidied nor proved
    link: str = ""  # the address that it stands in
    form: str | None = None
    severity: Severity | None = None  # in place of the rule's
    inner: Embedded | None = None  # the embedded text that it was found in, where `edits` count
    shows_outside: bool = False  # the passage round that text has the same problem

    def lifted(self) -> "Problem":
        """At its place in the file, so that nothing after the rules need know of embedding."""
        if not isinstance(self.passage, Embedded):
            return self
        outer, start, end = self.passage.lifted(self.start, self.end)
        return self._replace(passage=outer, start=start, end=end, inner=self.passage)

    @property
    def point(self) -> Point:
        return self.passage.cell or 0, self.start

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]
