"""Context tests that tell an unfilled slot from brackets and sample values that are meant."""

import re
from functools import lru_cache

from llm_residue.formats import markup
from llm_residue.formats.document import Document
from llm_residue.rules.forms.match import Match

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
_OWN_REPOSITORY = (
    r"(?i)(?<![a-z])fork|フォーク|포크|复刻|分叉|派生|форк|bifurca|use this template"
    r"|\b(?:creat\w+ (?:an?|your)|your (?:own|new\w*)) (?:\w+ ){0,2}repo"
)
_ANY_REPOSITORY = r"(?i)(?:your|my|example)[-_]|(?:your)?(?:repo(?:sitory)?|project)(?:\b|_?name)"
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


def ui_label(match: Match) -> bool:
    """The match names a key, a button or a step of a menu path."""
    if re.search(r"(?i)\bhere\b", match.text):
        return False
    before, after = match.before[-NEAR:], match.after[:NEAR]
    return bool(
        match.block.role == "control"
        or re.search(_ACTION_BEFORE, before)
        or re.search(_ACTION_BEFORE, markup.before_open_bold(match.raw_before)[-NEAR:])
        or re.match(_CONTROL_AFTER, after)
        or re.search(_MENU_PATH, f"{before[-8:]}\0{after[:8]}")
    )


def part_of_expression(match: Match) -> bool:
    """The brackets are glued into a subscript, a path or a pattern."""
    before, after = match.raw_before[-2:], match.raw_after[:2]
    return bool(re.search(r"[a-zA-Z0-9/\\=]\Z|\w[._]\Z", before) or re.match(r"[/\\]\w", after))


def stressed_clause(match: Match) -> bool:
    """The brackets hold emphasised words whose verb is the sentence's own."""
    is_stressed = re.fullmatch(r"\[[*_]+[a-z].*[*_]\]", match.text, re.DOTALL)
    return bool(is_stressed and re.search(_AWAITS_VERB, match.before[-NEAR:]))


def rhetorical(match: Match) -> bool:
    """The slot is a joke, or stands in a sentence for whichever option the reader likes."""
    if re.search(_ASIDE, match.text):
        return True
    in_why_not = re.search(r"\bwhy (?:not|\w+n't)\b[^.?]*\Z", match.before[-NEAR:], re.IGNORECASE)
    return bool(in_why_not or re.search(_JOKE, match.text)) and not fills_field(match)


def licence_boilerplate(match: Match) -> bool:
    """The match is an owner field that the Apache or CDDL text keeps on purpose."""
    return bool(
        re.search(_KEPT_OWNER_FIELDS, match.raw_before[-30:] + match.text + match.raw_after[:40])
    )


def reader_variable(match: Match) -> bool:
    """The reader is to supply the value: it is a credential, or the text nearby says so."""
    nearby = [match.before[-NEAR:], match.after[:NEAR]]
    if match.block.role == "code":
        neighbours = (match.document.before(match.block), match.document.after(match.block))
        nearby = [match.plain_text(block) for side in neighbours if (block := next(side, None))]
    elif re.search(_TOLD_TO_ENTER, nearby[0]):
        return True
    return bool(
        re.search(_CREDENTIAL, match.text)
        or re.search(_EXPLAINED, re.sub(_LINKS, "", " ".join(nearby)))
    )


def readers_repository(match: Match) -> bool:
    """The page speaks of a fork or a new repository, or teaches git with a made-up one."""
    name = match.passage.path.name.lower() if match.passage.path else ""
    is_lesson = re.match(_ANY_REPOSITORY, match.group("repository")) and "readme" not in name
    passages = match.page.source.passages
    return bool(is_lesson) or any(re.search(_OWN_REPOSITORY, one.text) for one in passages)


def example_value(match: Match) -> bool:
    """The match is given as an example, a default or a format."""
    return bool(
        re.search(_EXAMPLE, match.before[-NEAR:])
        or re.search(r"example|default|format", match.block.header, re.IGNORECASE)
    )


def fills_field(match: Match) -> bool:
    """The match is all of its line or cell, or all that follows a label."""
    return not re.search(r"[\w\[]", match.after.partition("\n")[0]) and bool(
        re.search(_FIELD_LABEL, match.before[-NEAR:].rpartition("\n")[2])
    )


def labelled_or_title(match: Match) -> bool:
    """The match is all that follows a label and its colon, or all of the page's title."""
    is_title = match.block.role == "heading" and (
        match.block.is_title or not next(match.document.before(match.block), None)
    )
    return fills_field(match) and (is_title or bool(re.search(r"[:：][ \t]*\Z", match.before[-8:])))


def named_field(match: Match) -> bool:
    """The slot has a capital or fills a field, unlike an argument in a usage line."""
    return not match.text.islower() or fills_field(match)


def contact_line(match: Match) -> bool:
    """The address is offered as a way to reach someone, and is not half of a login."""
    if re.search(_CREDENTIAL, match.after[:40]):
        return False
    lead_in = match.before[-NEAR:]
    if not re.search(r"\w", lead_in) and (block := next(match.document.before(match.block), None)):
        lead_in += match.plain_text(block)[-NEAR:]
    return match.raw_before.endswith(("mailto:", "[")) or bool(re.search(_CONTACT, lead_in))


def dates_the_past(match: Match) -> bool:
    """The date follows a label such as "updated", or heads a release that is not the newest."""
    before = match.before[-NEAR:].rpartition("\n")[2]
    if re.search(_DATE_IS_OPEN, before + match.after[:NEAR].partition("\n")[0]):
        return False
    if match.block.role == "heading" and re.search(_RELEASE, before):
        return match.block.start > _newest_release(match.document)
    return bool(re.search(_DATE_LABEL, before))


@lru_cache(maxsize=1)
def _newest_release(document: Document) -> int:
    headings = (block for block in document.blocks() if block.role == "heading")
    return next(
        (block.start for block in headings if re.search(_RELEASE, document.text_of(block))), 0
    )
