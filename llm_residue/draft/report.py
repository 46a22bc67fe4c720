"""Print the verdicts on drafts, and each rule's pass rate over them."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from llm_residue.draft.gate import DRAFT_RULES, Verdict
from llm_residue.model.finding import printable
from llm_residue.report.json import finding_json
from llm_residue.report.summary import counted

Verdicts = Mapping[str, Verdict]  # by the draft's path


class Rate(NamedTuple):
    applicable: int
    passed: int
    rate: float | None  # None for a rule that never applied
    failing: list[str]


def _rate(rule: str, verdicts: Verdicts) -> Rate:
    passes = {
        path: result.passed
        for path, verdict in verdicts.items()
        for result in verdict.results
        if result.rule == rule and result.applicable
    }
    failing = [path for path in passes if not passes[path]]
    passed = len(passes) - len(failing)
    return Rate(len(passes), passed, passed / len(passes) if passes else None, failing)


def write_json(verdicts: Verdicts) -> None:
    drafts = []
    for path, verdict in verdicts.items():
        results = [
            result._asdict() | {"findings": list(map(finding_json, result.findings))}
            for result in verdict.results
        ]
        drafts.append({"path": path, **verdict._asdict(), "results": results})
    rules = {rule: _rate(rule, verdicts)._asdict() for rule in DRAFT_RULES}
    print(json.dumps({"drafts": drafts, "rules": rules}))


def write_text(verdicts: Verdicts) -> None:
    for path, verdict in verdicts.items():
        findings = [finding for result in verdict.results for finding in result.findings]
        for finding in sorted(findings, key=lambda f: (f.cell or 0, f.line, f.column)):
            print(finding)
        print(f"{printable(path)}: {_verdict_text(verdict)}")
    print()
    width = max(map(len, DRAFT_RULES))
    for rule in DRAFT_RULES:
        print(f"{rule:<{width}}  {_rate_text(_rate(rule, verdicts))}")
    blocked = sum(verdict.would_block for verdict in verdicts.values())
    tense = "would be blocked" if all(v.publish for v in verdicts.values()) else "blocked"
    print(f"\n{blocked} of {counted(len(verdicts), 'draft')} {tense}.")


def _verdict_text(verdict: Verdict) -> str:
    rules = ", ".join(result.rule for result in verdict.results if result.blocks_publish)
    if not verdict.publish:
        return f"blocked by {rules}"
    return f"publish, but would be blocked by {rules}" if rules else "publish"


def _rate_text(rate: Rate) -> str:
    if not rate.applicable:
        return " n/a"
    # Rounded down, so that 100% means no failure.
    text = f"{100 * rate.passed // rate.applicable:>3}%  {rate.passed}/{rate.applicable}"
    return f"{text}  failing: {printable(', '.join(rate.failing))}" if rate.failing else text
