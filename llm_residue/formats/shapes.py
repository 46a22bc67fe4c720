"""The shapes of the code, tables and marks that a paste left among a page's paragraphs.

The sign and the rule seek the same shape, so neither can miss what the other finds. RE2 reads
them: it skips from line to line, and never backtracks.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import re2

from llm_residue.model.regex import regex
from llm_residue.model.text import Span

_NAME = r"[A-Za-z_$][\w$.]*"
_TYPES = rf"(?:{_NAME}(?:<[\w<>, ?]*>|\[\])? \*?){{0,4}}"
_REST = r"(?:.*[^ \n])?"  # of a line, without the spaces at its end
_CALL = r"(?:print|\w+\.[\w.]+|[a-z]+_\w+)\(.*\)"
_OPENS_BRACKET = (
    rf"(?:{_NAME} ?\(.*|{_NAME} = .*|[.#]?[A-Za-z_][\w.<>-]* )\{{|{_NAME} = [\w.]*[(\[]+"
)
_DEFINES = r"(?:async )?def \w+\(.*\)(?: -> .+)?:|class \w+(?:\(.*\))?:"
_OPENS_BLOCK = rf"{_TYPES}(?:{_OPENS_BRACKET})|{_DEFINES}"
_COMMAND = (
    r"sudo [-a-z]+|(?:pip3?|npm|yarn|conda|apt|apt-get|brew|yum|dnf) (?:install|run|update|add)"
    r"|git (?:clone|add|commit|push|pull|checkout|fetch|merge|remote|config|branch|reset|log)"
    r"|(?:docker|kubectl|systemctl|helm|terraform) [a-z-]+"
    r"|(?:mkdir|chmod|curl|wget|python3?|rm|ls) [-+.\d/h]\S*"
)
_STATEMENT = "|".join(
    (
        _DEFINES,
        rf"{_TYPES}(?:{_OPENS_BRACKET}|{_NAME}(?:\(.*\)| [-+]?= \S.*);(?: *//{_REST})?)",
        rf"(?:[\w.]+(?:, \w+)* = )?{_CALL}(?: +#{_REST})?",
        rf"(?:const|let|var) {_NAME} = {_REST}|[a-z_]\w* = [A-Z][a-z]\w+\(.*\)",
        r"import [a-z][\w.]*(?: as \w+|;)?|from [\w.]+ import [\w, ]*[\w*]",
        rf"(?:#include ?[<\"]|#!/){_REST}",
        r"(?:SELECT|CREATE TABLE|INSERT INTO|FROM|WHERE|RUN|WORKDIR|COPY) .*[a-z*](?:.*[^.:\s])?",
        rf"(?:{_COMMAND})(?: .*[^.:?\s]| \.)?|(?:cd|mkdir) [\w/~.-]*[\w/]|git (?:init|status)",
        r"apiVersion: [\w./]+|kind: [A-Z]\w+",
        r"(?:[a-z]+\.[\w.-]+|(?:export )?[A-Z]+_[A-Z_\d]+)=\S+",
    )
)
# These are code only beside a statement.
_PARTNER = (
    rf"[a-z_][\w.\[\]'\"]* [-+]?= \S{_REST}|// {_REST}|@[A-Z]\w+(?:\(.*\))?"
    rf"|(?:[A-Z]+ JOIN|JOIN|GROUP BY|ORDER BY|SET|VALUES) {_REST}"
    rf"|[a-z][\w-]+ (?:\S+ )*--?[a-z]{_REST}"
)
_GOES_ON = r"[ \t]*[})\]]+[;,]? *$|(?:  |\t)[ \t]*[^\s*+-]"
_LANGUAGE = "bash|sh|python|java|javascript|typescript|json|yaml|sql|cpp|csharp|go|rust|php|css"
_NEXT_LINE = r" *\n(?: *\n)?"  # a copy from an editor may have a blank line after each
ITEM_ABOVE = r"\d+\. .*\n\t+"  # a tab makes no code block straight below an item's text
UNFENCED_CODE = "|".join(
    (
        # Two spaces at the end of a line keep it apart from the next, but bring no indent back.
        rf"(?:{ITEM_ABOVE})?(?:{_STATEMENT}) ?\n(?:(?:{_STATEMENT}|{_PARTNER}) *$|{_GOES_ON})",
        rf"(?:{_OPENS_BLOCK}){_NEXT_LINE}(?:(?:  |\t)[ \t]*[^\s*+-]|.*[;,{{] *$|return )",
        rf' ? ?(?:\[{_NEXT_LINE}\s*)?\{{{_NEXT_LINE}[ \t]*(?:"[^"\n]+": |.*; *$)',
        r"[a-z][\w-]*: *\n  +(?:- )?[a-z][\w-]*:(?: \S+)? *\n  +(?:- |[a-z][\w-]*:)",
        r"(?:for [\w, ]+ in \S+|with \S+\(.*|try): *\n(?:    |\t)\w",
        rf"(?:(?:{_LANGUAGE}){_NEXT_LINE}|(?:{_PARTNER}) ?\n)(?:{_STATEMENT}) *$",
        r"[a-z][\w-]+ .* \\\n[ \t]+--?[a-zA-Z]",
        r"(?:(?:graph|flowchart) (?:T[DB]|LR);?|sequenceDiagram) *\n +\w",
    )
)

_IN_SPAN = r"[^`\n]*"
_LOST_BREAK = "|".join(
    (
        # An indent after the end of a line. People align comments, arrows and labels so.
        rf"(?:{_IN_SPAN}[{{(\[,;>)]|[^A-Z`\n]{_IN_SPAN}:)   +[\w\"'.@${{}}]",
        rf"{_IN_SPAN}[{{:;] \t+\w",
        # Statements with nothing between them, as no language writes them on one line.
        rf"[\w.]+(?:\(| = ){_IN_SPAN}[)\]] [a-z_]\w*(?:\.[\w.]+\(| = )",
        rf"(?:import|from) [\w.]+ (?:{_IN_SPAN}\w +)?import {_IN_SPAN}\w +(?:from|import) \w+ ",
        r"import [\w.]+(?: as \w+)? +(?:import|from [\w.]+ import) ",
        rf"#(?:include|define) {_IN_SPAN} #(?:include|define) ",
        rf"(?:{_COMMAND}) [^`\n#]*[\w/.\"] +(?:sudo [a-z]+ |git (?:commit|push|checkout)\b)",
        r"[a-z][^`\n]* \\ +--?[a-zA-Z]",
        # A comment that has taken in the statements after it.
        rf"(?:{_IN_SPAN}; +)?// {_IN_SPAN}\w\({_IN_SPAN}\); +\w",
        rf"# [A-Z?]{_IN_SPAN} (?:[a-z_]\w* = [\w.]+\(|import \w+ |def \w+\(|{_COMMAND})",
    )
)
FLATTENED_CODE = rf"[ \t]*`(?:{_LOST_BREAK}){_IN_SPAN}` *$"
# People write two short statements on one line, and seldom three that declare or call.
_ENDED = r"[\w.<>\[\] ]+(?: = |\()[^`;\n]+; +"
FLATTENED_CODE += rf"|[ \t]*`(?:{_ENDED}){{2,}}[^`\n]*[;}}]` *$"
# Single backticks round three lines or more.
FLATTENED_CODE += r"|`[^`\n]*[;{)] *\n[^`\n]+\n[^`]*` *$"

_CELL = r"[^\s|>*+-][^\t\n]*"
_TAB_ROW = rf"{_CELL}(?:\t{_CELL})+\n"
TAB_TABLE = _TAB_ROW * 2 + rf"{_CELL}\t{_CELL}"
PARTED_TABLE = r"\|.*\| *\n(?: *\n)+\| ?:?--[-|: ]*$"
PARTED_LINK = r" *\n\]\(https?://[^\s)]+\)"
DOUBLED_HEADING = r"#{1,6} ##+ [^\s#a-z]"
# After a heading of one word, the two may call a footnote.
STRAY_ASTERISKS = (
    r"(?:#{1,6} +[^\s*]+ [^*\n]*[^\s*\\/`])?\*\* *$|#{1,6} +\*\*[A-Z\d][^\s*]* [^*\n]+$"
)
# People put a dash after a label too, so only the items that follow show it to be a list's.
_LABEL = r"[ \t]*(?:[-*] +|\d+\. +)?\*\*[^*\n]+"
RUN_IN_LIST = (
    rf"{_LABEL}[:?]\*\* \* \S.*\n(?: *\n)?[ \t]*[-*] "
    rf"|{_LABEL}:\*\* (?:- \S.*\n(?: *\n)?    - |1\. \S.*\n(?: *\n)? +2\. )"
    r"|(?:\*\*)?[\w ]+:(?:\*\*)? [-*] [A-Z*][^\n$]+\. [-*] [A-Z*][^\n$]+\. [-*] [A-Z*]"
)
SPACED_BOLD = r"[ \t]*(?:[-*] +|\d+\. +|#+ )?\*\*[A-Z?][^*`\n]* \*\*(?: |$)"
TAB_ITEM = r"\t1\.\t"
_HASH_MARK = r"#.*(?:[a-z?!)]# *$|#\]\(h)"

_CODE = UNFENCED_CODE, FLATTENED_CODE
_TABLES = TAB_TABLE, PARTED_TABLE
_LISTS = RUN_IN_LIST, TAB_ITEM
_MARKS = PARTED_LINK, DOUBLED_HEADING, STRAY_ASTERISKS, SPACED_BOLD, _HASH_MARK
ANY = "|".join((*_CODE, *_TABLES, *_LISTS, *_MARKS))
_DRAWING = regex(r"\n[ ]{0,3}(?:│ *)*[├└┌]─.*[^ \n] ?\n[ ]{0,3}[│├└]|\n\w.*[^ \n] ?\n +[↓▼] ?\n")


def find_shape(shape: str, prose: str) -> Iterator[Span]:
    """Each match at the start of a line below the front matter. `prose` follows a line end."""
    body = prose.find("\n---", 1) if prose.startswith("\n---") else 0
    data = prose.encode("ascii", "replace")  # one byte for each character
    for found in _compiled(shape).finditer(data, max(body, 0)):
        yield found.start(), found.end() - 1


def drawings(prose: str) -> Iterator[Span]:
    """Two lines of a tree of files, a box or a flow. They are the one shape that is not ASCII."""
    has_strokes = "─" in prose or "↓" in prose or "▼" in prose
    return (found.span() for found in (_DRAWING.finditer(prose) if has_strokes else ()))


@cache
def _compiled(shape: str) -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    return re2.compile(rf"(?m)\n(?:{shape})".encode(), options)
