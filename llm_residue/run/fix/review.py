"""A review: findings decided one at a time. Each decision is saved at once, and can be undone."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import Literal, NamedTuple

from llm_residue.formats.source import Source, read_source
from llm_residue.model.errors import FileError
from llm_residue.model.finding import Finding
from llm_residue.model.text import Edit, MappedText
from llm_residue.run.fix.apply import MAX_PASSES, compatible_edits
from llm_residue.run.fix.save import save
from llm_residue.run.fix.silence import suppression_edits

Outcome = Literal["fixed", "suppressed", "edited", "skipped"]


class State(NamedTuple):
    text: str | None  # None until the file's turn comes
    pending: list[Finding]
    skipped: frozenset[tuple[int, str]] = frozenset()  # by offset in the file, and rule
    outcomes: tuple[Outcome, ...] = ()


class File:
    """`check` gives all of a source's findings, and `listed` picks those to review."""

    def __init__(
        self,
        path: Path,
        format: str | None,
        findings: list[Finding],
        check: Callable[[Source], list[Finding]],
        listed: Callable[[list[Finding]], list[Finding]],
    ) -> None:
        self.path = path
        self._format = format
        self.check = check
        self._listed = listed
        self.state = State(None, listed(findings))

    @property
    def source(self) -> Source:
        return Source(self.state.text or "", self.path, self._format)

    def refresh(self) -> None:
        """Follow what the user's editor, or any other program, has saved."""
        text, was = read_source(self.path, self._format).text, self.state.text
        if was is None:
            self.state = self._after([Edit(0, 0, text)], None)
        elif text != was:
            self.state = self._after([difference(was, text)], "edited")

    def change(self, edits: Sequence[Edit], outcome: Outcome) -> None:
        state = self._after(edits, outcome)
        save(self.path, state.text or "", self.state.text)
        self.state = state

    def skip(self) -> None:
        text, (finding, *rest), skipped, outcomes = self.state
        place = self.source.span_of(finding)[0], finding.rule
        self.state = State(text, rest, skipped | {place}, (*outcomes, "skipped"))

    def restore(self, earlier: State, later: State) -> None:
        """Go back, unless someone has changed the file since `later`."""
        if read_source(self.path, self._format).text != later.text:
            raise FileError("was edited since, so it was left as it is.", self.path)
        if earlier.text != later.text:
            save(self.path, earlier.text or "", later.text)
        self.state = earlier

    def _after(self, edits: Sequence[Edit], outcome: Outcome | None) -> State:
        edited = MappedText(self.state.text or "", edits)
        source = Source(edited.text, self.path, self._format)
        pending, skipped, were_skipped = [], set(), set(self.state.skipped)
        for finding in self._listed(self.check(source)):
            offset = source.span_of(finding)[0]
            if (place := (edited.source_offset(offset), finding.rule)) in were_skipped:
                were_skipped.remove(place)  # all of a new text leads back to one offset
                skipped.add((offset, finding.rule))
            else:
                pending.append(finding)
        # One change can settle several findings, and a fix can uncover a new one.
        settled = max(len(self.state.pending) - len(pending), outcome != "edited")
        outcomes = (outcome,) * settled if outcome else ()
        return State(edited.text, pending, frozenset(skipped), self.state.outcomes + outcomes)


class Review:
    """The finding in question is always the first that is pending."""

    def __init__(self, files: list[File]) -> None:
        self._files = files
        self._steps: list[list[tuple[File, State, State]]] = []
        self.refusals: list[FileError] = []  # of the last decision
        self.errors: list[FileError] = []  # files that could no longer be read

    def current(self) -> File | None:
        for file in self._files:
            if file.state.pending and self._refreshed(file) and file.state.pending:
                return file
        return None

    @property
    def outcomes(self) -> Counter[Outcome]:
        return Counter(outcome for file in self._files for outcome in file.state.outcomes)

    @property
    def pending(self) -> list[Finding]:
        return [finding for file in self._files for finding in file.state.pending]

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def accept(self, file: File) -> None:
        with self._step([file]), self._refusable():
            file.change(file.state.pending[0].edits, "fixed")

    def accept_alike(self, current: File) -> None:
        """Accept every pending finding of the same form, in all files."""
        model = current.state.pending[0]
        files = [file for file in self._files if alike(model, file.state.pending)]
        files = [file for file in files if file is current or self._refreshed(file)]
        with self._step(files):
            for file in files:
                with self._refusable():
                    for _ in range(MAX_PASSES):  # edits that overlap take turns
                        if not (chosen := alike(model, file.state.pending)):
                            break
                        file.change(compatible_edits(chosen, unsafe=True), "fixed")

    def skip(self, file: File) -> None:
        with self._step([file]):
            file.skip()

    def suppress(self, file: File) -> None:
        with self._step([file]), self._refusable():
            if not (edits := suppression_edits(file.source, file.state.pending[0], file.check)):
                raise FileError("has no place for a comment that would hide this.", file.path)
            file.change(edits, "suppressed")

    def undo(self) -> None:
        for file, earlier, later in self._steps.pop():
            with self._refusable():
                file.restore(earlier, later)

    def _refreshed(self, file: File) -> bool:
        try:
            file.refresh()
        except FileError as error:
            self.errors.append(error)
            self.refusals.append(error)
            file.state = file.state._replace(pending=[])
            return False
        return True

    @contextmanager
    def _step(self, files: list[File]) -> Iterator[None]:
        states = [(file, file.state) for file in files]
        yield
        if step := [(file, was, file.state) for file, was in states if file.state is not was]:
            self._steps.append(step)

    @contextmanager
    def _refusable(self) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            self.refusals.append(error)


def alike(model: Finding, findings: list[Finding]) -> list[Finding]:
    """Those of the same form that have a fix."""
    return [f for f in findings if f.edits and (f.rule, f.form) == (model.rule, model.form)]


def difference(old: str, new: str) -> Edit:
    """The one edit that leaves what both texts start and end with."""
    start = _shared(old, new)
    kept = _shared(old[start:][::-1], new[start:][::-1])
    return Edit(start, len(old) - kept, new[start : len(new) - kept])


def _shared(one: str, other: str) -> int:
    return sum(takewhile(bool, map(eq, one, other)))
