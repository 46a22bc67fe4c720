"""Context tests that tell an unfilled slot from brackets and sample values that are meant."""

import re
from functools import lru_cache

from llm_residue.match.hit import Hit
from llm_residue.read.document import Document

NEAR = 200  # characters each way in which a sentence can explain a match

_ACTION_BEFORE = (
    r"(?i)\b(?:click|press|tap|hit|choos|select|tick|toggl|(?-i:Go) to|navigat|button|menu|shortcut"
    r"|cli(?:c|qu)|klick|puls|нажм|выбер)\w*(?:\W+(?:on|to|the|an?|sur|en|em|auf))*[\s:]*"
    r"(?:\[[^\[\]]*\][\s,+]*(?:(?:or|and|then)\s+)*)*\Z|(?:点击|单击|选择)\W*\Z"
)
_CONTROL_AFTER = (
    r"(?i)[ \t]*(?:\n[ \t]*(?=(?-i:[a-z])))?"
    r"(?:(?:button|key|menu|tab|field|column|box|dialog|option|command|icon|pane|panel|tag"
    r"|placeholder|variable|header)s?\b|按钮|ボタン|を(?:クリック|選択|押)|버튼)"
)
_ARROW = r"(?:[>→›»▸▶➔➜]|[-=]>)"
_MENU_PATH = rf"\S[ \t]*{_ARROW}\s*\0|\0\s*{_ARROW}"
_AWAITS_VERB = (
    r"(?i)\b(?:we|you|can|could|may|might|must|should|will|let's|let us|(?:need|want|have|how) to)"
    r"(?:\s+(?:also|then|now|first|just|\w+ly))?\s+\Z"
)
_JOKE = r"(?i)\b(?:favou?rite|of (?:your )?choice|whatever)\b"
_ASIDE = (
    r"(?i)\b(?:jokes?|puns?|memes?|wink|laugh\w*|sigh|emoji|expletive|clich[eé]|witty|snarky|rant"
    r"|eye.?roll|drum.?roll|obligatory)\b"
)
_KEPT_OWNER_FIELDS = (
    r"(?i)\[(?:yyyy|year)\]\W*\[name\W+of\W+copyright\W+owner\]"
    r"|portions\W+copyright\W+\[(?:yyyy|year)"
)
_EXPLAINED = (
    r"(?is)\b(?:replac(?:e[sd]?|ing)|substitu\w+|swap|fork(?:ed|ing)?|placeholders?|stands for"
    r"|looks? (?:something )?like|(?:the|this) (?:format|pattern)|usage:|syntax"
    r"|(?:in|of|has|have|takes?|with|uses?|follows?) (?:the|this) form"
    r"|reemplaz\w+|remplac\w+|ersetz\w+|замени\w*)(?!\w)|替换|置き換"
    r"|\bwhere\b.*\bis your\b"
)
_TOLD_TO_ENTER = (
    r"(?i)(?:\A|[.,:\n]|\bthen|\band)\s*(?:enter|type|set|change|fill in|run)\s[^.\n]*\Z"
    r"|(?:\s--?[\w-]+\s|=\s?)\Z"
)
_CREDENTIAL = r"(?i)(?<![a-z])(?:password|secret|token|(?:api|access|private|ssh).?key)(?![a-z])"
_LINKS = r"!?\[[^\[\]]*\]|\w+://\S+"
_EXAMPLE = (
    r"(?i)(?:\b(?:e\.?g\b|ex[.:]|for (?:example|instance)|such as|(?:something|looks?) like"
    r"|examples?:|defaults?(?: to|:)|format|(?:in|of) the form)|例如|例[:：])"
    r"[^\n]{0,40}\s*\Z"
)
_CONTACT = (
    r"(?i)contact|conta[ct]+o|kontakt|e-?mail|\bmail|correo|courriel|author|aut(?:o|eu)r|maintain"
    r"|support|reach|write to|in touch|question|report|inquir|enquir|feedback|your name"
    r"|почта|контакт|邮箱|联系|メール|連絡|이메일|문의|[📧✉📩📬📫]"
)
_DATE_LABEL = (
    r"(?i)(?:\b(?:updated?|created?|accessed|retrieved|modified|revised|reviewed|published|released"
    r"|generated|completed|implemented|date[ds]?|since|fecha|data|datum|stand|дата|mise à jour)\b"
    r"|actualiza|atualiza|обновл|更新|日期|时间|作成|日付|날짜|작성일|업데이트|수정일)[^.\n]{0,20}\Z"
)
_DATE_IS_OPEN = (
    r"(?i)unreleased|upcoming|planned|target|expected|\bdue\b|birth|mask|unknown|redact|\bmeans\b"
)
_RELEASE = r"(?i)\d\.\d|\bv\d|unreleased"
_FIELD_LABEL = r"(?:\A\W*|[:：]\W*|\s[-–—]\s+|@\w+\s+)\Z"


