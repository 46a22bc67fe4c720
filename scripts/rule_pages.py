"""Write docs/rules/, and the tables in docs/own-forms.md, from the rules and their forms.

Run `python scripts/rule_pages.py` after changing a rule, a form, a context test or a fix.
"""

import html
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
        "[Adopting llm-residue](../adopting.md) shows how to silence a finding.",
    )


def rule_page(rule: Rule) -> str:
    texts, forms = TEXTS[rule.name], forms_of(rule)
    return page(
        f"# {rule.name}",
        NOTICE,
        f"{rule.summary} Default severity: {rule.severity}.",
        "## Why",
        texts["why"],
        texts.get("note", ""),
        "See [{}](../{}) for details.".format(*texts["see"]) if "see" in texts else "",
        "## Fix safety",
        *([texts["fix"]] if "fix" in texts else fix_safety(forms)),
        *(forms_section(forms) if forms else example_section(texts)),
    )


def fix_safety(forms: Sequence[Form]) -> list[str]:
    used = {name: fix for name, fix in FIXES.items() if any(form.fix == name for form in forms)}
    if not used:
        return ["`--fix` never changes these findings: only the author knows what belongs there."]
    return [
        "`--fix` changes only the forms that name a fix below, and leaves the rest of the file as "
        "it was saved. It makes only the edits that it can [prove](../adopting.md#fix)."
        + (" Those marked unsafe need `--unsafe-fixes`." if UNSAFE_FIXES & used.keys() else ""),
        manual("Fix", used),
    ]


def forms_section(forms: Sequence[Form]) -> list[str]:
    columns: dict[str, Callable[[Form], str]] = {
        "Form": lambda form: f"`{form.name}`",
        "Vendor": lambda form: form.vendor,
        "Found": lambda form: "<br>".join(suppressed(sample(text)) for text in examples(form)),
        "Fix": lambda form: form.fix and f"`{form.fix}` gives {sample(form.fixed)}",
        "Left alone": lambda form: sample(form.miss),
    }
    shown = {title: cell for title, cell in columns.items() if any(map(cell, forms))}
    return [
        "## Forms",
        "In the examples, `⏎` is a line end, and an invisible character is spelled as `<U+E200>`.",
        table(list(shown), ([cell(form) for cell in shown.values()] for form in forms)),
    ]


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
        manual("Test", dict(sorted(TESTS.items()))),
        "## Fixes",
        manual("Fix", FIXES),
    )


def forms_of(rule: Rule) -> list[Form]:
    return [form for form in catalog().forms if form.rule == rule.name]


def fixable(rule: Rule) -> str:
    forms = forms_of(rule)
    count = sum(bool(form.fix) for form in forms)
    return str(TEXTS[rule.name].get("fixable", f"{count} of {len(forms)} forms" if count else "no"))


def manual(title: str, functions: Mapping[str, Any]) -> str:
    rows = ((f"`{name}`", code.__doc__.splitlines()[0]) for name, code in functions.items())
    return table((title, "Meaning"), rows)


def sample(text: str) -> str:
    """Code in a table cell. Parsers disagree about a bar in a code span, so that takes HTML."""
    text = printable(text.strip("\n").replace("\n", "⏎"))
    if "|" in text:
        escaped = re.sub(r"[|*_`\[\]\\]", lambda char: f"&#{ord(char[0])};", html.escape(text))
        return f"<code>{escaped}</code>"
    ticks = backticks(text)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def suppressed(code: str) -> str:
    """A form that counts even in code would be found on its own page."""
    findings = check_text(code)
    return f"{code} <!-- llm-residue: ignore[{findings[0].rule}] -->" if findings else code


def fenced(language: str, text: str) -> str:
    fence = backticks(text).ljust(3, "`")
    return f"{fence}{language}\n{text.strip()}\n{fence}"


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
