"""`foreign-markup`: Markdown in reST, escaped Markdown, and a chat window's bullets."""

from collections.abc import Iterator

from llm_residue.formats import signs
from llm_residue.formats.foreign import Foreign, Kind, foreign_markup
from llm_residue.formats.source import Passage
from llm_residue.model.finding import quote
from llm_residue.model.regex import regex
from llm_residue.rules.context.purpose import is_prompt
from llm_residue.rules.damage.subject import is_headed
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_IN_RST = "which reST shows as it is typed"
_MESSAGES: dict[Kind, str] = {
    "markdown-link": f"is a Markdown link, {_IN_RST}. Write `text <address>`__.",
    "markdown-heading": f"is a Markdown heading, {_IN_RST}. Underline the title instead.",
    "markdown-fence": "opens a Markdown code block, which reST runs together as text. "
    "Use a code-block directive.",
    "markdown-table": f"is part of a Markdown table, {_IN_RST}. Use a list-table directive.",
    "escaped-bold": "shows its asterisks, and is not bold. Remove the backslashes.",
    "escaped-heading": "shows its # signs, and is not a heading. Remove the backslashes.",
    "chat-bullets": "has a chat window's list mark, so the items show as code or as running text. "
    'Start each line with "- " or "1. ".',
    "chat-rule": "is a chat window's rule, which shows as a long dash. Write a line of hyphens.",
    "heading-anchor": "is a website's link mark, which shows as part of the heading. Remove it.",
    "tab-table": "starts a table that was copied with tabs between its cells, and shows as "
    "running text. Write it with bars.",
    "parted-table": "starts a table with blank lines between its rows, so it shows as bars and "
    "hyphens. Remove those lines.",
    "parted-link": "ends a link that has a blank line inside, so it shows as brackets and an "
    "address. Put the link on one line.",
    "run-in-list": "has a list's mark in the middle of its line, where it shows as text. "
    "Start each item on a line of its own.",
    "doubled-heading": "is a second heading mark, which shows in the heading. Remove it.",
    "spaced-bold": "ends in a space, so it shows its asterisks and is not bold. Remove the space.",
    "stray-asterisks": "has no partner in its block, and shows as asterisks. Remove it.",
}
_ABOUT_MARKUP = regex(r"(?i)markdown|asterisk|escap|syntax|\bbold\b|literal|太字|粗体|加粗|굵게")
_TITLED_FOR_MARKUP = regex(r"(?i)markdown|asterisk|escap(?:ing|es)\b")


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    for passage in page.passages_with(signs.of_foreign_markup):
        for found in foreign_markup(passage, page.renderer_of(passage).lacks("line breaks")):
            if not _is_shown_on_purpose(passage, found):
                kind, start, end, edits = found
                message = f"{quote(passage.text[start:end])} {_MESSAGES[kind]}"
                yield Problem(passage, start, end, rule.name, message, None, edits, form=kind)


def _is_shown_on_purpose(passage: Passage, found: Foreign) -> bool:
    """Escapes are also how a page about markup shows some."""
    if found.kind in ("tab-table", "parted-table", "run-in-list"):
        return is_prompt(passage)  # a model reads the source, and sees no damage
    if not found.kind.startswith(("escaped", "doubled", "stray", "spaced")):
        return False
    document = passage.document
    block = document.block_at(found.start)
    near = max(block.start, found.start - 200), min(block.end, found.end + 200)
    if _ABOUT_MARKUP.search(passage.text, *near) or _ABOUT_MARKUP.search(block.header):
        return True
    return is_headed(document, block, _TITLED_FOR_MARKUP)
