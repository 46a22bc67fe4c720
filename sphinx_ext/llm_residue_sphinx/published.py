"""A doctree's text as plain HTML for the engine, and its say on what is prose."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes

from llm_residue.formats.fold import spelling
from llm_residue.formats.source import Passage
from llm_residue.model.text import Span
from llm_residue.rules.rule import Problem

DOCSTRING = ":docstring of "

_CODE_BLOCKS = (nodes.literal_block, nodes.doctest_block, nodes.math_block)
_UNPUBLISHED = (
    nodes.comment,
    nodes.substitution_definition,
    nodes.system_message,
    nodes.target,
    addnodes.index,
    addnodes.desc_signature,
)
_TAGS: tuple[tuple[type | tuple[type, ...], str], ...] = (
    (nodes.Text, "text"),
    (_UNPUBLISHED, ""),
    (_CODE_BLOCKS, "pre"),
    ((nodes.literal, nodes.math), "code"),
    (nodes.raw, "raw"),
    ((nodes.image, nodes.meta, addnodes.toctree), "attributes"),
    (nodes.reference, "a"),
    (nodes.Inline, "span"),
    ((nodes.title, nodes.subtitle, nodes.rubric), "h2"),
    ((nodes.term, nodes.field_name), "dt"),
    (nodes.list_item, "li"),
    (nodes.block_quote, "blockquote"),
    (nodes.entry, "td"),
    (nodes.transition, "hr"),
    (nodes.TextElement, "p"),
)
_REACH = 200
_TAG = re.compile(r"<[^<>]*>")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


class _TagByClass(dict[type, str]):
    def __missing__(self, kind: type) -> str:
        tags = (tag for kinds, tag in _TAGS if issubclass(kind, kinds))
        # autosummary's table is a kind of comment, yet is shown.
        self[kind] = "span" if kind.__name__ == "autosummary_table" else next(tags, "span")
        return self[kind]


_TAG_OF = _TagByClass()


def as_html(element: nodes.Element) -> str:
    pieces: list[str] = []
    _write(element, pieces)
    html = "".join(pieces).replace("\0", "")  # docutils writes a backslash escape as NUL
    return html.replace("“", '"').replace("”", '"')  # tokens have the quotes that were typed


def _write(parent: nodes.Element, pieces: list[str]) -> None:
    """This visits every node of every page, so it avoids docutils' slower visitors."""
    children: list[Any] = parent.children
    for node in children:
        tag = _TAG_OF[type(node)]
        if tag == "text":
            pieces.append(node.replace("<", "&lt;") if "<" in node else node)
        elif tag == "span":
            if node.attributes.get("nb_element") != "cell_code_output":
                _write(node, pieces)
        elif tag == "a":
            pieces.append(_link(node.attributes.get("refuri", "")))
            # A bare address is both target and text, but was written once.
            if node.children != [node.attributes.get("refuri")]:
                _write(node, pieces)
            pieces.append("</a>")
        elif tag == "raw":
            pieces.append(node.astext() if "html" in node.get("format", "") else "")
        elif tag == "attributes":
            pieces += _attributes(node)
        elif tag == "pre" and DOCSTRING not in (node.source or ""):
            pieces.append("<pre></pre>\n")
        elif tag:
            # A cell's or an item's only paragraph is the cell or the item.
            is_bare = tag == "p" and _TAG_OF[type(parent)] in ("td", "li") and len(parent) == 1
            pieces.append("" if is_bare else f"<{tag}>")
            _write(node, pieces)
            pieces.append("" if is_bare else "</code>" if tag == "code" else f"\n</{tag}>")


def _attributes(node: nodes.Element) -> list[str]:
    texts = [node.get(name) for name in ("alt", "caption", "content")]
    targets = [node.get("uri")]
    for title, target in node.attributes.get("entries", ()):
        texts.append(title)
        targets.append(target)
    return [
        *(f"<p>{str(text).replace('<', '&lt;')}</p>\n" for text in texts if text),
        *(f"{_link(target)}</a>\n" for target in targets if target),
    ]


