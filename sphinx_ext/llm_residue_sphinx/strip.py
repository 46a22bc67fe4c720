"""Take tracking parameters out of a doctree's links, for every builder."""

from docutils import nodes

from llm_residue.formats.source import Passage
from llm_residue.site.build import Build


def strip_links(doctree: nodes.document, build: Build) -> None:
    for node in list(doctree.findall(nodes.Element)):
        attributes = node.attributes
        for name in ("refuri", "uri"):
            if (url := attributes.get(name)) and (clean := build.strip.url(url)) != url:
                attributes[name] = clean
                _replace_text(node, url, clean)
        for name in ("alt", "content", "caption", "reftitle", "explanation"):
            if isinstance(text := attributes.get(name), str) and "=" in text:
                attributes[name] = build.strip.text(text)
        if node.tagname == "toctree":
            node["entries"] = [(title, build.strip.url(url)) for title, url in node["entries"]]
        elif isinstance(node, nodes.raw):
            raw = node.astext()
            _replace_text(node, raw, build.strip.text(raw))
        elif isinstance(node, nodes.TextElement) and not _is_code(node):
            _strip_bare_addresses(node, build)


def _strip_bare_addresses(node: nodes.Element, build: Build) -> None:
    """MyST leaves a bare address as text, where it would still reach the page."""
    tags = ""  # MyST makes each inline tag a node beside the text that it encloses
    for index, child in enumerate(node.children):
        if isinstance(child, nodes.raw):
            tags += child.astext()
        elif isinstance(child, nodes.Text) and "=" in child:
            clean = build.strip.text(child.astext())
            if clean != child.astext() and not _ends_in_code(tags):
                node[index] = nodes.Text(clean)


def _ends_in_code(html: str) -> bool:
    return Passage(f"{html}text", "html").document.zone_at(len(html)) == "code"


def _is_code(node: nodes.Element | None) -> bool:
    while node is not None:
        if isinstance(node, nodes.literal | nodes.FixedTextElement):
            return True
        node = node.parent
    return False


def _replace_text(node: nodes.Element, old: str, new: str) -> None:
    if old != new and node.children and node.astext() == old:
        node[:] = [nodes.Text(new)]