def ui_label(hit: Hit) -> bool:
    """The match names a key, a button or a step of a menu path."""
    if re.search(r"(?i)\bhere\b", hit.text):
        return False
    before, after = hit.before[-NEAR:], hit.after[:NEAR]
    return bool(
        hit.block.kind == "control"
        or re.search(_ACTION_BEFORE, before)
        or re.match(_CONTROL_AFTER, after)
        or re.search(_MENU_PATH, f"{before[-8:]}\0{after[:8]}")
    )


def part_of_expression(hit: Hit) -> bool:
    """The brackets are glued into a subscript, a path or a pattern."""
    before, after = hit.raw_before[-2:], hit.raw_after[:2]
    return bool(re.search(r"[a-zA-Z0-9/\\=]\Z|\w[._]\Z", before) or re.match(r"[/\\]\w", after))


def stressed_clause(hit: Hit) -> bool:
    """The brackets hold emphasised words whose verb is the sentence's own."""
    is_stressed = re.fullmatch(r"\[[*_]+[a-z].*[*_]\]", hit.text, re.DOTALL)
    return bool(is_stressed and re.search(_AWAITS_VERB, hit.before[-NEAR:]))


def rhetorical(hit: Hit) -> bool:
    """The slot is a joke, or stands in a sentence for whichever option the reader likes."""
    if re.search(_ASIDE, hit.text):
        return True
    in_why_not = re.search(r"\bwhy (?:not|\w+n't)\b[^.?]*\Z", hit.before[-NEAR:], re.IGNORECASE)
    return bool(in_why_not or re.search(_JOKE, hit.text)) and not fills_field(hit)


def licence_boilerplate(hit: Hit) -> bool:
    """The match is an owner field that the Apache or CDDL text keeps on purpose."""
    return bool(re.search(_KEPT_OWNER_FIELDS, hit.raw_before[-30:] + hit.text + hit.raw_after[:40]))


def reader_variable(hit: Hit) -> bool:
    """The reader is to supply the value: it is a credential, or the text nearby says so."""
    nearby = [hit.before[-NEAR:], hit.after[:NEAR]]
    if hit.block.kind == "code":
        neighbours = (hit.document.before(hit.block), hit.document.after(hit.block))
        nearby = [hit.plain_text(block) for side in neighbours if (block := next(side, None))]
    elif re.search(_TOLD_TO_ENTER, nearby[0]):
        return True
    return bool(
        re.search(_CREDENTIAL, hit.text)
        or re.search(_EXPLAINED, re.sub(_LINKS, "", " ".join(nearby)))
    )


def example_value(hit: Hit) -> bool:
    """The match is given as an example, a default or a format."""
    return bool(
        re.search(_EXAMPLE, hit.before[-NEAR:])
        or re.search(r"example|default|format", hit.block.header, re.IGNORECASE)
    )


def fills_field(hit: Hit) -> bool:
    """The match is all of its line or cell, or all that follows a label."""
    return not re.search(r"[\w\[]", hit.after.partition("\n")[0]) and bool(
        re.search(_FIELD_LABEL, hit.before[-NEAR:].rpartition("\n")[2])
    )


def labelled_or_title(hit: Hit) -> bool:
    """The match is all that follows a label and its colon, or all of the page's title."""
    is_title = hit.block.kind == "heading" and (
        hit.line_before.startswith("# ") or not next(hit.document.before(hit.block), None)
    )
    return fills_field(hit) and (is_title or bool(re.search(r"[:：][ \t]*\Z", hit.before[-8:])))


def named_field(hit: Hit) -> bool:
    """The slot has a capital or fills a field, unlike an argument in a usage line."""
    return not hit.text.islower() or fills_field(hit)


def contact_line(hit: Hit) -> bool:
    """The address is offered as a way to reach someone, and is not half of a login."""
    if re.search(_CREDENTIAL, hit.after[:40]):
        return False
    lead_in = hit.before[-NEAR:]
    if not re.search(r"\w", lead_in) and (block := next(hit.document.before(hit.block), None)):
        lead_in += hit.plain_text(block)[-NEAR:]
    return hit.raw_before.endswith(("mailto:", "[")) or bool(re.search(_CONTACT, lead_in))


def dates_the_past(hit: Hit) -> bool:
    """The date follows a label such as "updated", or heads a release that is not the newest."""
    before = hit.before[-NEAR:].rpartition("\n")[2]
    if re.search(_DATE_IS_OPEN, before + hit.after[:NEAR].partition("\n")[0]):
        return False
    if hit.block.kind == "heading" and re.search(_RELEASE, before):
        return hit.block.start > _newest_release(hit.document)
    return bool(re.search(_DATE_LABEL, before))


@lru_cache(maxsize=1)
def _newest_release(document: Document) -> int:
    headings = (block for block in document.blocks() if block.kind == "heading")
    return next(
        (block.start for block in headings if re.search(_RELEASE, document.text_of(block))), 0
    )
