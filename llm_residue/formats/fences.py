"""Fences that a paste broke or added. A parser cannot help here: it reads them as they stand."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from llm_residue.model.block import Block, Region
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Lines, MappedText, Span

_BARE_FENCE = regex(r"[ \t>]*(?:```|~~~)[`~]*[ \t]*")
_OPENING_FENCE = regex(r"(?P<fence>`{3,}|~{3,})[a-zA-Z][^`\n]*$", re.MULTILINE)
_FENCE_LINE = regex(
    r"^[ \t>]*+(?:[-+*] +|\d+[.)] +)?(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`\n]*)$", re.MULTILINE
)
_MARKED_LINE = regex(
    r"^(?P<margin>[ \t>]*+)(?P<code>[^`\n]*+(?=`)|)(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<info>.*)$",
    re.MULTILINE,
)
_LEAD_IN = regex(r"(?:\n|[:：]\**)[ \t]*\n\Z")
_TOUCHING = regex(r"\n[ \t]*[^\s`~]")
_NEXT_BLOCK = regex(r"\s*(?:[-+*]|\d+[.)]|##+) ")
_BOX_END = regex(r"^[ \t]*:{3,}[ \t]*$", re.MULTILINE)
_INFO = regex(r"""[a-zA-Z{][\w+#.{}-]*(?: +\S+| +[\w-]+=[^`]*)?[ \t]*""")
_PARAGRAPH = regex(r"\n[ \t>]*\n(?P<whole>[ >]{0,3}+(?P<line>\S.{0,600}))")
# One `#` starts a comment in many languages, so it is no sign of a heading.
_MARKUP = regex(r"#{2,6} +[^\s#][^#]*$|(?:[-*] |\d+\. )?\*\*\w[^*]*\*\*|- \[.+\]\(")
_SENTENCE = regex(r"[^\W\d_a-z]\S*(?: \S+){2,}[.:!?]|[^\W\x00-\u2e7f].{4,}[。：！？]")
_CODE_LIKE = regex(r"^[A-Z]{3,} [A-Z]|[={}]\s|^\w*(?:Error|Exception|Warning)\b|^Traceback")

MARKDOWN_NAMES = ("markdown", "md")
Fault = Literal[
    "unclosed",  # and text follows its code
    "open",  # never closed, with only code after it
    "empty",
    "glued",  # its closer shares a line with something else
    "short",  # its closer is shorter than its opener
    "long",  # its closer is longer, which CommonMark allows
    "stray",  # a second closer of the block above, or the closer of a lost opener
    "nested",  # a fence inside it closes it early
    "outdented",  # its code or its closer stands left of the list item that it opens in
]


class BrokenFence(NamedTuple):
    fault: Fault
    start: int  # of its opening line
    end: int
    resumes: int  # where the author meant the page to go on; 0 if that is where it does
    is_open: bool  # no later line closes it, even by accident


def freed(page: Lines, tokens: Iterable[Span]) -> str:
    """Of the same length, with spaces for the tokens that keep a line from being a fence."""
    text = page.text
    edits: list[Edit] = []
    for start, end in tokens:
        line_start, line_end = page.line_span(start)
        done = edits[-1].end if edits else 0
        if end > line_end or end <= done:
            continue
        if line_start < done >= start - 1 or _BARE_FENCE.fullmatch(text, line_start, start):
            edits.append(Edit(max(start, done), end, " " * (end - max(start, done))))
        elif _precedes_opener(page, line_start, start, end):
            edits.append(Edit(start, line_end, text[end:line_end].ljust(line_end - start)))
    return MappedText(text, edits).text if edits else text


def meant_lines(text: str, start: int) -> tuple[Span, ...]:
    """The line of the fence that opens here, and the one that closes it once inner fences pair.

    Only the first if it never closes, and none if the inner fences do not pair.
    """
    if not (opener := _FENCE_LINE.match(text, start)):
        return ()
    inner = ""
    for line in _FENCE_LINE.finditer(text, opener.end()):
        fence, is_bare = line["fence"], not line["info"].strip()
        if inner:
            inner = "" if is_bare and fence.startswith(inner) else inner
        elif not is_bare or _opens_bare_block(text, line):
            inner = fence
        elif fence.startswith(opener["fence"]) or not _FENCE_LINE.search(text, line.end()):
            return opener.span(), line.span()
        else:
            inner = fence
    return () if inner else (opener.span(),)


def _opens_bare_block(text: str, line: re.Match[str]) -> bool:
    """It follows a gap or a lead-in, code touches it, and two more fences can close both blocks."""
    if not _LEAD_IN.search(text[max(line.start() - 8, 0) : line.start()]):
        return False
    later = list(islice(_FENCE_LINE.finditer(text, line.end()), 2))
    has_code = bool(_TOUCHING.match(text, line.end()))
    return has_code and len(later) == 2 and not later[0]["info"].strip()


def fault_in(text: str, block: Block) -> BrokenFence | None:
    """What is wrong with one code block, as the parser has read it."""
    opener = _FENCE_LINE.match(text, block.start)
    regions = block.inline(text[block.start : block.end]) if opener and block.inline else ()
    spans = [(block.start + r.start, block.start + r.end) for r in regions if r.zone == "code"]
    if not opener or not spans:
        return None
    body = Region(*spans[0], "code")
    closer = text[body.end : block.end].strip(" \t\n>")
    if found := _fault(text, block, opener, body, closer):
        fault, resumes = found
        # The parser cannot start afresh inside a box, whose own end stops the damage.
        resumes = 0 if block.parent and "box" in block.parent.roles else resumes
        return BrokenFence(fault, opener.start("fence"), opener.end(), resumes, not closer)
    return None


def _fault(
    text: str, block: Block, opener: re.Match[str], body: Region, closer: str
) -> tuple[Fault, int] | None:
    """The fault, and where the author meant the page to go on."""
    marks = list(_marks(text, opener, body))
    # A sample may show an opener alone. With code after it, it has taken this block's closer.
    lost_closer = bool(
        len(marks) % 2 and _is_opener(marks[-1]) and text[marks[-1].end() : body.end].strip()
    )
    is_markdown = block.language.lower() in MARKDOWN_NAMES
    if is_markdown and lost_closer:
        lines = meant_lines(text, block.start)
        if len(lines) == 2 and lines[1][1] > block.end:
            return "nested", lines[1][1] + 1
    if not is_markdown and (glued := _after_glued_closer(text, marks, body, closer)):
        return "glued", glued
    if closer and not lost_closer:
        return ("long", 0) if closer != opener["fence"] else None
    if block.listed and not closer and (outdented := _after_outdented_closer(text, opener, block)):
        return "outdented", outdented
    content = text[body.start : body.end]
    if not content.strip(" \t\n>"):
        return "empty", 0
    prose = _first_prose(text, body.start - 1, body.end)
    # Where `:::` boxes work, the end of a box closes the code inside it.
    box_end = _BOX_END.search(text, body.start, prose or (marks[0].start() if marks else body.end))
    if box_end and ":::" in text[: block.start]:
        return "open", box_end.start()
    opens_with_prose = prose and not text[body.start : prose].strip("\n-* ")
    if not opener["info"].strip() and (opens_with_prose or _follows_fence(text, block.start)):
        return "stray", body.start
    if lost_closer:
        return "unclosed", min(prose or body.end, marks[0].start())
    inner = list(_FENCE_LINE.finditer(text, body.start, body.end))
    if prose and len(inner) % 2 and not inner[0]["info"].strip():
        return "short", inner[0].end() + 1
    if not prose:
        return "open", body.start if is_markdown else 0
    return "unclosed", body.start if is_markdown else prose


def _after_glued_closer(text: str, marks: list[re.Match[str]], body: Region, closer: str) -> int:
    """The next line after a closer that shares its own, if the page goes on there. Otherwise 0."""
    if not marks or _is_opener(marks[0]):
        return 0
    # Fences that pair among themselves are part of the sample.
    has_opener = any(map(_is_opener, marks))
    is_unpaired = not closer or len(marks) % 2 or _is_opener(marks[1])
    goes_on = has_opener or _first_prose(text, marks[0].end(), body.end)
    return marks[0].end() + 1 if is_unpaired and goes_on else 0


def _after_outdented_closer(text: str, opener: re.Match[str], block: Block) -> int:
    """The next line after a closer that follows the item's end, with only code above it. Or 0."""
    line = _FENCE_LINE.search(text, block.end)
    if not line or line["info"].strip() or line["fence"] != opener["fence"]:
        return 0
    is_text = _first_prose(text, opener.end(), line.start()) or _NEXT_BLOCK.match(text, block.end)
    return 0 if is_text or _opens_bare_block(text, line) else line.end() + 1


def _marks(text: str, opener: re.Match[str], body: Region) -> Iterator[re.Match[str]]:
    """The body's lines that start or end with a fence as long as the block's own."""
    fence, depth = opener["fence"], opener.start("fence") - opener.start()
    for line in _MARKED_LINE.finditer(text, body.start, body.end):
        is_inside = len(line["margin"].expandtabs(4)) >= depth + 4 and not line["code"]
        if (
            line["fence"].startswith(fence)
            and not is_inside
            and not (line["code"] and line["info"])
        ):
            yield line


def _is_opener(mark: re.Match[str]) -> bool:
    return not mark["code"] and bool(_INFO.fullmatch(mark["info"]))


def _follows_fence(text: str, start: int) -> bool:
    above = text[max(0, start - 200) : start].rstrip().rpartition("\n")[2]
    return bool(_BARE_FENCE.fullmatch(above))


def _first_prose(text: str, start: int, end: int) -> int | None:
    """Where a paragraph or a heading first stands among the lines of a code block."""
    for paragraph in _PARAGRAPH.finditer(text, start, end):
        line = paragraph["line"].rstrip()
        if _MARKUP.match(line) or (_SENTENCE.fullmatch(line) and not _CODE_LIKE.search(line)):
            return paragraph.start("whole")
    return None


def _precedes_opener(page: Lines, line_start: int, start: int, end: int) -> bool:
    """A fence that names its language follows the token, and its closing line waits below."""
    text = page.text
    opener = _OPENING_FENCE.match(text, end)
    if not opener or text[line_start:start].strip(" >"):
        return False
    closer = text.find(opener["fence"], opener.end())
    closing_line = text[slice(*page.line_span(closer))].rstrip() if closer >= 0 else ""
    return closing_line == text[line_start:start] + opener["fence"]
