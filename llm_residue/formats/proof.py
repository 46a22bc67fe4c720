"""Keep only the edits that do what was meant, by having the parser read the result.

What was meant is the same text with a mark in place of each edit. The mark is no markup in any
format, and keeps the two sides of the edit apart. So if the edited text has the same blocks,
inline markup, link targets and words as the marked one, the edit changed nothing else.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain

from llm_residue.formats.document import Document, Rereading
from llm_residue.formats.markup import ANY_TAG
from llm_residue.formats.tidy import joined, tidied
from llm_residue.model.block import Block, Container
from llm_residue.model.regex import regex
from llm_residue.model.text import STRAY_BYTE, Drop, Edit, Edits, MappedText, Repair, Span

Rendered = list[tuple[Block, str]]

# What is unproved within these limits is not fixed. Both count characters.
MOST_REREAD = 1_000_000  # over all tries on one piece
LONGEST_BLOCK = 20_000  # inline parsers take quadratic time on some markup

_GAP, _SEAM = "⁑", "⁜"  # a gap parts words, and a seam may lie inside one
_LETTER = r"[^\W_\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\uffff]"  # of a script with spaces
_WORD = regex(
    rf"&\w+;|{_LETTER}+(?:[.,;:!?$]+{_LETTER}+)*"
    r"|[.,;:]\.+|[,;:][,;]|[,;]\)|\(\)"  # punctuation that has lost the words between
    r"|\{[{%#]|\$\$"  # a template or a formula
    r"|\S"
)
_EMPTIED = regex(rf"<(?:a|reference)\b[^<>]*>\s*{_GAP}[\s{_GAP}]*</")
_NEVER_SECOND_BYTE = " \t\n&:?"


def proved(document: Document, plans: Sequence[Edits]) -> list[Edits]:
    """Each plan's final edits, or none. The tokens of one run share theirs."""
    has_strays = not document.text.isascii() and bool(STRAY_BYTE.search(document.text))
    final: dict[Edits, Edits] = {}
    repairs = {plan for plan in plans if Repair in map(type, plan)}
    # Safe edits must be right whether or not the others are made, so each kind is proved alone.
    for safety in (True, False):
        own = sorted(plan for plan in repairs if _is_safe(plan) == safety)
        final |= _proved_repairs(document, own, has_strays)
        alike = [plan for plan in plans if plan not in repairs and _is_safe(plan) == safety]
        possible = [run for run in _runs(alike) if _is_possible(document, run, has_strays)]
        passed = (_passing(document, *group) for group in _by_piece(document, possible))
        good = set(chain.from_iterable(chain.from_iterable(passed)))
        edits = tidied(document, joined(document.written, good))
        final |= {plan: _overlapping(edits, plan) for plan in alike if good.issuperset(plan)}
    return [tuple(Edit(*e[:3], _is_safe(plan)) for e in final.get(plan, ())) for plan in plans]


def _is_safe(plan: Edits) -> bool:
    return all(edit.safe for edit in plan)


def _proved_repairs(document: Document, plans: list[Edits], has_strays: bool) -> dict[Edits, Edits]:
    tidy = {
        plan: tuple(tidied(document, joined(document.written, plan)))
        for plan in plans
        if not document.block_at(plan[0].start).rigid
        and not (has_strays and any(_may_split_character(document.text, edit) for edit in plan))
    }
    groups = _by_piece(document, list(tidy.values()), moves_lines=True)
    good = {edits for group in groups for edits in _halved(document, *group, _keeps_neighbours)}
    return {plan: edits for plan, edits in tidy.items() if edits in good}


