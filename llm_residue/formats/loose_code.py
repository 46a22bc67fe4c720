"""Code that a paste left in a paragraph: without its fence, or on one line in a code span."""

import re
from collections.abc import Iterator
from heapq import merge

from llm_residue.formats import shapes
from llm_residue.formats.signs import outside_fences
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

# A template's tags, these elements, and Doxygen's and PlantUML's commands can hold code.
_TEMPLATE_TAG = regex(r"\{%|\{\{[<%]|\{#\s|<%|[\\@](?:endcode|endverbatim|enduml)\b|::end-uml::")
_HOLDS_CODE = regex(
    r"<(pre|code|script|style|textarea|xmp|(?:[A-Z][a-z]*)?(?:Code|Highlight)\w*|div(?=[^>]*mermaid))\b"
    r".*?(?:</\1>|\Z)|\$\$.+?\$\$",
    re.DOTALL,
)
# MDX runs such lines, in files named `.md` too. The rest is math.
_NOT_SHOWN = regex(r"^(?:export [a-z{]|import (?:.*['\"]|\{$))|\$\$|\\[a-z]{3,}[{ ]", re.MULTILINE)
_FRONT_MATTER = regex(r"\{ *\n|[\w-]+:")  # Hugo's in JSON, and MkDocs's without rules
_OWN_BREAK = regex(r"(?:<br ?/?>|\S\\) ?\n")
_STRING_OR_COMMENT = regex(r"""".*|'.*|(?:#|//|/\*|--) .*|[─│].*""")
# A sentence may start with a command's name, and an indented one may describe the line above.
_WORDS = regex(
    r"""\w,?[ ](?:the|an|are|is[ ](?!not[ ]|None)|which|when|you|that|was|can|will)\b[ ]?[a-z\n]
      | ^(?:[a-z][^\n=(:;|&]*[ ])?(?:and|or|with|it|if|in|to|for|only)(?:[ ][^\n=(:;|&]*)?$
      | ^[a-z].*[^\W\0-\x7f]{2}[ ][^\W\0-\x7f]{2}
      | \n[ \t]*[A-Z][a-z]+[ ][^\n(=;]*[a-z]\.$""",
    re.VERBOSE | re.MULTILINE,
)
_ITEM_ABOVE = regex(shapes.ITEM_ABOVE)
# A line that is not indented, no comment, and does not end as code does.
_ENDS_STRETCH = regex(r"^(?!\s|# |//|@|.*[;,{})\]] *$|.* = ).", re.MULTILINE)


def unfenced_code(passage: Passage) -> Iterator[Span]:
    """The first line of each stretch of code, or of a drawing, that is read as paragraphs."""
    prose, done = outside_fences(passage.text), 0
    found = merge(shapes.find_shape(shapes.UNFENCED_CODE, prose), shapes.drawings(prose))
    for start, _ in _unheld(passage, found):
        if start < done:
            continue
        document = passage.document
        start = item.end() if (item := _ITEM_ABOVE.match(passage.text, start)) else start
        block = document.block_at(start)
        if not is_paragraph(passage, block) or document.zone_at(start) != "prose":
            continue
        if _is_meant(passage, block, start):
            continue
        is_new = not done or _ENDS_STRETCH.search(passage.text, done, start)
        done = block.end
        if is_new and not _NOT_SHOWN.search(document.text_of(block)):
            line = passage.text[start : passage.line_span(start)[1]]
            yield start + len(line) - len(line.lstrip()), start + len(line.rstrip())


def _is_meant(passage: Passage, block: Block, start: int) -> bool:
    """The two lines from here are text or metadata, or their author has kept them apart."""
    text = passage.text
    two = text[start : min(start + 1000, block.end)].split("\n")[:2]
    lines = "\n".join(line[:200] for line in two)
    if not block.start and not passage.cell and _FRONT_MATTER.match(text):
        return True
    return bool(_OWN_BREAK.search(lines) or _WORDS.search(_STRING_OR_COMMENT.sub("", lines)))


def flattened_code(passage: Passage) -> Iterator[Span]:
    """Each code span that has a line to itself, and holds what were several lines."""
    text = passage.text
    for first, last in shapes.find_shape(shapes.FLATTENED_CODE, outside_fences(text)):
        document = passage.document
        start, end = text.index("`", first), text.rindex("`", first, last) + 1
        is_span = document.region_at(start + 1) == (start, end, "code")
        if is_span and is_paragraph(passage, document.block_at(start)):
            yield start, end


def shown(passage: Passage, shape: str) -> Iterator[Span]:
    """Each place that has a shape, outside all that may hold code."""
    return _unheld(passage, shapes.find_shape(shape, outside_fences(passage.text)))


def _unheld(passage: Passage, spans: Iterator[Span]) -> Iterator[Span]:
    prose = outside_fences(passage.text)[1:]
    if (found := list(spans)) and not _TEMPLATE_TAG.search(prose):
        rest = _HOLDS_CODE.sub(lambda element: "\0" * len(element[0]), prose)
        yield from (span for span in found if rest[span[0]] != "\0")


def is_paragraph(passage: Passage, block: Block) -> bool:
    """A directive may take code as its content."""
    is_boxed = block.parent is not None and "box" in block.parent.roles
    return block.role == "paragraph" and not is_boxed and passage.document.is_own_markup(block)
