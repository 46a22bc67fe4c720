"""Context tests that tell an unfilled slot from brackets and sample values that are meant."""

import re
from functools import lru_cache

from llm_residue.match.hit import Hit
from llm_residue.read.document import Document

NEAR = 200  # characters each way in which a sentence can explain a match

_ACTION_BEFORE = re.compile(
    r"\b(?:click|press|tap|hit|choos|select|tick|toggl|go to|navigat|button|menu|shortcut"
    r"|cli(?:c|qu)|klick|puls|нажм|выбер)\w*(?:\W+(?:on|to|the|an?|sur|en|em|auf))*[\s:]*"
    r"(?:\[[^\[\]]*\][\s,+]*(?:(?:or|and|then)\s+)*)*\Z|(?:点击|单击|选择)\W*\Z",
    re.IGNORECASE,
)
_CONTROL_AFTER = re.compile(
    r"\s*(?:(?:button|key|menu|tab|field|column|box|dialog|option|command|icon|pane|panel|tag"
    r"|placeholder|variable|header)s?\b|按钮|ボタン|を(?:クリック|選択|押)|버튼)",
    re.IGNORECASE,
)
_ARROW = r"(?:[>→›»▸▶➔➜]|[-=]>)"
_MENU_PATH = re.compile(rf"\S[ \t]*{_ARROW}\s*\0|\0\s*{_ARROW}")
_JOKE = re.compile(r"\b(?:favou?rite|of (?:your )?choice|preferred|whatever)\b", re.IGNORECASE)
_ASIDE = re.compile(
    r"\b(?:jokes?|puns?|memes?|wink|laugh\w*|sigh|emoji|expletive|clich[eé]|witty|snarky|rant"
    r"|eye.?roll|drum.?roll|obligatory)\b",
    re.IGNORECASE,
)
_KEPT_OWNER_FIELDS = re.compile(
    r"\[(?:yyyy|year)\]\W*\[name\W+of\W+copyright\W+owner\]|portions\W+copyright\W+\[(?:yyyy|year)",
    re.IGNORECASE,
)
_EXPLAINED = re.compile(
    r"\b(?:replac(?:e[sd]?|ing)|substitut\w+|swap|fork(?:ed|ing)?|placeholders?|stands for"
    r"|looks? (?:something )?like|(?:the|this) (?:form|format|pattern)|usage:|syntax"
    r"|reemplaz\w+|substitu\w+|remplac\w+|ersetz\w+|замени\w*)(?!\w)|替换|置き換|\bwhere\b.*\bis your\b",
    re.IGNORECASE | re.DOTALL,
)
_TOLD_TO_ENTER = re.compile(
    r"\b(?:enter|type|set|change|fill in|(?:log|sign) ?in|run)\s[^.\n]*\Z|(?:\s--?[\w-]+\s|=\s?)\Z",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(r"(?<![a-z])(?:password|secret|token|key)(?![a-z])", re.IGNORECASE)
_LINKS = re.compile(r"!?\[[^\[\]]*\]|\w+://\S+")
_EXAMPLE = re.compile(
    r"(?:\b(?:e\.?g\b|ex[.:]|for (?:example|instance)|such as|(?:something|looks?) like"
    r"|examples?:|defaults?(?: to|:)|format)|例如|例[:：])[^\n]{0,40}\s*\Z",
    re.IGNORECASE,
)
_CONTACT = re.compile(
    r"contact|conta[ct]+o|kontakt|e-?mail|\bmail|correo|courriel|author|aut(?:o|eu)r|maintain"
    r"|support|reach|write to|in touch|question|report|inquir|enquir|feedback|your name"
    r"|почта|контакт|邮箱|联系|メール|連絡|이메일|문의|[📧✉📩📬📫]",
    re.IGNORECASE,
)
_DATE_LABEL = re.compile(
    r"(?:\b(?:updated?|created?|accessed|retrieved|modified|revised|reviewed|published|released"
    r"|generated|completed|implemented|date[ds]?|since|fecha|data|datum|stand|дата|mise à jour)\b"
    r"|actualiza|atualiza|обновл|更新|日期|时间|作成|日付|날짜|작성일|업데이트|수정일)[^.\n]{0,20}\Z",
    re.IGNORECASE,
)
_DATE_IS_OPEN = re.compile(
    r"unreleased|upcoming|planned|target|expected|\bdue\b|birth|mask|unknown|redact|\bmeans\b",
    re.IGNORECASE,
)
_RELEASE = re.compile(r"\d\.\d|\bv\d|unreleased", re.IGNORECASE)
_FIELD_LABEL = re.compile(r"(?:\A\W*|[:：]\W*|\s[-–—]\s+|@\w+\s+)\Z")


def ui_label(hit: Hit) -> bool:
    """The match names a key, a button or a step of a menu path."""
    before, after = hit.before[-NEAR:], hit.after[:NEAR]
    return bool(
        hit.block.kind == "control"
        or _ACTION_BEFORE.search(before)
        or _CONTROL_AFTER.match(after)
        or _MENU_PATH.search(f"{before[-8:]}\0{after[:8]}")
    )


def part_of_expression(hit: Hit) -> bool:
    """The brackets are glued into a subscript, a path or a pattern."""
    before, after = hit.raw_before[-2:], hit.raw_after[:2]
    return bool(re.search(r"[a-zA-Z0-9/\\=$]\Z|\w[._]\Z", before) or re.match(r"[/\\]\w", after))


def rhetorical(hit: Hit) -> bool:
    """The slot is a joke, or stands in a sentence for whichever option the reader likes."""
    if _ASIDE.search(hit.text):
        return True
    in_why_not = re.search(r"\bwhy (?:not|\w+n't)\b[^.?]*\Z", hit.before[-NEAR:], re.IGNORECASE)
    return bool(in_why_not or _JOKE.search(hit.text)) and not fills_field(hit)


def licence_boilerplate(hit: Hit) -> bool:
    """The match is an owner field that the Apache or CDDL text keeps on purpose."""
    return bool(_KEPT_OWNER_FIELDS.search(hit.raw_before[-30:] + hit.text + hit.raw_after[:40]))


def reader_variable(hit: Hit) -> bool:
    """The reader is to supply the value: it is a credential, or the text nearby says so."""
    nearby = [hit.before[-NEAR:], hit.after[:NEAR]]
    if hit.block.kind == "code":
        neighbours = (hit.document.before(hit.block), hit.document.after(hit.block))
        nearby = [hit.plain_text(block) for side in neighbours if (block := next(side, None))]
    elif _TOLD_TO_ENTER.search(nearby[0]):
        return True
    return bool(_CREDENTIAL.search(hit.text) or _EXPLAINED.search(_LINKS.sub("", " ".join(nearby))))


def example_value(hit: Hit) -> bool:
    """The match is given as an example, a default or a format."""
    return bool(
        _EXAMPLE.search(hit.before[-NEAR:])
        or re.search(r"example|default|format", hit.block.header, re.IGNORECASE)
    )


def fills_field(hit: Hit) -> bool:
    """The match is all of its line or cell, or all that follows a label."""
    return not re.search(r"[\w\[]", hit.after.partition("\n")[0]) and bool(
        _FIELD_LABEL.search(hit.before[-NEAR:].rpartition("\n")[2])
    )


def named_field(hit: Hit) -> bool:
    """The slot has a capital or fills a field, unlike an argument in a usage line."""
    return not hit.text.islower() or fills_field(hit)


def contact_line(hit: Hit) -> bool:
    """The address is offered as a way to reach someone, and is not half of a login."""
    if _CREDENTIAL.search(hit.after[:40]):
        return False
    lead_in = hit.before[-NEAR:]
    if not re.search(r"\w", lead_in) and (block := next(hit.document.before(hit.block), None)):
        lead_in += hit.plain_text(block)[-NEAR:]
    return hit.raw_before.endswith(("mailto:", "[")) or bool(_CONTACT.search(lead_in))


def dates_the_past(hit: Hit) -> bool:
    """The date follows a label such as "updated", or heads a release that is not the newest."""
    before = hit.before[-NEAR:].rpartition("\n")[2]
    if _DATE_IS_OPEN.search(before + hit.after[:NEAR].partition("\n")[0]):
        return False
    if hit.block.kind == "heading" and _RELEASE.search(before):
        return hit.block.start > _newest_release(hit.document)
    return bool(_DATE_LABEL.search(before))


@lru_cache(maxsize=1)
def _newest_release(document: Document) -> int:
    headings = (block for block in document.blocks() if block.kind == "heading")
    return next((block.start for block in headings if _RELEASE.search(document.text_of(block))), 0)