def _link(url: str) -> str:
    # The space keeps the closing quote out of any match.
    return '<a href="{} ">'.format(url.replace('"', "&quot;"))


def split_at_colon(html: str) -> Callable[[Problem], bool]:
    """napoleon takes `Size [cite: 3]` for a type and a description, and publishes the halves."""
    published = cache(lambda: _letters(_TAG.sub("", html)))

    def test(problem: Problem) -> bool:
        passage, start, end = problem[:3]
        colon = passage.text.find(":", start, end)
        if colon < 0 or passage.text[start:end] in html:
            return False
        return _letters(passage.text[passage.line_span(start)[0] : colon]) in published()

    return test


class FileInTree:
    """What Sphinx made of one file. Lines are only hints in a doctree, so this goes by text."""

    def __init__(self, doctree: nodes.document, path: Path, parts: Sequence[str] = ()) -> None:
        self.doctree = doctree
        self.path = path
        self.parts = [part.strip() for part in parts]  # reST names them; MyST gives the whole file
        self._spans = cache(lambda text: [(text.find(part), len(part)) for part in self.parts])

    def verdict(self, passage: Passage, spans: Sequence[Span]) -> dict[int, bool]:
        """Our own reader decides for text that the doctree has both as prose and as code."""
        starts: dict[str, set[int]] = {}
        for start, end in spans:
            if passage.document.zone_at(start) in ("prose", "code"):
                starts.setdefault(spelling(passage.text[start:end]), set()).add(start)
        prose, code = self._prose_and_code
        is_prose = {}
        for words, offsets in starts.items():
            in_prose, in_code = prose.count(words), code.count(words)
            if not (in_prose and in_code) and in_prose + in_code >= len(offsets):
                is_prose.update(dict.fromkeys(offsets, bool(in_prose)))
        return is_prose

    def holds(self, problem: Problem) -> bool:
        """Whether an include took this part of the file."""
        passage, start, end = problem[:3]
        spans = self._spans(passage.text)
        if not any(first < 0 or first <= start < first + length for first, length in spans):
            return False
        line_start, line_end = passage.line_span(start)
        before = passage.text[max(0, start - _REACH) : line_start]
        after = passage.text[line_end : end + _REACH]
        lines = [passage.text[max(line_start, start - _REACH) : min(line_end, end + _REACH)]]
        zone = passage.document.zone_at(start)
        if zone == "fence" or passage.document.block_at(start).role == "marker":
            # The doctree keeps only what such a line encloses.
            lines += [before.rstrip().rpartition("\n")[2], after.lstrip().partition("\n")[0]]
        prose, code = self._written
        written = f"{prose} {code}" if zone in ("code", "fence") else prose
        return any(letters in written for letters in map(_letters, lines) if letters)

    @cached_property
    def _written(self) -> tuple[str, str]:
        prose = (e.rawsource or "" for e in self._elements if not isinstance(e, _CODE_BLOCKS))
        code = (e.astext() for e in self._elements if isinstance(e, _CODE_BLOCKS))
        return _letters("".join(prose)), _letters("".join(code))

    @cached_property
    def _elements(self) -> list[nodes.Element]:
        is_ours = cache(lambda source: Path(source).resolve() == self.path.resolve())
        return [
            element
            for element in self.doctree.findall(nodes.Element)
            if element is not self.doctree and element.source and is_ours(element.source)
        ]

    @cached_property
    def _prose_and_code(self) -> tuple[str, str]:
        prose: list[str] = []
        code: list[str] = []
        ours = set(map(id, self._elements))
        for text in self.doctree.findall(nodes.Text):
            ancestors = []
            parent = text.parent
            while parent is not None:
                ancestors.append(parent)
                parent = parent.parent
            nearest = next((element for element in ancestors if element.source), None)
            tags = {_TAG_OF[type(element)] for element in ancestors}
            if id(nearest) in ours and not tags & {"", "raw"}:
                (code if tags & {"pre", "code"} else prose).append(text.astext())
        return spelling(" ".join(prose)), spelling(" ".join(code))


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text)
