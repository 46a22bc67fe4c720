"""Take tracking parameters out of a doctree's links, for every builder."""

import re

from docutils import nodes

from llm_residue.model.settings import Settings
from llm_residue.site.strip import strip_tracking, strip_url

_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|tt|var)\b")


def strip_links(doctree: nodes.document, settings: Settings) -> None:
    for node in list(doctree.findall(nodes.Element)):
        attributes = node.attributes
        for name in ("refuri", "uri"):
            if (url := attributes.get(name)) and (clean := strip_url(url, settings)) != url:
                attributes[name] = clean
                _replace_text(node, url, clean)
        for name in ("alt", "content", "caption", "reftitle", "explanation"):
            if isinstance(text := attributes.get(name), str) and "=" in text:
                attributes[name] = strip_tracking(text, "html", settings)
        if node.tagname == "toctree":
            node["entries"] = [(title, strip_url(url, settings)) for title, url in node["entries"]]
        elif isinstance(node, nodes.raw):
            raw = node.astext()
            _replace_text(node, raw, strip_tracking(raw, "html", settings))
        elif isinstance(node, nodes.TextElement) and not _is_code(node):
            _strip_bare_addresses(node, settings)


def _strip_bare_addresses(node: nodes.Element, settings: Settings) -> None:
    """MyST leaves a bare address as text, where it would still reach the page."""
    in_code = False
    for index, child in enumerate(node.children):
        if isinstance(child, nodes.raw):
            if tag := _CODE_TAG.match(child.astext()):
                in_code = not tag[1]
        elif isinstance(child, nodes.Text) and "=" in child and not in_code:
            text = child.astext()
            if (clean := strip_tracking(text, "html", settings)) != text:
                node[index] = nodes.Text(clean)


def _is_code(node: nodes.Element | None) -> bool:
    while node is not None:
        if isinstance(node, nodes.literal | nodes.FixedTextElement):
            return True
        node = node.parent
    return False


def _replace_text(node: nodes.Element, old: str, new: str) -> None:
    if old != new and node.children and node.astext() == old:
        node[:] = [nodes.Text(new)]
