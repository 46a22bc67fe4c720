"""Markup that a page's format does not know, so that it shows as it was typed."""

import re
from collections.abc import Callable, Iterator
from heapq import merge
from typing import Literal, NamedTuple

from llm_residue.formats import shapes, stray_marks
from llm_residue.formats.loose_tables import has_header, parted_tables, tab_tables
from llm_residue.formats.permalinks import permalinks
from llm_residue.formats.rst_inline import takes_markup
from llm_residue.formats.signs import BULLETS, is_markdown, is_rst, outside_fences
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Repair, Span

_LINK = regex(
    r"\[(?<![\w\]\\`]\[)(?P<label>(?:[^\[\]\n]|\n(?!\s*\n)){1,300})\]"
    r"\((?P<url>(?:https?://|mailto:)(?:[^\s()]|\([^\s()]*\))+|[\w./-]+\.(?:md|rst|html|png|svg))\)",
    re.ASCII,
)
_HEADING = regex(r"#(?<![^\n]#)#{0,5} +[^\s#].*")
_FENCE = regex(r"```(?<![^\s]```)[\w+#-]*[ \t]*(?=\n)")
_TABLE_RULE = regex(r"\|(?<![^\n]\|)(?: ?:?-{3,}:? ?\|){2,}")
_ESCAPED_BOLD = regex(
    r"\\\*(?<![\\/a-zA-Z\d]\\\*)(?<!\\\*\\\*)\\\*(?P<text>[^\s*\\/.,](?:[^*\n]{0,300}[^\s*\\/(])?)"
    r"\\\*\\\*(?![a-zA-Z\d]|\\\*)"
)
_ESCAPED_HEADING = regex(r"\\#(?<![^\n]\\#)(?:\\?#){1,5}(?= +[^\s\\#])")
_BULLET = regex(rf"[·{BULLETS}](?<![^\s].)(?:\t| +)(?=\S)")
_CHAT_ITEM = regex(
    rf"^(?P<indent>[ \t]*)(?:[·{BULLETS}]|(?P<number>\d+\.)(?=\t))[ \t]+", re.MULTILINE
)
_LONE_LINK = regex(r"\s*(?:[•·] +)?\**(?:\[.*[)\]]|<a .*>)\**[ •·]*")
_DASH = regex(r"⸻(?<![^\n]⸻)(?=[ \t]*$)", re.MULTILINE)

Kind = Literal[
    "markdown-link",
    "markdown-heading",
    "markdown-fence",
    "markdown-table",
    "escaped-bold",
    "escaped-heading",
    "chat-bullets",
    "chat-rule",
    "heading-anchor",
    "tab-table",
    "parted-table",
    "parted-link",
    "run-in-list",
    "doubled-heading",
    "stray-asterisks",
    "spaced-bold",
]
_SURPLUS_MARKS: dict[Kind, Callable[[Passage], Iterator[Span]]] = {
    "heading-anchor": permalinks,
    "doubled-heading": stray_marks.doubled_headings,
    "stray-asterisks": stray_marks.stray_asterisks,
}


class Foreign(NamedTuple):
    kind: Kind
    start: int
    end: int
    edits: tuple[Edit, ...] = ()


def foreign_markup(passage: Passage, joins_lines: bool) -> Iterator[Foreign]:
    """`joins_lines` says that the renderer is known to run a paragraph's lines together."""
    if is_rst(passage):
        yield from _links(passage)
        yield from _markdown_blocks(passage)
    elif is_markdown(passage):
        yield from _bullets(passage, joins_lines)
        for table in tab_tables(passage):
            edits = (table,) if has_header(passage, table) else ()
            yield Foreign("tab-table", *passage.line_span(table.start), edits)
        for table in parted_tables(passage):
            yield Foreign("parted-table", *passage.line_span(table.start), (table,))
        yield from (Foreign("parted-link", *span) for span in stray_marks.parted_links(passage))
        yield from (Foreign("run-in-list", *span) for span in stray_marks.run_in_lists(passage))
        for bold in stray_marks.spaced_bold(passage):
            yield Foreign("spaced-bold", bold.start, bold.end, (bold,))
        for kind, finder in _SURPLUS_MARKS.items():
            for span in finder(passage):
                yield Foreign(kind, *span, (Repair(*span, safe=False),))
        for found in _in_prose(passage, _ESCAPED_HEADING):
            marks = Repair(*found.span(), found[0].replace("\\", ""), safe=False)
            yield Foreign("escaped-heading", *passage.line_span(found.start()), (marks,))
    for found in _in_prose(passage, _ESCAPED_BOLD):
        bold = Repair(*found.span(), f"**{found['text']}**", safe=False)
        is_in_bold = passage.text.endswith("*", 0, found.start())
        yield Foreign("escaped-bold", *found.span(), () if is_in_bold else (bold,))
    for found in _in_prose(passage, _DASH):
        is_alone = passage.document.text_of(passage.document.block_at(found.start())) == found[0]
        rule = Repair(*found.span(), "---" if is_markdown(passage) else "----", safe=False)
        yield Foreign("chat-rule", *found.span(), (rule,) if is_alone else ())


