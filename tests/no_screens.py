"""The engine with each of its shortcuts replaced by the slow, plain way."""

import re

from llm_residue.formats import markdown, math, rst, signs
from llm_residue.formats.fold import Folded
from llm_residue.formats.sentences import sentences, words
from llm_residue.formats.source import Source
from llm_residue.formats.table import MARKDOWN_FORMATS
from llm_residue.model.text import Lines
from llm_residue.rules import table
from llm_residue.rules.context import purpose, speech
from llm_residue.rules.forms.catalog import catalog
from llm_residue.rules.labels import marks
from llm_residue.rules.page import Page
from llm_residue.rules.rule import always
from llm_residue.rules.wording import rule as wording
from llm_residue.rules.wording import scorer
from llm_residue.rules.wording.features import read_sentence
from llm_residue.rules.wording.weights import screens
from llm_residue.run import check

_cue_offsets, _gate_words = scorer.cue_offsets, scorer.gate_words


def without_screens(patch):
    def yes(owner, *names):
        for name in names:
            patch.setattr(owner, name, lambda *_: True)

    patch.setattr(table, "_TABLE", [rule._replace(cue=always) for rule in table._TABLE])
    patch.setattr(Page, "screen", _every_form_on_every_text)
    patch.setattr(Source, "cued_texts", _every_text)
    patch.setattr(wording, "_embedded", lambda passage, is_cued: passage.embedded)
    patch.setattr(scorer, "cue_offsets", _cues_by_sentence)
    patch.setattr(scorer, "gate_words", _every_word)
    patch.setattr(signs, "of_broken_fence", signs.is_markdown)
    patch.setattr(signs, "of_loose_code", lambda passage: passage.format == "markdown")
    marked_up = (*MARKDOWN_FORMATS, "rst", "docstring")
    for sign in ("of_stray_math", "of_foreign_markup"):
        patch.setattr(signs, sign, lambda passage: passage.format in marked_up)
    yes(signs, "_may_embed_markup")
    patch.setattr(markdown, "has_unpaired_fence", _is_no_lazy_quote)
    yes(math, "has_lost_brackets")
    yes(marks, "has_label_cue")
    yes(check, "_may_have_directive")
    yes(Lines, "mentions")
    yes(purpose, "_speaks_of_templates", "_may_set_role")
    yes(speech, "_names_a_chat")
    patch.setattr(markdown, "markdown_restarts", lambda text, body: [0])
    patch.setattr(rst, "rst_restarts", lambda text: [0])


def _is_no_lazy_quote(text):
    """Fences that pair only across a quote's end are left alone: Python-Markdown renders them."""
    return not re.search(">.*(?:```|~~~)", text) or signs.has_unpaired_fence(text)


def _every_text(source, is_cued):
    for passage in source.passages:
        yield from [passage] * (not passage.only_embeds) + passage.embedded


def _every_form_on_every_text(page, forms=None):
    on = [form for form in forms or page.settings.forms + catalog().forms if page._is_on(form)]
    screened = (
        page._matched(text, Folded(text.text, is_program=text.is_program), on, None)
        for text in page.source.texts
    )
    return [found for found in screened if found.candidates]


def _cues_by_sentence(folded):
    """With those that the scorer itself reads in each sentence."""
    text, found = folded.text, list(_cue_offsets(folded))
    for paragraph in re.finditer(r".+(?:\n.+)*", text):
        for start, end in sentences(text, *paragraph.span()):
            is_found = any(start <= offset < end for offset in found)
            if not is_found and read_sentence(text, start, end).runs & set(screens().cues):
                found.append(folded.source_offset((start + end) // 2))
    return sorted(found)


def _every_word(paragraph):
    return _gate_words(paragraph) + [word.encode() for word in words(Folded(paragraph).text)]
