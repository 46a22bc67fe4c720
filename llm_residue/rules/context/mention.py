"""Context tests that tell a phrase which is talked about from one which is said."""

import re
from itertools import islice

from llm_residue.formats import markup
from llm_residue.formats.fold import Folded
from llm_residue.model.regex import regex
from llm_residue.rules.context.purpose import in_fixture, scripted
from llm_residue.rules.context.speech import transcript
from llm_residue.rules.forms.candidates import matches
from llm_residue.rules.forms.match import REACH, Match
from llm_residue.rules.forms.screen import screen_for

_PAIRS = ("“”", "„“", "«»", "»«", "「」", "『』")
_INCHES = regex(r'(?<=\s\d)"|(?<=\s\d\d)"')
# An apostrophe stands inside a word, or after one.
_SINGLE_OPEN = regex(r"(?:‘|(?<![\w'`)\]])'(?![\s']|\d0s|s\b))(?:[^'‘]|(?<=\w)'(?=\w))*\Z")
_SINGLE_CLOSE = regex(r"(?<!\s)'(?!\w)")
_OPENING_MARK = regex(r"""(?:(?:\A|[\s(\[>=—])[*_]*["']|[“‘„«「『])([^"'“‘„«「『\n]{0,60})\Z""")
_CLOSING_MARK = regex(r"""([^"'”“»」』\n]{0,60})(?:["'“](?!\w)|[”»」』])""")
_INTRODUCED = (
    r"(?i)(?:\b(?:(?:phrases?|openers?|words|things|lines?|text|fillers?|sign-?offs?) like"
    r"|such as|e\.g\.|(?:start|begin|open|end|clos|repl|respond|answer)\w* with"
    r"|says?|saying|(?:the|a) (?:phrase|words|string))[\s:,]*|[❌✗✘🚫⛔][^\n]*)\Z"
)
_NAMES_PHRASES = (
    r"(?i)\b(?:phrases|phrasings?|openers|closers|sign-?offs|fillers?|preambles?|pleasantries"
    r"|clich[eé]s|sycophan\w+|chatbot \w+|banned|forbidden|anti-?patterns?|(?:to|words to) watch"
    r"|(?:never|don't|do not|not to) (?:say|write|start|begin|open|end)"
    r"|ai[ -](?:tells|isms|slop))\b"
    r"|\A\W*(?:avoid|bad|before|wrong|don't|instead of)\W*\Z|\A\W*[❌🚫]"
)


def quoted(match: Match) -> bool:
    """The match stands between quotation marks in its paragraph, so it is a mention."""
    if markup.ends_in_attribute(match.before):
        return False
    before, after = (
        _INCHES.sub("x", markup.without_code_spans(text)) for text in (match.before, match.after)
    )
    if _SINGLE_OPEN.search(before) and _SINGLE_CLOSE.search(after):
        return True
    if markup.ends_in_quotation(match.raw_before):
        return True
    if any(_between(before, after, *pair) for pair in _PAIRS):
        return True
    before, after = (re.sub("[“”„]", '"', text) for text in (before, after))
    # A quotation of several paragraphs opens at the start of one and closes at the end of another.
    if before.count('"') % 2:
        return '"' in after or before.lstrip().startswith('"') or before.endswith('"')
    return after.count('"') == 1 and after.rstrip().endswith('"')


def fills_quotes(match: Match) -> bool:
    """Quotation marks hold nothing but the token, and are no attribute's or link title's."""
    if re.search("[\ue200-\ue3ff]", match.text):  # nobody quotes invisible markers on purpose
        return False
    before = Folded(match.passage.text[max(0, match.start - REACH) : match.start]).text
    opening = _OPENING_MARK.search(before[-64:])
    closing = opening and _CLOSING_MARK.match(Folded(match.line_after[:100]).text)
    if not opening or not closing or markup.ends_in_attribute(before):
        return False
    if not opening[1] and not closing[1].strip(" ,."):
        return True
    # The match can be one piece of a longer token, or one token of a run.
    inside = Folded(opening[1] + match.text + closing[1])
    rest = list(inside.text)
    for form in screen_for(()).cued_forms(inside):
        for token in matches(form, inside) if form.rule == match.form.rule else ():
            rest[token.start : token.end] = " " * (token.end - token.start)
    return not "".join(rest).strip(" ,.")


def specimen(match: Match) -> bool:
    """The words before the match, or those that lead into its list, present it as an example."""
    if re.search(_INTRODUCED, match.before[-80:]) or markup.ends_struck_out(match.raw_before):
        return True
    label, colon, _ = match.before.rpartition(":")
    if colon and re.search(_NAMES_PHRASES, label.rpartition("\n")[2][-60:]):
        return True
    if not (match.block.listed or match.block.quoted or match.block.role == "cell"):
        return False
    for block in islice(match.document.before(match.block), 40):
        if not (block.listed or block.quoted or block.role in ("cell", "marker")):
            return bool(re.search(_NAMES_PHRASES, match.plain_text(block)[-160:]))
    return False


def shown(match: Match) -> bool:
    """The page shows the phrase and does not say it: as a quote, specimen, turn or script."""
    return any(test(match) for test in (in_fixture, quoted, specimen, transcript, scripted))


def _between(before: str, after: str, opening: str, closing: str) -> bool:
    head, opened, inside = before.rpartition(opening)
    if not opened or closing in inside or closing not in after:
        return False
    # French closes with the mark that German opens with, so it must not be closing here.
    return head.count(closing) <= head.count(opening)
