"""The names that a draft's own code defines, in the common languages."""

import re
from collections.abc import Iterator

from llm_residue.formats.comments import HASH_OR_SLASH_COMMENT
from llm_residue.formats.samples import Code
from llm_residue.model.regex import regex
from llm_residue.rules.names.imports import LINE_START

_PATTERN = r"(?:\w++|[\[{][^\[\]{}=]{0,300}+[\]}](?!\s*=\s*require\())"
_DECLARED = regex(
    r"\b(?:def|class|function\*?|fn|func|interface|type|struct|enum|trait|as)[ \t]+(\w+)"
    rf"|\b(?:const|let(?: mut)?|var|val)[ \t]+({_PATTERN})"
    r"|\bfor[ \t]+([\w \t,()]{1,80}?)[ \t](?:in|:=)[ \t]"
    r"|\blambda ([\w \t,*]{1,80}):"
    r"|\b(\w++)[ \t]*(?:=>|:=)"
)
_PARAMETERS = regex(
    r"\b(?:def|function\*?|fn|func|catch)\b[ \t]*+\w*+\s*+\(((?>[^()]|\([^()]*+\)){0,2000}+)\)"
    r"|\(([^()]*+)\)\s*=>"
)
_PARAMETER = regex(r"(?:^|[,{])[\s*.]*+(\w+)")
_TYPE_ARGUMENTS = regex(r"\[[^\[\]]*\]|<[^<>]*>")
_CALL_ARGUMENTS = regex(r"\((?>[^()]|\([^()]*+\)){0,2000}+\)")
_ASSIGNED = regex(
    rf"{LINE_START}(?:export )?((?:(?:self|this)\.)?\w++(?>, *\w++)*+)"
    rf"(?::[^=\n]{{1,80}})? *=(?![=>])",
    re.MULTILINE,
)
_COMMENT = regex(rf"(?:^|\s){HASH_OR_SLASH_COMMENT}")
# An assignment here sets somebody else's key, which may well be invented.
_DATA_LANGUAGES = {"toml", "ini", "cfg", "conf", "env", "dotenv", "properties", "yaml", "yml"}


def defined_in_block(code: Code) -> Iterator[str]:
    if code.language in _DATA_LANGUAGES:
        return
    text = _COMMENT.sub("", code.text)
    yield from _declared(text)
    for targets in _ASSIGNED.findall(_CALL_ARGUMENTS.sub("", text)):
        yield from re.findall(r"\w+", targets)


def defined_in_span(code: Code) -> Iterator[str]:
    """`client = connect()` defines a name, whereas `retries = 3` shows a setting."""
    yield from _declared(code.text)
    yield from re.findall(r"\A\s*(\w+) = (?:await |new )?[\w.]+\(", code.text)


def _declared(text: str) -> Iterator[str]:
    for groups in _DECLARED.findall(text):
        yield from re.findall(r"\w+", " ".join(groups))
    for groups in _PARAMETERS.findall(text):
        yield from _PARAMETER.findall(_TYPE_ARGUMENTS.sub("", "".join(groups)))
