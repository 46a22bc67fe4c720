"""Context tests about the fences that a chat window adds, and the labels that it leaves."""

from itertools import islice, pairwise

from llm_residue.formats.document import Document
from llm_residue.model.block import Block
from llm_residue.rules.damage.wrapper import is_wrapper
from llm_residue.rules.forms.match import Match


def wraps_content(match: Match) -> bool:
    """The fence holds the page's own text: nothing announces a sample, or a model hands it over."""
    return is_wrapper(match.passage, match.block)


def labels_fence(match: Match) -> bool:
    """The match is a line of its own over a fenced block, and is no author's caption."""
    document, label = match.document, match.block
    above = match.before.strip()
    if label.role != "paragraph" or (above and not above.endswith((":", ".", "：", "。"))):
        return False
    code = next((b for b in islice(document.after(label), 3) if b.role != "paragraph"), None)
    if not code or not document.fence_lines(code) or code.parent != label.parent:
        return False
    name, tag = match.text.lower(), code.language.lower()
    if not match.group("language") or match.raw_after.strip() or _has_button(document, label):
        return True
    # Over a tagged block, a chat window's label is in lower case. With a capital it is a caption.
    if tag and name != match.text:
        return False
    return not _has_fellow(document, label, code, name)


def _has_button(document: Document, label: Block) -> bool:
    return next(document.after(label)).role == "paragraph"


def _has_fellow(document: Document, label: Block, code: Block, name: str) -> bool:
    """Whether a block beside this one has another caption, as samples in several languages do."""
    earlier = list(islice(document.before(label), 2))[::-1]
    later = list(islice(document.after(code), 2))
    pairs = [*pairwise(earlier), *pairwise(later)]
    captions = (
        document.prose(caption).text.strip().lower()
        for caption, block in pairs
        if caption.role == "paragraph" and block.role == "code"
    )
    return any(_is_name(caption) and caption != name for caption in captions)


def _is_name(caption: str) -> bool:
    return len(caption) <= 12 and caption.rstrip("+#").replace(".", "", 1).isalnum()
