"""Take back the edits that would change a file's structure, so that a person decides.

Nothing is parsed again: each edited line is compared with what it would become.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llm_residue.formats.document import Block, Document
from llm_residue.formats.source import Passage
from llm_residue.formats.table import MARKDOWN
from llm_residue.model.finding import Edit, Problem
from llm_residue.rules.forms.match import REACH
from llm_residue.run.fix.shapes import comment_marks, forms_markup, is_underline, line_shape
from llm_residue.run.fix.tidy import is_blank, spliced, within_lines

_NEAR = 8  # characters on each side of an edit that can form markup with it
_OPENS = re.compile(r"(?:^|[\s(\[\"'])[*_`]+\Z")
_CLOSES = re.compile(r"[*_`]+(?![\w*`\[(\"'])")
_MARKDOWN_FRAGILE_END = re.compile(r"(?:[^\w\s*]\*+|[^\s_]_+)\Z")
_MARKDOWN_FRAGILE_START = re.compile(r"\*+[^\w\s*]|_+[^\s_]")
_RST_OPENER = re.compile(r"(?:\*\*?+|``?+|\|)(?=[^\s.,;:!?)])")
_LOOSE_MARK = re.compile(r"(?:(?:^|\s)[*_`]+|::)\Z")  # plain text only while a space follows
_OPENING_FENCE = re.compile(r"(?P<indent>[ >]*)(?P<fence>`{3,}|~{3,})[a-zA-Z][^`\n]*")
_RST_CITATION = re.compile(r"\s*\.\.\s+\[[\w.-]+\]\s")
_NEXT_TEXT = re.compile(r"\S")


class _Lines(NamedTuple):
    """Whole lines, with each edit in them and the number of the problem that asks for it."""

    start: int
    end: int
    edits: list[tuple[Edit, int]]


def guarded(problems: list[Problem], document: Document) -> list[Problem]:
    """The problems of one passage, with only the edits that are safe together."""
    safe = {number: problem for number, problem in enumerate(problems) if problem.edits}
    first_round = True
    while safe:
        passage = problems[0].passage
        unsafe = {number for number, problem in safe.items() if _enters_code(problem, document)}
        for lines in _edited_lines(passage, safe):
            if culprits := _culprits(passage, document, lines, first_round):
                unsafe.update(culprits)
        if not unsafe:
            break
        safe = {number: problem for number, problem in safe.items() if number not in unsafe}
        first_round = False
    return [p if number in safe else p._replace(edits=()) for number, p in enumerate(problems)]


def _enters_code(problem: Problem, document: Document) -> bool:
    edges = (edge for edit in problem.edits for edge in (edit.start, edit.end - 1))
    return document.block_at(problem.start).role != "code" and any(
        document.block_at(edge).role == "code" for edge in edges
    )


def _edited_lines(passage: Passage, problems: dict[int, Problem]) -> list[_Lines]:
    groups: list[_Lines] = []
    for edit, number in sorted((e, number) for number, p in problems.items() for e in p.edits):
        start, end = passage.line_span(edit.start)[0], passage.line_span(edit.end)[1]
        if groups and start <= groups[-1].end:
            groups[-1] = groups[-1]._replace(end=max(end, groups[-1].end))
        else:
            groups.append(_Lines(start, end, []))
        groups[-1].edits.append((edit, number))
    return groups


def _culprits(passage: Passage, document: Document, lines: _Lines, first_round: bool) -> list[int]:
    """At first, blame as few problems as may explain the change; after that, the whole line."""
    edits = within_lines(passage, (edit for edit, _ in lines.edits))
    block = document.block_at(lines.edits[0][0].start)
    blamed = [] if _keeps_blocks(passage, document, block, lines, edits) else lines.edits[:1]
    if block.role not in ("code", "comment"):
        remaining = iter(lines.edits)
        for run in edits:
            if not run.tidy and _changes_inline(passage, run):
                # Of a run, the first token can stay and still part the two sides.
                blamed += next(([own] for own in remaining if own[0].start >= run.start), [])
    return [number for _, number in (blamed if first_round or not blamed else lines.edits)]


def _keeps_blocks(
    passage: Passage, document: Document, block: Block, lines: _Lines, edits: list[Edit]
) -> bool:
    text, format = passage.text, passage.format
    old, new = text[lines.start : lines.end], spliced(text, edits, lines.start, lines.end)
    if format.startswith("code:"):
        return block.role == "code" or comment_marks(old) == comment_marks(new)
    if format not in (*MARKDOWN, "rst"):
        return True
    # Residue often looks like markup itself, so compare with a plain word in its place.
    words = within_lines(passage, (Edit(e.start, e.end, "word") for e, _ in lines.edits))
    meant = spliced(text, words, lines.start, lines.end)
    if edits[0].tidy:
        return block.role in ("code", "marker") or _can_go(passage, document, block, lines, meant)
    if block.role == "code":
        return all(meant.lstrip().startswith(f) == new.lstrip().startswith(f) for f in "`~")
    if format != "rst" and _frees_fence(text, lines.end, new):
        return True
    below = text[slice(*passage.line_span(lines.end + 1))] if lines.end < len(text) else ""
    is_underlined = is_underline(below, format)
    if format == "rst":
        if is_underlined and (block.role != "heading" or len(new) > max(len(old), len(below))):
            return False
        if block.rigid and len(new) != len(old):
            return False
        if _RST_CITATION.match(old) and not _RST_CITATION.match(new):  # it would become a comment
            return False
    elif (block.role == "cell" or is_underlined) and old.count("|") != new.count("|"):
        return False
    return line_shape(meant, format) == line_shape(new, format)


def _frees_fence(text: str, line_end: int, new: str) -> bool:
    """A token before an opening fence broke the page, if a closing fence still waits below."""
    opener = _OPENING_FENCE.fullmatch(new)
    if not opener or (closer := text.find(opener["fence"], line_end)) < 0:
        return False
    line = text[text.rfind("\n", 0, closer) + 1 : closer + REACH].partition("\n")[0]
    return line.rstrip() == opener["indent"] + opener["fence"]


def _can_go(passage: Passage, document: Document, block: Block, lines: _Lines, meant: str) -> bool:
    """Whether the lines above and below still read the same when they meet."""
    text, format = passage.text, passage.format
    if block.role in ("heading", "term") or block.rigid:
        return False
    word = _NEXT_TEXT.search(text, lines.end)
    start, end = passage.line_span(word.start()) if word else (len(text), len(text))
    below = text[start:end]
    if _indent(below) > _indent(meant):
        return False
    if format == "rst" and block.start < lines.start:
        # "1. One" is no list, and "One::" opens no code, while a line of the paragraph follows.
        previous = text[slice(*passage.line_span(lines.start - 1))]
        same_start = line_shape(previous, format)[0] == line_shape(meant, format)[0]
        if previous.rstrip().endswith("::") or not (
            same_start or _indent(previous) < _indent(meant)
        ):
            return False
    if start < block.end and not is_blank(passage, start, end):
        return line_shape(below, format)[:3] == line_shape(meant, format)[:3]
    if start == lines.end + 1 and "|" in below and is_underline(below, format):
        return False
    if block.start < lines.start:
        return True
    if format == "rst" and _indent(below) < _indent(meant):  # it may be all of a directive's body
        return False
    above = next(document.before(block), None)
    if not above and below.startswith(":" if format == "rst" else ("---", "+++")):
        return False  # at the top, that is front matter
    parts_lists = above and above.listed and word and document.block_at(end - 1).listed
    return block.listed or not parts_lists


def _changes_inline(passage: Passage, edit: Edit) -> bool:
    text, format = passage.text, passage.format
    left, right = text[max(0, edit.start - _NEAR) : edit.start], text[edit.end : edit.end + _NEAR]
    removed = text[edit.start : edit.end]
    if format != "html" and removed.count("`") % 2:
        return True
    is_loose = _LOOSE_MARK.search(left) or (format == "rst" and left.endswith("|"))
    if is_loose and removed[:1].isspace() and right[:1].strip():
        return True
    return any(
        forms_markup(before, after, format) or _breaks_emphasis(before, after, format)
        for before, after in _seams(left, edit.text, right)
    ) or (format == "rst" and (_frees_reference(left, removed) or _frees_opener(text, edit)))


def _seams(left: str, inserted: str, right: str) -> Iterator[tuple[str, str]]:
    yield left, (inserted + right)[:_NEAR]
    if inserted:
        yield (left + inserted)[-_NEAR:], right


def _breaks_emphasis(left: str, right: str, format: str) -> bool:
    """A delimiter needs text on its inner side, and often a gap on its outer side."""
    if format == "html":
        return False
    opens, closes = _OPENS.search(left), _CLOSES.match(right)
    if (opens and not right[:1].strip()) or (closes and not left[-1:].strip()):
        return True
    word_before, word_after = left[-1:].isalnum(), right[:1].isalnum()
    if format == "rst":
        return (word_after and not opens and left.endswith(("*", "`", "_", "|"))) or (
            word_before and not closes and right.startswith(("*", "`", "|"))
        )
    return bool(
        (word_after and not opens and _MARKDOWN_FRAGILE_END.search(left))
        or (word_before and not closes and _MARKDOWN_FRAGILE_START.match(right))
    )


def _frees_reference(left: str, removed: str) -> bool:
    """In reST, `name_` is a link as soon as nothing is glued to it."""
    return left.endswith("_") and left[-2:-1].isalnum() and not removed[:1].isspace()


def _frees_opener(text: str, edit: Edit) -> bool:
    """In reST, a delimiter that comes to start a word is an error unless it is closed."""
    opener = _RST_OPENER.match(text, edit.end)
    if not opener or text[edit.start - 1 : edit.start].isalnum():
        return False
    paragraph = text[opener.end() : opener.end() + REACH].partition("\n\n")[0]
    return not re.search(rf"\S{re.escape(opener[0])}(?![^\W_]|[*`\[])", paragraph)


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())
