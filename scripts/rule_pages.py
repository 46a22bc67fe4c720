"""Write docs/rules/, and the tables in docs/own-forms.md, from the rules and their forms.

Run `python scripts/rule_pages.py` after changing a rule, a form, a context test or a fix.
"""

import difflib
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from llm_residue import check_text
from llm_residue.model.finding import printable
from llm_residue.model.form import Form
from llm_residue.rules.context import TESTS
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.forms.fixes import FIXES, UNSAFE_FIXES
from llm_residue.rules.rule import Rule
from llm_residue.rules.table import RULES

DOCS = Path(__file__).parents[1] / "docs"
TEXTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
NOTICE = "<!-- Written by scripts/rule_pages.py. Edit that script or its data, not this text. -->"
# Listing a name here promises to keep it. The other tests and fixes serve one built-in form or few.
USERS_TESTS = (
    *("alone-on-line", "sentence-start", "ends-sentence", "opens-paragraph", "opens-reply"),
    *("closes-reply", "heading-or-item", "in-url", "link-label", "link-target", "defined-link"),
    *("quoted", "transcript", "shown", "example-value", "meant-to-stay"),
)
USERS_FIXES = ("drop", "drop-line", "delete", "unwrap", "remove-parameter", "discard-line")


def pages() -> dict[Path, str]:
    rule_pages = {DOCS / "rules" / f"{name}.md": rule_page(rule) for name, rule in RULES.items()}
    own_forms = DOCS / "own-forms.md"
    return {
        DOCS / "rules" / "index.md": index_page(),
        **rule_pages,
        own_forms: with_reference(own_forms.read_text("utf-8")),
    }


def index_page() -> str:
    rows = [
        (f"[{name}]({name}.md)", rule.severity, rule.summary, fixable(rule))
        for name, rule in RULES.items()
    ]
    return page(
        "# Rules",
        NOTICE,
        "The rules report paste errors, never style, and never guess who wrote a text. Code is "
        "exempt unless a rule's page says otherwise. `llm-residue rules` prints this list.",
        table(("Rule", "Severity", "Finds", "Fixable"), rows),
        "Most rules are made of forms, and you can [add your own](../own-forms.md). "
        "A [suppression](../adopting.md#suppress) silences one finding.",
    )


def rule_page(rule: Rule) -> str:
    texts, forms = TEXTS[rule.name], forms_of(rule)
    text = page(
        f"# {rule.name}",
        NOTICE,
        f"{rule.summary} Default severity: {rule.severity}.",
        "## Why",
        texts["why"],
        texts.get("note", ""),
        "See [{}](../{}) for details.".format(*texts["see"]) if "see" in texts else "",
        "## Fix safety",
        texts.get("fix") or fix_safety(forms),
        *(forms_section(forms) if forms else example_section(texts)),
    )
    # The rest of the page can excuse an example that would be found alone.
    unused = {found.line for found in check_text(text) if found.rule == "unused-suppression"}
    return "\n".join(line for at, line in enumerate(text.split("\n"), 1) if at not in unused)


def fix_safety(forms: Sequence[Form]) -> str:
    fixes = {form.fix for form in forms if form.fix}
    if not fixes:
        return "`--fix` never changes these findings: only the author knows what belongs there."
    return (
        "`--fix` changes only the forms that show a fix below, and only where it can "
        "[prove the edit](../adopting.md#fix)."
        + (" Those marked unsafe need `--unsafe-fixes`." if fixes & UNSAFE_FIXES else "")
    )


def forms_section(forms: Sequence[Form]) -> list[str]:
    """A table of the forms whose examples fit a cell, then a section for each of the others."""
    short = [form for form in forms if fits_cell(form.hit + form.fixed)]
    spelled = any("<U+" in printable(form.hit.replace("\n", "")) for form in forms)
    return [
        "## Forms",
        "An invisible character is shown by its code point, as in `<U+E200>`." if spelled else "",
        forms_table(short) if short else "",
        *(form_section(form) for form in forms if form not in short),
    ]