def _keeps_neighbours(document: Document, piece: Span, plans: list[Edits]) -> bool:
    """Whether the blocks that no repair touches read as they did, each in its own place."""
    edits = sorted(chain(*plans))
    growth = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]
    starts = sorted(plan[0].start for plan in plans)
    reach = [-1, *accumulate((plan[-1].end for plan in sorted(plans)), max)]
    now = {(b.role, b.start, text) for b, text in _reread(document, piece, edits).blocks}
    shift = piece[0] - bool(piece[0])
    # Front matter is read at last, once what stood above it is gone.
    fronts = (len(text) for role, _, text in now if role == "metadata" and not starts[0])
    front = max(fronts, default=0)
    for block, text in _reread(document, piece, []).blocks:
        start, end = block.start + shift, block.end + shift
        is_touched = reach[bisect_right(starts, end + 1)] >= start
        moved = block.start + growth[bisect_left(edits, start, key=lambda edit: edit.start)]
        if not is_touched and moved >= front and (block.role, moved, text) not in now:
            return False
    return True


def _runs(plans: Sequence[Edits]) -> Iterator[Edits]:
    """Tokens that touch go or stay together, since half a run is no cleaner than the whole."""
    run: list[Edit] = []
    for plan in sorted(filter(None, plans)):
        if run and run[-1].end != plan[0].start:
            yield tuple(run)
            run = []
        run += plan
    if run:
        yield tuple(run)


def _is_possible(document: Document, plan: Edits, has_strays: bool) -> bool:
    """Rule out what no comparison would show, because both texts lack what the edit removes."""
    zone = document.zone_at(plan[0].start)
    for edit in plan:
        first, last = document.block_at(edit.start), document.block_at(edit.end - 1)
        if first.rigid or (has_strays and _may_split_character(document.text, edit)):
            return False
        if first.end - first.start > LONGEST_BLOCK and not document.reads_in_linear_time:
            return False
        if first != last and {first.role, last.role} & {"cell", "code", "comment"}:
            return False
        if first.role == "code" and zone not in ("code", "fence"):
            return False
        if isinstance(edit, Drop) and _changes_link(document, edit):
            return False
    return True


def _may_split_character(text: str, edit: Edit) -> bool:
    """In Shift-JIS, GBK or Big5, the second byte of a character can look like ASCII."""
    removed, before = text[edit.start : edit.end], text[max(edit.start - 1, 0) : edit.start]
    return bool(
        STRAY_BYTE.search(removed)
        or not edit.text.isascii()
        or not (before.isascii() or removed[:1] in _NEVER_SECOND_BYTE)
        or not (removed[-1:].isascii() or text[edit.end : edit.end + 1].isascii())
    )


def _changes_link(document: Document, edit: Edit) -> bool:
    if document.text[edit.start - 1 : edit.start] + document.text[edit.end : edit.end + 1] == "](":
        return True  # some parsers would make a link of the two sides
    link = document.link_after(edit.end)
    return bool(link and "/" in link.url) or document.holds_reference(edit.start, edit.end)


def _by_piece(
    document: Document, plans: list[Edits], moves_lines: bool = False
) -> Iterator[tuple[Span, list[Edits]]]:
    """Plans that can affect one another are proved together."""

    def piece(plan: Edits) -> Span:
        moves = moves_lines or any(document.own_line(edit.start, edit.end) for edit in plan)
        return document.surroundings(plan[0].start, max(plan[-1].end, plan[0].start + 1), moves)

    start = end = 0
    group: list[Edits] = []
    for (first, last), plan in sorted((piece(plan), plan) for plan in plans):
        if first >= end:
            yield (start, end), group
            start, group = first, []
        end = max(end, last)
        group.append(plan)
    yield (start, end), group


def _passing(document: Document, piece: Span, plans: list[Edits]) -> list[Edits]:
    # The document was already read without the tokens on fence lines, so those need no second try.
    on_fences = {plan for plan in plans if document.zone_at(plan[0].start) == "fence"}
    others = [plan for plan in plans if plan not in on_fences]
    return [*on_fences, *_halved(document, piece, others, _reads_as_meant)]


