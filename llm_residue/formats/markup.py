"""Questions about inline markup, asked of text as it is written. It is pasted into any format."""

import re
from functools import lru_cache

from llm_residue.formats.document import Document
from llm_residue.model.regex import regex

TAG = regex(r"</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>")
ANY_TAG = regex(r"<[^<>]*>")
SHORT_TAG = r"</?[a-zA-Z][^<>]{0,200}>"  # for use inside other patterns
FENCE_LINE = regex(r"[\s>]*(?:```|~~~)")
_LINK = regex(r"\]\(|\]\[|https?://|<a\s|`_")
_PICTURE = regex(r"\s*(?:\[?!\[|<img|<p[^<>]*>\s*<img|\.\. (?:image|figure))")
_OPEN_TAG = regex(r"<[a-zA-Z][\w-]*\s[^<>]*=\s*[\"'][^<>]*\Z")
_OPEN_LINK_TITLE = regex(r"""\][(:][ \t]*[^\s)]+\s+["'][^"']*\Z""")
_CODE_SPAN = regex(r"``.*?``|`[^`]*`", re.DOTALL)
_CLASSES = regex(r"""class(?:name)?=["']([^"']*)""", re.IGNORECASE)
_STRESSED_LABEL = regex(
    r"^[ \t>+-]*(?:\* |<\w+>)?(?:[*_]{1,2}|<(?:b|strong|em)>)"
    r"([^\W\d_][\w.]*(?: \w+)?)(?::[*_<]|[*_]+:|</\w+>:)",
    re.MULTILINE,
)
_INCLUDE = regex(r"--8<--|\{%-? *include|\{! *\S|\.\. include::|\{include\}|\{\{< *include")
# `[2] Title`, `[2]: address`, `[^2]: Text` or `.. [2] Text`; or in mid-line, before an address.
_LISTED_LABEL = regex(
    r"^(?>[^\w\[<\n]|_|\d+\. |<[^<>\n]*>)*+\[+\^?([\d_]+)\]+"
    r"(?:<[^<>\n]*>|[*_])*(?::|[.)]?\s*[^\s\[(])"
    r"|\[(\d+)\]:? +<?https?://",
    re.MULTILINE,
)
_OPENS_BLOCK = regex(r"#{1,6} |```|~~~|[-*+] |\d+\. |> |\.\. ")
_TAG_START = r"(?:\\?<|&lt;)"  # converted pages hold their tags as entities


def has_link(text: str) -> bool:
    return bool(_LINK.search(text))


def starts_with_picture(text: str) -> bool:
    return bool(_PICTURE.match(text))


def starts_with_title(text: str) -> bool:
    return bool(re.match(r"\s*# ", text))


def heading_count(text: str) -> int:
    return len(re.findall(r"\n#{1,6} ", text))


def macro_starts(text: str) -> list[int]:
    """Where a template engine's expressions and statements open."""
    return [macro.start() for macro in re.finditer(r"\{[{%]", text)]


def ends_in_attribute(text: str) -> bool:
    """In the quoted value of a tag's attribute, or in a link's title."""
    return bool(_OPEN_TAG.search(text) or _OPEN_LINK_TITLE.search(text))


def ends_in_quotation(text: str) -> bool:
    return text.rfind("<q>") > text.rfind("</q>")


def ends_struck_out(text: str) -> bool:
    return text.endswith(("~~", "<del>", "<s>"))


def ends_in_math(text: str) -> bool:
    dollars = re.findall(r"(?<!\\)\$\$|(?<!\\)\$(?!\d)", text)
    return len(dollars) % 2 == 1 or bool(re.search(r"\\\((?:(?!\\\)).)*\Z", text))


def opens_block(text: str) -> bool:
    """As a heading, a fence, an item, a quotation or a directive does."""
    return bool(_OPENS_BLOCK.match(text))


def splits_delimiter(before: str, after: str, in_block: bool) -> bool:
    """Whether something between these keeps a sample's fence, template tag or comment inert."""
    pair = before[-1:] + after[:1]
    return (
        pair in ("{{", "{%", "}}", "/*", "*/", "--")
        or (in_block and "`" in pair)
        or "```" in after[:3]
    )


def includes_text(text: str) -> bool:
    return bool(_INCLUDE.search(text))


def listed_labels(text: str) -> set[str]:
    """The numbers of the link definitions, footnotes and entries of a reference list."""
    return {"".join(groups) for groups in _LISTED_LABEL.findall(text)}


def before_open_bold(text: str) -> str:
    """All of the text, unless it ends inside a bold passage."""
    return text.rpartition("**")[0] if text.count("**") % 2 else text


def without_code_spans(text: str) -> str:
    return _CODE_SPAN.sub("x", text)


def class_names(text: str) -> str:
    return " ".join(_CLASSES.findall(text))


def stressed_labels(text: str) -> list[re.Match[str]]:
    """Such as `**Ann:**` at the start of a line. The first group is the label."""
    return list(_STRESSED_LABEL.finditer(text))


def closes_earlier_element(document: Document, start: int, end: int) -> bool:
    """Whether a closing tag in the span ends an element that opened before the span."""
    closers = re.compile(rf"{_TAG_START}/([\w:]+)").finditer(document.text, start, end)
    return any(_openers(document, tag[1]).get(tag.start(), start) < start for tag in closers)


@lru_cache(maxsize=16)
def _openers(document: Document, name: str) -> dict[int, int]:
    """Where each element opens, by where it closes."""
    openers = {}
    # A tag in a code span is a mention, and opens nothing in the prose.
    still_open: dict[bool, list[int]] = {True: [], False: []}
    for tag in re.finditer(rf"{_TAG_START}(/?){name}(?![\w:-])", document.text):
        stack = still_open[document.zone_at(tag.start()) == "code"]
        if not tag[1]:
            stack.append(tag.start())
        elif stack:
            openers[tag.start()] = stack.pop()
    return openers
