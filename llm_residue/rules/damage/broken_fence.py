"""`broken-fence`: a fence that never closes, or closes wrongly."""

from collections.abc import Iterator

from llm_residue.formats import signs
from llm_residue.formats.fence_edits import mended
from llm_residue.formats.fences import Fault
from llm_residue.model.finding import quote
from llm_residue.model.regex import regex
from llm_residue.rules.damage.wrapper import is_wrapper
from llm_residue.rules.page import Page
from llm_residue.rules.rule import Problem, Rule

_MESSAGES: dict[Fault, str] = {
    "unclosed": "is not closed, so {shows}. Add a closing fence where the code ends.",
    "open": "is not closed, so {shows}. Add a closing fence.",
    "empty": "has no partner, and shows as an empty box or as backticks. Remove it.",
    "stray": "has no partner, so {shows}. Remove it, or add the fence that is missing.",
    "glued": "has a closing fence that shares its line, so {shows}. Give that fence its own line.",
    "short": "has a closing fence that is too short, so {shows}. Make the two alike.",
    "long": "has a closing fence that is too long, so {shows}. Make the two alike.",
    "nested": "is closed early by a fence inside it, so code and text change places after that. "
    "Make the outer fence longer at both ends.",
    "outdented": "opens in a list item that its code or its closing fence stands outside, so code "
    "and text change places after it. Indent the whole block alike.",
}
# A template decides which fences its page has, if a tag shares their line or picks among them.
_TEMPLATED = regex(r"%\}[ \t]*```|```[ \t]*\{%-? *end|\{%-? *el(?:se|s?if)\b[^\n{]*%\}\s*```")


def find(page: Page, rule: Rule) -> Iterator[Problem]:
    for passage in page.passages_with(signs.of_broken_fence):
        if _TEMPLATED.search(passage.text):
            continue
        document, renderer = passage.document, page.renderer_of(passage)
        is_strict = renderer.lacks("open fences")
        for broken in document.broken_fences:
            fault, start, end, _, is_open = broken
            if fault in ("open", "long") and not is_strict:
                continue
            # Pandoc, and the parsers of some notebooks, keep such lines in the item.
            if fault == "outdented" and (passage.cell or passage.format == "quarto"):
                continue
            # `paste-debris` reports a fence that should not be there at all.
            if is_wrapper(passage, document.block_at(start)):
                continue
            shows = "the text after it shows as code"
            if is_strict and (is_open or fault == "long"):
                shows = f"{renderer.name} shows it and any code as plain text"
            message = f"{quote(passage.text[start:end])} {_MESSAGES[fault].format(shows=shows)}"
            edits = mended(document, broken)
            yield Problem(
                passage, start, end, rule.name, message, None, edits, form=f"{fault}-fence"
            )
