"""Context tests about what a file is for: templates, prompts and test data keep their slots."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from llm_residue.formats.document import Document
from llm_residue.formats.source import Passage
from llm_residue.model.block import Block
from llm_residue.model.paths import display_path, project_root
from llm_residue.rules.forms.match import Match

_OPENING = 8  # blocks in which a page says what it is
_LOOK_BACK = 40  # blocks

_TEMPLATE_PATH = (
    r"/(?:[._]*|issue_|pull_request_|discussion_)(?:template|scaffold|skeleton|boilerplate)s?/"
    r"|[-_]templates/|/archetypes/|\{\{.*\}\}|[/._-](?:template|tmpl|tpl)(?:[._-][^/]*)?\.\w+\Z"
)
# With an article, as in "Create a launch template", the page only speaks of one.
_TEMPLATE_TITLE = (
    r"(?i)\W*(?:(?!.*\s(?:an?|the|your)\s).*(?:\btemplate|\b(?:output|response|report) format"
    r"|模板|テンプレート|템플릿)\W*$|template(?::| for\b)|plantilla\b)"
)
_TEMPLATE_WORDS = ("template", "format", "skeleton", "plantilla", "模板", "テンプレート", "템플릿")
_OWN_TITLE = r"(?m)^(?:title|name) *[:=](.*)"
_GIVES_FORMAT = r"(?i)\b(?:format|template|skeleton)\b[^.!?]{0,40}:\Z"
_PROMPT_PATH = (
    r"/(?:prompts?|\.(?:claude|cursor|codex|gemini|agents|windsurf|clinerules)|\.github/agents)/"
    r"|(?:[/._-]prompt|\.agent|\.chatmode|(?:\.|/copilot-)instructions|/skill)\.md\Z"
)
# People are told that they are "the owner" or "a developer" too, but not that they are these.
_SETS_ROLE = (
    r"(?:You are (?:an?|the) (?:[\w-]+,? ){0,4}(?i:assistant|agent|ai|(?:chat)?bot|model|expert"
    r"|specialist|editor|translator|reviewer|analyst|tutor"
    r"|helpful|senior|experienced|skilled|professional)\b"
    r"|Act as an? |Your (?:task|role) is |你是一[个位名])"
)
_ROLE_OPENERS = (r"You(?:\W+are\W+(?:an?|the)\b|r\W+(?:task|role))", r"Act\W+as\b", "你是一")
_FIXTURE_PATH = (
    r"/_*(?:fixtures?|test[-_]?(?:data|files|cases)|snapshots)_*/|(?<!/docs)/_*tests?_*/.+/"
)
_DEMO_PATH = (
    r"/_*(?:tests?|examples?|demos?|samples?|stories|playground)_*/"
    r"|/(?:demo|showcase|kitchen[-_]?sink|style[-_]?guide|typography)(?:/|\.\w+\Z)"
)
_CHANGELOG_PATH = r"/(?:change(?:s|log)|history|news|release[-_]?notes)\.\w+\Z"


def meant_to_stay(match: Match) -> bool:
    """The match is in a template, a prompt or a test's data, whose slots nobody is to fill."""
    return in_fixture(match) or in_template(match) or in_prompt(match)


def in_template(match: Match) -> bool:
    """The file's path, its title, the match's heading or its lead-in names a template."""
    match = match.in_page
    path = _path_in_project(match.passage)
    # A web framework's templates are the pages that it publishes.
    if re.search(_TEMPLATE_PATH, path) and not path.endswith(".html"):
        return True
    if re.search(_CHANGELOG_PATH, path) and _awaits_next_release(match):
        return True
    if not _speaks_of_templates(match.document):
        return False
    opening = list(islice(match.document.blocks(), _OPENING))
    metadata = "".join(match.plain_text(block) for block in opening if block.role == "metadata")
    titles = re.findall(_OWN_TITLE, metadata)
    for blocks in (opening, _earlier(match)):
        titles += islice((match.plain_text(b) for b in blocks if b.role == "heading"), 1)
    if any(re.match(_TEMPLATE_TITLE, title) for title in titles):
        return True
    if not (match.block.listed or match.block.quoted):
        return False
    lead_in = next((block for block in _earlier(match) if not (block.listed or block.quoted)), None)
    return bool(lead_in and re.search(_GIVES_FORMAT, match.plain_text(lead_in)))


