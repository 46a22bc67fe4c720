"""What `--fix` and `--diff` do with one file."""

import argparse
from functools import partial

from llm_residue.commands.scope import Scope
from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.tally import Tally


class Mender:
    def __init__(self, flags: argparse.Namespace, scope: Scope, tally: Tally) -> None:
        self._fix, self._diff, self._unsafe = flags.fix, flags.diff, flags.unsafe_fixes
        self._scope = scope
        self._tally = tally

    def has_work(self, findings: list[Finding]) -> bool:
        return (self._fix or self._diff) and any(f.can_mend(self._unsafe) for f in findings)

    def mend(self, source: Source, settings: Settings, saves: bool) -> tuple[Source, list[Finding]]:
        """Check, and do what the flags ask. Gives the source and findings as they then stand."""
        check = partial(self._scope.check, settings=settings)
        findings = check(source)
        if not self.has_work(findings):
            return source, findings
        from llm_residue.run.fix.apply import fix_source

        fixed, remaining = fix_source(source, check, findings, self._unsafe)
        if self._diff:
            from llm_residue.report.diff import write_diff

            write_diff(source.path, source.text, fixed.text)
            return source, findings
        if saves and fixed is not source:
            from llm_residue.run.fix.save import save

            save(source.path, fixed.data, source.data)
        self._tally.fixed += sum(finding.can_mend(self._unsafe) for finding in findings)
        return fixed, remaining
