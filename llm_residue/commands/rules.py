"""`llm-residue rules`."""

import argparse

from llm_residue.model.errors import ResidueError
from llm_residue.model.finding import printable
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.fixes import UNSAFE_FIXES
from llm_residue.rules.table import RULES
from llm_residue.run.settings.load import load_settings
from llm_residue.run.settings.values import suggest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="show this rule's forms")


def run(arguments: argparse.Namespace) -> int:
    name = arguments.rule
    if name and name not in RULES:
        raise ResidueError(f'unknown rule "{name}". {suggest(name, RULES)}')
    settings = load_settings()
    for rule in [RULES[name]] if name else RULES.values():
        print(f"{rule.name:<20}{settings.severity.get(rule.name, rule.severity):<9}{rule.summary}")
    if name and RULES[name].beyond_forms:
        print(f"\n{RULES[name].beyond_forms}")
    for form in settings.forms + catalog().forms:
        if form.rule == name:
            fix = "has an unsafe fix" if form.fix in UNSAFE_FIXES else form.fix and "fixable"
            notes = [form.what, form.vendor, fix]
            print(f"\n  {form.name}: {', '.join(filter(None, notes))}")
            for line in form.hit.splitlines():
                print(f"      {printable(line)}".rstrip())
    return 0
