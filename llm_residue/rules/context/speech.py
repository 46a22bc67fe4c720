"""Context tests about who is speaking."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from llm_residue.formats import markup
from llm_residue.formats.document import Document
from llm_residue.model.block import Block
from llm_residue.rules.forms.match import Match

_LOOK_BACK = 25  # blocks; a longer turn is taken for the page's own text

_SPEAKERS = (
    r"assistant|(?:chat)?bot|agent|ai|llm|model|(?:chat)?gpt|claude|gemini|copilot|bard|llama"
    r"|user|human|customer|you|me|prompt|response|reply|completion|output|thought|thinking"
    r"|asistente|assistente|assistent|agente|usuario|usuário|utilisateur|nutzer|benutzer|ia|ki"
    r"|respuesta|resposta|réponse|antwort|ответ|бот|ассистент|пользователь|модель|ии"
)
_CJK_SPEAKERS = (
    r"助手|助理|用户|模型|机器人|客服|回答|回复|输出"
    r"|アシスタント|ユーザー|応答|出力|답변|응답|사용자|챗봇"
)
_SPEAKER = rf"(?:\b(?:{_SPEAKERS})\b|{_CJK_SPEAKERS})"
_NAME = rf"[^\w\n]*(?:[\w.-]+ ){{0,2}}{_SPEAKER}(?:[ -][\w.-]+){{0,2}}(?: ?\([^()\n]*\))?"
_TURN = rf"(?im)^(?:{_NAME}(?:, \w+)?[ \]]*[:：]|\W*\[{_SPEAKER}\]|[ \t]*[🤖👤🧑])"
_TURN += rf"|=== {_SPEAKER} ==="  # as loggers write it
_TITLE = (
    rf"(?i)\W*(?:(?:example|sample|expected|final|the) )?(?:{_SPEAKER}(?:'s)? ?){{1,2}}"
    r"(?:[\d\W]*|\(\d[^()]*\)\W*)"
    r"|.*\b(?:transcripts?|(?:example|sample) (?:\w+ )?(?:dialog|conversation|chat|session"
    r"|interaction|exchange|response|repl|output|answer)\w*"
    r"|(?:conversation|dialogue) examples?)\b.*"
)
# A verb of speech can stand anywhere in a lead-in. A noun must end it: `Model options:` is no turn.
_NAMES_REPLY = (
    r"(?is)(?:\b(?:respond(?:s|ed)?|repl(?:ies|ied)|answer(?:s|ed)|says?|said|wrote|writes|asks?"
    r"|(?:reply|answer|outputs?|returns|prints?) with|returned|produce[sd]|generates|refus(?:es|ed)"
    r"|something like|antwortete?|répond(?:it)?|respond(?:e|ió|eu)|отве(?:чает|тил\w?))"
    r"\b[^.!?]{0,80}"
    r"|\b(?:responses?|reply|answer|outputs?|returns|prints?|generated|refusal|completion|message"
    r"|example|antwort|réponse|respuesta|resposta|ответ|chatgpt|claude|gemini|assistant|model|bot"
    r"|agent)(?: (?:\d+|is|was|(?:from|of|by) [^.!?]+|\([^()]*\)))? ?"
    r"|(?:回答|回复|输出|応答|出力|답변|응답)[^.!?]{0,4})[:：]\Z"
)
# A sentence introduces a quotation. A label of a word or two only heads a note. With no colon, the
# sentence must be left open: notes often lack a full stop, but do not end on one of these.
_INTRODUCES = (
    r"(?is)：\Z|\S\s\S+\s.*(?:[:,—–]|\b(?:as|like|with|of|to|by|from|than|into|including|namely"
    r"|is|are|was|were|be|becomes?|reads?|says?|said|saying|(?:respond|answer|return|print)s"
    r"|replies|the following|for (?:example|instance)|e\.g\.|i\.e\.|wie|como|comme|например))\Z"
)
_LISTS_EXAMPLES = r"(?i)\b(?:examples?|responses|messages|outputs)\b[^.!?]{0,80}:\Z"
_NAMES_CHAT = r"(?i)\b(?:chat|conversation)[ _-](?:transcript|log)s?\b"
_HANDS_OVER = r"(?i)\b(?:here|below)(?:'s| is| are)\b|[:：]\s*\Z"
# Labels that a page gives to its own paragraphs.
_SIGNPOST = (
    r"(?i)\b(?:not[ea]s?|n\.b|p\.?s|tips?|hints?|next|steps?|optional|options?|important|warning"
    r"|caution|disclaimer|caveats?|summary|conclusions?|questions?|recommend\w+|suggest\w+|bonus"
    r"|status|results?|update|todo|action|decision|ready|help|line|extras?|follow|context|goal"
    r"|purpose|overview|description|issue|problem|solution|fix|cause|hinweis|remarque|dica"
    r"|совет|примечание)\b|注|提示|建议|下一步|참고"
)
_REPLY_COLUMN = (
    rf"(?i){_SPEAKER}|respons|repl[iy]|answer|example|phrase|pattern|message|utterance|says|avoid"
)
_BUBBLE = r"(?i)\b(?:bot|assistant|bubble|chat|msg|message|response)"
_PANEL = r"\s*[│┃║] [^├└]*\Z"  # the side of a box that a program drew round its output
_QUESTION = r"[?？][^\w{\[(]*(?:\{[^{}]*\}|\]\([^()]*\)|\[#?\]\([^()]*\))?\W*\Z"
_ASKS = r"\W*(?:(?:Q\d*|Question|问|質問)\s*[:：.]|(?:Can|Could|Do|Does|Is|Are|May) [^.!]*\Z)"
_ANSWER_LABEL = r"(?i)\A\W*(?:a\d*|ans|answer|r|答|回答|답)\s*[:：.)]\W*\Z"


def transcript(match: Match) -> bool:
    """The match is in a turn of a dialogue, or in a reply that the page shows as one."""
    if re.search(_TURN, match.before) or re.search(_REPLY_COLUMN, match.block.header):
        return True
    if re.match(_PANEL, match.line_before) or _follows_name(match) or _in_named_chat(match):
        return True
    section = next((block.end for block in _earlier(match) if block.role == "heading"), 0)
    above = match.passage.text[max(section, match.block.start - 200) : match.start]
    if re.search(_BUBBLE, markup.class_names(above)):
        return True
    return _in_earlier_turn(match)


def faq_answer(match: Match) -> bool:
    """A question or a quoted objection comes straight before the match."""
    if re.search(_ANSWER_LABEL, match.before.rpartition("\n")[2]):
        return True
    text = match.before
    if not re.search(r"\w|[?？]", text):
        text = next(filter(str.strip, map(match.plain_text, _earlier(match))), "")
    if re.search(r"(?i)(?:like|want) me to\b", text[-300:]):  # the offer that ended the last reply
        return False
    if re.fullmatch(r'["“].+["”]', text, re.DOTALL):  # an objection, in the reader's voice
        return not re.search(_HANDS_OVER, match.text + match.after)
    asked = re.match(_ASKS, text) and "\n" not in text.strip()
    return bool(asked or re.search(_QUESTION, text[-200:]))


def _follows_name(match: Match) -> bool:
    """An emphasised label names a speaker only where a neighbouring turn has one too."""
    names = markup.stressed_labels(match.raw_before)
    if not names or re.search(_SIGNPOST, names[-1][1]):
        return False
    if "\n" in match.raw_before[names[-1].end() :] and match.document.text.count(names[-1][0]) == 1:
        return False
    sides = (match.document.before(match.block), match.document.after(match.block))
    nearby = [match.block, *(block for side in sides for block in islice(side, 3))]
    return sum(len(markup.stressed_labels(match.document.text_of(b))) for b in nearby) > 1


def _in_named_chat(match: Match) -> bool:
    """The page's front matter, or the container that was opened last, calls it a chat's record."""
    if not _names_a_chat(match.document):
        return False
    first = [block for block in islice(match.document.blocks(), 1) if block.role == "metadata"]
    markers = (block for block in _earlier(match) if block.role == "marker")
    return any(
        re.search(_NAMES_CHAT, match.document.text_of(block))
        for block in (*first, *islice(markers, 1))
    )


@lru_cache(maxsize=1)
def _names_a_chat(document: Document) -> bool:
    return document.mentions("chat", "conversation") and bool(re.search(_NAMES_CHAT, document.text))


def _in_earlier_turn(match: Match) -> bool:
    """A turn runs from its label or lead-in to the next heading or thematic break."""
    leads_in = True
    for block in _earlier(match):
        text = match.plain_text(block)
        if re.fullmatch(_TITLE, text.partition("\n")[0]) and (
            block.role in ("heading", "term") or len(text) < 40
        ):
            return block.role != "cell"
        if block.role in ("heading", "rule"):
            return False
        if _is_turn(block, text):
            return True
        if leads_in and text and not (block.quoted and match.block.quoted):
            if match.block.quoted and re.search(_INTRODUCES, text[-200:]):
                return True
            if match.block.listed and re.search(_LISTS_EXAMPLES, text[-200:]):
                return True
            is_near = match.block.listed or match.block.quoted or len(text) < 40
            if is_near and re.search(_NAMES_REPLY, text[-200:]):
                return True
            leads_in = block.listed and match.block.listed
    return False


def _is_turn(block: Block, text: str) -> bool:
    """`Output:` and `Model:` label much else, so only these speakers' turns span blocks."""
    label = r"(?im)^\W*(?:assistant|(?:chat)?bot|agent|ai|chatgpt|claude|user|human|you)\s*[:：]"
    label += r"(?![ \t]*[\w@.-]*[a-z\d]$)"  # one bare word is a field's value
    return block.role == "paragraph" and bool(re.search(label, text))


def _earlier(match: Match) -> Iterator[Block]:
    blocks = islice(match.document.before(match.block), _LOOK_BACK)
    return (block for block in blocks if block.role not in ("hidden", "metadata", "target"))
