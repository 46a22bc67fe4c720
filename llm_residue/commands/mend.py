"""What `--fix` and `--diff` do with one file."""

import argparse
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from llm_residue.commands.scope import Scope
from llm_residue.formats.source import Source, read_source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.model.text import decode
from llm_residue.run.tally import Tally


class Mended(NamedTuple):
    was: bytes
    now: bytes
    fixed: int
    findings: list[Finding]  # those to report


class Mender:
    def __init__(self, flags: argparse.Namespace, scope: Scope) -> None:
        self._fix, self._diff, self._unsafe = flags.fix, flags.diff, flags.unsafe_fixes
        self._scope = scope

    def has_work(self, findings: list[Finding]) -> bool:
        return (self._fix or self._diff) and any(f.can_mend(self._unsafe) for f in findings)

    def mended(self, source: Source, settings: Settings, findings: list[Finding]) -> Mended:
        """Writes nothing, so that a worker can do it."""
        if not self.has_work(findings):
            return Mended(source.data, source.data, 0, findings)
        from llm_residue.run.fix.apply import fix_source

        check = partial(self._scope.check, settings=settings)
        fixed, remaining = fix_source(source, check, findings, self._unsafe)
        if self._diff:
            return Mended(source.data, fixed.data, 0, findings)
        count = sum(finding.can_mend(self._unsafe) for finding in findings)
        return Mended(source.data, fixed.data, count, remaining)

    def up_to_date(self, mended: Mended | None, path: Path, settings: Settings) -> Mended:
        """The file may have changed since it was mended, as when a link to it was fixed."""
        with suppress(OSError):  # reading it again will name the cause
            if mended and path.read_bytes() == mended.was:
                return mended
        source = read_source(path, settings.format_for(path))
        return self.mended(source, settings, self._scope.check(source, settings))

    def deliver(self, mended: Mended, path: Path, tally: Tally, saves: bool) -> list[Finding]:
        """Print the patch, or save the file. Gives the findings to report."""
        if mended.now != mended.was and self._diff:
            from llm_residue.report.diff import write_diff

            write_diff(path, decode(mended.was), decode(mended.now))
        elif mended.now != mended.was and saves:
            from llm_residue.run.fix.save import save

            save(path, mended.now, mended.was)
        tally.fixed += mended.fixed
        return mended.findings
