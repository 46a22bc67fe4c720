"""Find the comments of any language with Pygments, which is slow to import and to run."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Token
from pygments.util import ClassNotFound

from llm_residue.formats.long_lines import shortened
from llm_residue.formats.strides import Strides
from llm_residue.formats.table import SOURCE_FILES
from llm_residue.model.regex import regex
from llm_residue.model.text import Span

STRIDES_AFTER = 100_000  # characters in one language. For fewer, compiling strides does not pay

_lexed: Counter[str] = Counter()
_NOT_COMMENTS = (Token.Comment.Preproc, Token.Comment.PreprocFile, Token.Comment.Hashbang)
_APOSTROPHE = regex(r"'(?<=[a-zA-Z]')(?=(?:s|t|d|m|ll|re|ve)\b[^'])")


def lexed_comments(text: str, language: str) -> Iterator[Span]:
    """Each run of comment tokens, without the white space round it."""
    if language in ("jsx", "tsx", "javascript"):
        # Pygments would start a string at an apostrophe in an element's text, and lose comments.
        text = _APOSTROPHE.sub("_", text)
    if f"code:{language}" not in SOURCE_FILES.values():  # short cuts are tested for these only
        return _comments(text, _lexer(language))
    short = shortened(text, partial(_slash_opens, language))
    _lexed[language] += len(short.text)
    lexer = _striding_lexer(language) if _lexed[language] > STRIDES_AFTER else _lexer(language)
    return (short.source_span(*span) for span in _comments(short.text, lexer))


def _comments(text: str, lexer: Any) -> Iterator[Span]:
    # Lexers that delegate report wrong offsets, and many need a final line end.
    tokens = lexer.get_tokens_unprocessed(f"{text}\n")
    position = 0
    for kind, run in groupby(tokens, key=lambda token: _kind(token[1])):
        value = "".join(token[2] for token in run)
        # Pygments files both `///` comments and Python's docstrings under documentation.
        is_doc_comment = kind == "documentation" and value.lstrip().startswith("/")
        if (kind == "comment" or is_doc_comment) and value.strip():
            yield position + len(value) - len(value.lstrip()), position + len(value.rstrip())
        position += len(value)


@cache
def _slash_opens(language: str) -> bool:
    return any(token in Token.String for token, _ in _lexer(language).get_tokens("a = /b/;"))


@cache
def _kind(token: Any) -> str:
    if token in Token.Comment and token not in _NOT_COMMENTS:
        return "comment"
    return "documentation" if token in Token.String.Doc else "code"


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(language)
    except ClassNotFound:  # a kernel or fence language that Pygments lacks: nothing is a comment
        return get_lexer_by_name("text")


@cache
def _striding_lexer(language: str) -> Any:
    lexer: Any = get_lexer_by_name(language)
    # The table is private. A lexer without it, as that of makefiles, only takes no strides.
    if table := getattr(lexer, "_tokens", None):
        lexer._tokens = Strides(table, lambda token: _kind(token) == "code")
    return lexer