def _halved(
    document: Document,
    piece: Span,
    plans: list[Edits],
    is_right: Callable[[Document, Span, list[Edits]], bool],
) -> list[Edits]:
    """Try them all at once, and halve what fails."""
    waiting = [plans]
    passed: list[Edits] = []
    tries = max(MOST_REREAD // max(piece[1] - piece[0], 1), 1)
    while waiting and tries:
        trial, tries = waiting.pop(), tries - 1
        if not trial or is_right(document, piece, passed + trial):
            passed += trial
        elif half := len(trial) // 2:
            waiting += [trial[half:], trial[:half]]
    return passed


def _reread(document: Document, piece: Span, edits: Sequence[Edit]) -> Rereading:
    top = "\n" if piece[0] else ""  # keeps a later piece from passing for the top of a file
    return document.reread(top + MappedText(document.text, edits, *piece).text)


def _reads_as_meant(document: Document, piece: Span, plans: list[Edits]) -> bool:
    runs = joined(document.written, chain(*plans))
    meant = _reread(document, piece, [_marked(run) for run in runs])
    edited = _reread(document, piece, tidied(document, runs))
    # Inline markup is slow to read, and a block that is written the same way reads the same.
    counts = [Counter(text for _, text in reading.blocks) for reading in (meant, edited)]
    same = {text for text, count in counts[0].items() if counts[1][text] == count}
    before, after = _rendered(meant, same), _rendered(edited, same)
    if _leaves_a_shell(before) or outline(before) != outline(after):
        return False
    if not edited.faults:
        return True
    _rendered(original := _reread(document, piece, []), same)
    return len(edited.faults) <= len(original.faults)


def _rendered(reading: Rereading, same: set[str]) -> Rendered:
    render = reading.render
    return [(b, render(b) if render and text not in same else text) for b, text in reading.blocks]


def _marked(edit: Edit) -> Edit:
    if isinstance(edit, Drop):  # of the same length, which decides what is a reST title
        return Edit(edit.start, edit.end, _GAP * (edit.end - edit.start))
    return edit._replace(text=_SEAM + edit.text + _SEAM)


def _leaves_a_shell(meant: Rendered) -> bool:
    """Whether a heading, a list item, a link or the like would be left with no text."""
    filled = Counter(block.parent for block, text in meant if _is_body(block, text))
    for block, text in meant:
        if _GAP in text and _is_empty(text) and block.role not in ("cell", "comment"):
            is_last = block.parent and not filled[block.parent]
            if is_last or block.role != "paragraph":
                return True
        if _GAP in text and _EMPTIED.search(text):
            return True
    return False


def _is_body(block: Block, text: str) -> bool:
    return block.role not in ("marker", "term") and not _is_empty(text)


def _is_empty(text: str) -> bool:
    return "<img" not in text and not _unmarked(ANY_TAG.sub("", text)).strip()


def outline(blocks: Rendered) -> list[object]:
    """Each block with its words. A container is known by the order in which it first appears."""
    numbers: dict[Container, int] = {}
    found: list[object] = []
    for block, text in blocks:
        if _is_empty(text):
            found += map(_words, ANY_TAG.findall(text.replace("<br />", "")))
        else:
            place = [(c.role, numbers.setdefault(c, len(numbers))) for c in block.containers()]
            words = _words(_unmarked(text).rstrip().removesuffix("<br />"))
            found.append((block.role, block.level, _words(block.header), place, words))
    return found


def _words(text: str) -> list[str]:
    return _WORD.findall(_unmarked(text))


def _unmarked(text: str) -> str:
    """`translate` is many times slower on text that is not ASCII."""
    return text.replace(_GAP, " ").replace(_SEAM, "").replace("\u200b", "")


def _overlapping(final: list[Edit], plan: Edits) -> Edits:
    found = (
        final[index]
        for edit in plan
        for index in range(
            bisect_right(final, edit.start, key=lambda other: other.end),
            bisect_left(final, edit.end, key=lambda other: other.start),
        )
    )
    return tuple(dict.fromkeys(found))
