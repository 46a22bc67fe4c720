"""A doctree's text as plain HTML for the engine, and its say on what is prose."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes

from llm_residue.formats.source import Passage
from llm_residue.site.rendered import letters, prose_by_counts, shows_line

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


def _tag_of_class(kind: type) -> str:
    if kind.__module__.startswith("sphinx.ext.autosummary"):
        return "span"  # its table is a kind of comment, yet is shown
    return next((tag for kinds, tag in _TAGS if issubclass(kind, kinds)), "span")


_tag_of: Callable[[Any], str] = cache(_tag_of_class)


def as_html(element: nodes.Element) -> str:
    pieces: list[str] = []
    _write(element, pieces)
    html = "".join(pieces).replace("\0", "")  # docutils writes a backslash escape as NUL
    return html.replace("“", '"').replace("”", '"')  # tokens have the quotes that were typed


def _write(parent: nodes.Element, pieces: list[str]) -> None:
    """This visits every node of every page, so it avoids docutils' slower visitors."""
    children: list[Any] = parent.children
    for node in children:
        tag = _tag_of(type(node))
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
            is_bare = tag == "p" and _tag_of(type(parent)) in ("td", "li") and len(parent) == 1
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


class FileInTree:
    """What Sphinx made of one file. Lines are only hints in a doctree, so this goes by text."""

    def __init__(self, doctree: nodes.document, path: Path, parts: Sequence[str] = ()) -> None:
        self.doctree = doctree
        self.path = path
        self.parts = [part.strip() for part in parts]  # reST names them; MyST gives the whole file
        self._spans = cache(self._named_spans)

    def prose_test(self, passage: Passage, spans: Sequence[tuple[int, int]]) -> dict[int, bool]:
        return prose_by_counts(passage, spans, *self._prose_and_code)

    def shows(self, passage: Passage, start: int, end: int) -> bool:
        """Whether an include took this part of the file."""
        is_named = any(start in span for span in self._spans(passage.text))
        return is_named and shows_line(passage, start, end, *self._written)

    def _named_spans(self, text: str) -> list[range]:
        """Every place where a part stands, since the first may be a twin that is suppressed."""
        spans = []
        for part in self.parts:
            found = [range(*match.span()) for match in re.finditer(re.escape(part), text)]
            spans += found or [range(len(text))]
        return spans

    @cached_property
    def _written(self) -> tuple[str, str]:
        prose = (e.rawsource or "" for e in self._elements if not isinstance(e, _CODE_BLOCKS))
        code = (e.astext() for e in self._elements if isinstance(e, _CODE_BLOCKS))
        return letters("".join(prose)), letters("".join(code))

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
            tags = {_tag_of(type(element)) for element in ancestors}
            if id(nearest) in ours and not tags & {"", "raw"}:
                (code if tags & {"pre", "code"} else prose).append(text.astext())
        return " ".join(prose), " ".join(code)