def _awaits_next_release(match: Match) -> bool:
    """Above its newest version, a changelog may keep a pattern for entries to come."""

    def has_version(blocks: Iterator[Block]) -> bool:
        headings = (block for block in blocks if block.role == "heading")
        return any(re.search(r"\d\.\d", match.plain_text(block)) for block in headings)

    above = chain([match.block], match.document.before(match.block))
    return not has_version(above) and has_version(match.document.after(match.block))


def in_prompt(match: Match) -> bool:
    """The page instructs a model: its path says so, it is part of a skill, or it sets a role."""
    match = match.in_page
    return match.block.role != "comment" and is_prompt(match.passage)


def is_prompt(passage: Passage) -> bool:
    if re.search(_PROMPT_PATH, _path_in_project(passage)):
        return True
    folders = islice(passage.path.parents, 3) if passage.path else ()
    if any(os.path.exists(os.path.join(folder, "SKILL.md")) for folder in folders):
        return True
    return _may_set_role(passage.document) and _sets_role(passage.document)


@lru_cache(maxsize=1)  # each match asks, and an opening paragraph can be most of the page
def _sets_role(document: Document) -> bool:
    opening = islice(document.blocks(), _OPENING)
    paragraphs = (b for b in opening if b.role == "paragraph" and not (b.listed or b.quoted))
    texts = (document.prose(block).text.strip() for block in paragraphs)
    return any(re.match(_SETS_ROLE, text) for text in texts)


def scripted(match: Match) -> bool:
    """The match is in the body of a prompt, which tells a model what to say."""
    # A reply's own opener and offer stand at the edges of the prompt that it wrote.
    sides = (match.document.before(match.block), match.document.after(match.block))
    return in_prompt(match) and all(
        any(block.role == "paragraph" and not block.listed for block in side) for side in sides
    )


def in_fixture(match: Match) -> bool:
    """The page is a test's input or expected output."""
    path = _path_in_project(match.passage)
    is_data = match.block.role != "comment" and "/readme." not in path
    return is_data and bool(re.search(_FIXTURE_PATH, path))


def fills_demo(match: Match) -> bool:
    """The filler is in an example's folder, in the page's code too, or in a box among samples."""
    sides = (match.document.before(match.block), match.document.after(match.block))
    is_boxed = any(block.role == "marker" for side in sides for block in islice(side, 1))
    if is_boxed and any(block.role == "code" for block in match.document.blocks()):
        return True
    first_words = " ".join(re.findall(r"\w+", match.text)[:2])
    return bool(re.search(_DEMO_PATH, _path_in_project(match.passage))) or _in_code(
        match.document, first_words
    )


@lru_cache(maxsize=4)
def _in_code(document: Document, words: str) -> bool:
    places = re.finditer(re.escape(words), document.text, re.IGNORECASE)
    return any(document.block_at(place.start()).role == "code" for place in places)


# These read the raw text, which spares most pages the parsing of their opening.


@lru_cache(maxsize=1)
def _speaks_of_templates(document: Document) -> bool:
    return document.mentions(*_TEMPLATE_WORDS)


@lru_cache(maxsize=1)
def _may_set_role(document: Document) -> bool:
    return any(re.search(opener, document.text) for opener in _ROLE_OPENERS)


def _earlier(match: Match) -> Iterator[Block]:
    return islice(match.document.before(match.block), _LOOK_BACK)


@lru_cache(maxsize=1)
def _path_in_project(passage: Passage) -> str:
    """In lower case, after a slash. The folders that a project is kept in say nothing about it."""
    if not passage.path:
        return ""
    return f"/{display_path(passage.path, project_root(passage.path)).lower()}"