def _in_prose(passage: Passage, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    for found in pattern.finditer(passage.text):
        document = passage.document
        block = document.block_at(found.start())
        if document.zone_at(found.start()) == "prose" and document.is_own_markup(block):
            yield found


def _links(passage: Passage) -> Iterator[Foreign]:
    text = passage.text
    for found in _in_prose(passage, _LINK):
        document = passage.document
        start, end = found.span()
        block = document.block_at(start)
        if text.count("`", block.start, start) % 2:  # interpreted text, which shows it on purpose
            continue
        is_picture = text.endswith("!", 0, start)
        is_plain = takes_markup(document, start, end) and not re.search(r"[<>`*\\]", found["label"])
        link = document.link_markup(found["label"].strip(), found["url"])
        edit = Repair(start, end, link, safe=":" in found["url"])
        yield Foreign("markdown-link", start - is_picture, end, (edit,) if is_plain else ())


def _markdown_blocks(passage: Passage) -> Iterator[Foreign]:
    text = passage.text
    for found in _in_prose(passage, _HEADING):
        block = passage.document.block_at(found.start())
        # One `#` also starts a shell comment, so it must be a capitalised paragraph of its own.
        is_title = block.end == found.end() and found[0][2].isupper() and found[0][-1] not in ".:"
        is_heading = found[0].startswith("##") or is_title
        if block.role != "heading" and block.start == found.start() and is_heading:
            yield Foreign("markdown-heading", *found.span())
    for found in _in_prose(passage, _TABLE_RULE):
        yield Foreign("markdown-table", *found.span())
    is_inside = False
    for found in _FENCE.finditer(text):
        first = passage.line_span(found.start())[0]
        if text[first : found.start()].strip():
            continue
        block = passage.document.block_at(found.start())
        if block.role in ("paragraph", "term") and not block.is_opaque:
            is_inside = not is_inside or bool(found[0].strip("` \t"))
            if is_inside and "```" in text[found.end() : found.end() + 20_000]:
                yield Foreign(
                    "markdown-fence", found.start(), found.start() + len(found[0].strip())
                )


def _bullets(passage: Passage, joins_lines: bool) -> Iterator[Foreign]:
    """One finding for each run of lines. A tab before the first makes a code block of them."""
    text, done = passage.text, 0
    numbers = (start + 1 for start, _ in shapes.find_shape(shapes.TAB_ITEM, outside_fences(text)))
    for start in merge((found.start() for found in _BULLET.finditer(text)), numbers):
        first = passage.line_span(start)[0]
        indent = text[first:start]
        has_tabs = text.startswith(("•\t", "1.\t"), start) and indent.endswith("\t")
        if start < done or indent.strip() or not (has_tabs or joins_lines):
            continue
        document = passage.document
        block = document.block_at(start)
        if text[start] == "1" and block.parent:  # there, the tab nests a list
            continue
        is_indented_code = block.role == "code" and not block.inline and has_tabs
        is_prose = block.role == "paragraph" and document.is_own_markup(block)
        items = list(_CHAT_ITEM.finditer(text, block.start, done := block.end))
        runs_on = any(
            item.start() > block.start
            and not text.endswith(("  \n", "\\\n", ">\n"), 0, item.start())
            for item in items[1:]
        )
        runs_on = runs_on and not _is_row_of_links(document.text_of(block))
        if is_indented_code or (is_prose and (has_tabs or runs_on)):
            edits = tuple(
                _as_sublist(items, block) if block.parent else _as_list(items, block.start)
            )
            yield Foreign("chat-bullets", start, passage.line_span(first)[1], edits)


def _is_row_of_links(paragraph: str) -> bool:
    """There, the dots stand between the links, which are meant to share a line."""
    return paragraph.lstrip()[0] not in "•·" and all(
        map(_LONE_LINK.fullmatch, paragraph.split("\n"))
    )


def _as_sublist(items: list[re.Match[str]], block: Block) -> list[Edit]:
    """In an item of a list at the top level, one tab is the indent of a list below it."""
    is_in_item = [container.role for container in block.containers()] == ["item", "list"]
    if not is_in_item or any(item["number"] or item["indent"] != "\t" for item in items):
        return []
    return [Repair(item.end("indent"), item.end(), "- ", safe=False) for item in items]


def _as_list(items: list[re.Match[str]], block_start: int) -> Iterator[Edit]:
    """A chat window indents all items alike, so bullets after a number are taken to be under it."""
    is_under_number = False
    for item in items:
        is_under_number = is_under_number or bool(item["number"])
        marker = item["number"] or ("    -" if is_under_number else "-")
        gap = "\n" if item is items[0] and item.start() > block_start else ""
        yield Repair(*item.span(), f"{gap}{marker} ", safe=False)