def forms_table(forms: Sequence[Form]) -> str:
    columns: dict[str, Callable[[Form], str]] = {
        "Form": lambda form: f"`{form.name}`",
        "Vendor": lambda form: form.vendor,
        "Found": lambda form: "<br>".join(found_spans(examples(form))),
        "After the fix": lambda form: form.fix and span(form.fixed) + unsafe_mark(form),
        "Left alone": lambda form: span(form.miss) if fits_cell(form.miss) else "",
    }
    shown = {title: cell for title, cell in columns.items() if any(map(cell, forms))}
    return table(list(shown), ([cell(form) for cell in shown.values()] for form in forms))


def form_section(form: Form) -> str:
    what = form.what[0].upper() + form.what[1:] + (f" from {form.vendor}" if form.vendor else "")
    if form.fix:
        lead, block = f"{what}, and its fix{unsafe_mark(form)}:", fenced("diff", changes(form))
    else:
        lead, block = f"{what}:", fenced("text", spelled_out(form.hit))
    others = found_spans(examples(form)[1:])
    return page(
        f"### `{form.name}`",
        lead,
        f"{suppression(block)}\n{block}",
        f"Also found: {', '.join(others)}" if others else "",
        f"Left alone: {span(form.miss)}" if fits_cell(form.miss) else "",
    )


def unsafe_mark(form: Form) -> str:
    return " (unsafe)" if form.fix in UNSAFE_FIXES else ""


def changes(form: Form) -> str:
    before, after = (spelled_out(text).split("\n") for text in (form.hit, form.fixed))
    _, _, _, *lines = difflib.unified_diff(before, after, n=len(before))  # without its header
    return "\n".join(f"{line[0]} {line[1:]}".rstrip() for line in lines)


def examples(form: Form) -> list[str]:
    return list(dict(form.wordings)) or [form.hit]


def example_section(texts: Mapping[str, str]) -> list[str]:
    parts = ["## Example"]
    if "setup" in texts:
        parts += ["With these settings:", fenced("toml", f"[tool.llm-residue]\n{texts['setup']}")]
    command = texts.get("command", "llm-residue check")
    return [*parts, f"`{command}` reports this text:", fenced("markdown", texts["example"])]


def with_reference(text: str) -> str:
    """The page's own text, then the generated tables."""
    return page(
        text.partition(NOTICE)[0],
        NOTICE,
        "## Context tests",
        manual("Test", {name: TESTS[name] for name in USERS_TESTS}),
        "## Fixes",
        manual("Fix", {name: FIXES[name] for name in USERS_FIXES}),
    )


def forms_of(rule: Rule) -> list[Form]:
    return [form for form in catalog().forms if form.rule == rule.name]


def fixable(rule: Rule) -> str:
    forms = forms_of(rule)
    count = sum(bool(form.fix) for form in forms)
    some = "yes" if count == len(forms) else f"{count} of {len(forms)} forms"
    return str(TEXTS[rule.name].get("fixable", some if count else "no"))


def manual(title: str, functions: Mapping[str, Any]) -> str:
    rows = ((f"`{name}`", code.__doc__.splitlines()[0]) for name, code in functions.items())
    return table((title, "Meaning"), rows)


def fits_cell(text: str) -> bool:
    """Parsers disagree about a bar in a cell's code span."""
    return not re.search(r"[|\n]", text)


def spelled_out(text: str) -> str:
    return "\n".join(map(printable, text.strip("\n").expandtabs().split("\n")))


def span(text: str) -> str:
    text, ticks = printable(text), backticks(text)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def found_spans(texts: Iterable[str]) -> list[str]:
    spans = (span(text) for text in texts if fits_cell(text))
    return [f"{code} {suppression(code)}".rstrip() for code in spans]


def suppression(code: str) -> str:
    """A form that counts even in code would be found on its own page."""
    findings = check_text(f"# Rule\n\nFor example:\n\n{code}\n\nThe page goes on.\n")
    return f"<!-- llm-residue: ignore[{findings[0].rule}] -->" if findings else ""


def fenced(language: str, text: str) -> str:
    fence, text = backticks(text).ljust(3, "`"), text.strip("\n")
    return f"{fence}{language}\n{text}\n{fence}"


def backticks(text: str) -> str:
    """One more than the longest run in the text."""
    return "`" + max(re.findall("`+", text), default="")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def page(*parts: str) -> str:
    return "\n\n".join(part.strip() for part in parts if part) + "\n"


if __name__ == "__main__":
    for path, text in pages().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8", newline="\n")
