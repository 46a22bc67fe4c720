"""LaTeX that stands outside code and outside the delimiters that every renderer of math knows."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from llm_residue.formats.rst_inline import takes_markup
from llm_residue.formats.signs import has_lost_brackets, is_docstring, is_rst
from llm_residue.formats.source import Passage
from llm_residue.model.regex import regex
from llm_residue.model.text import Edit, Repair

_GREEK = (
    "alpha|beta|gamma|delta|(?:var)?epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau"
    "|(?:var)?phi|chi|psi|omega|Gamma|Delta|Theta|Lambda|Pi|Sigma|Phi|Psi|Omega"
)
_SYMBOLS = (
    "times|cdots?|div|pm|approx|sim|equiv|propto|[lg]eq?|neq|in|notin|subset(?:eq)?|cup|cap|infty"
    "|partial|nabla|forall|exists|to|[rR]ightarrow|[lL]eftarrow|ldots|dots|quad|circ|odot|mid"
    "|sin|cos|tan|log|ln|exp|min|max|lim|left|right|sum|prod|int"
)
_WITH_ARGUMENT = (
    r"(?:[dt]?frac|sqrt|text|math(?:bf|bb|rm|cal)|hat|bar|vec|tilde|overline|boxed|operatorname)\{"
    r"|(?:sum|prod|int|lim)_"
)
_COMMAND = regex(rf"\\(?<!\\\\)(?:{_WITH_ARGUMENT}|(?:{_GREEK}|{_SYMBOLS})(?![a-zA-Z]))")
_POWER = regex(r"\^(?<=[\w)]\^)[\w{]")
_COMMAND_OR_POWER = regex(f"{_COMMAND.pattern}|{_POWER.pattern}")
_SURE_COMMAND = regex(rf"\\(?:{_WITH_ARGUMENT})")

_MAY_HAVE_BRACKETS = regex(r"\\(?:\((?s:.{1,1000}?)\\\)|\[(?s:.{1,2000}?)\\\])")
_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t>]*\n))"
# One pass decides what encloses what, as a renderer does. The parser has the last word on code.
_ENCLOSED = regex(
    rf"""`(?P<fence>``++)(?s:.*?)`(?P=fence)
      | `[^`\n]++`(?!`) | ``[^`\n]++``
      | `(?P<ticks>`?+){_IN_PARAGRAPH}{{1,2000}}?`(?P=ticks)
      | ::(?:(?<=math::).*|(?<=code-block::).*|)\n(?:[ \t]*\n|[ \t].*\n)+
      | \$\$(?s:.{{1,5000}}?)\$\$
      | \${_IN_PARAGRAPH}{{1,1000}}?\$
      | \\begin\{{(?P<name>[a-zA-Z*]+)\}}(?s:.{{1,5000}}?)\\end\{{(?P=name)\}}
      | <math\b(?s:.{{1,5000}}?)</math>
      | \\\\[(\[]{_IN_PARAGRAPH}{{1,2000}}?\\\\[)\]]
      | \\\((?P<inline>{_IN_PARAGRAPH}{{1,1000}}?)\\\)
      | \\\[(?P<display>(?s:.{{1,2000}}?))\\\]
      | \\[\\`$]""",
    re.VERBOSE,
)
# A line with only `=` makes a heading of the lines above, and a second copy writes that as `#`.
_LOST_DISPLAY = regex(
    r"\[(?: *\n(?P<lines>(?:.*\n){1,40}?)[ \t>]*| (?P<line>.{1,1000}) )\](?= *$)", re.MULTILINE
)
_NESTED = regex(r"\$\$\s*\\\[(?P<latex>(?s:.+?))\\\]\s*\$\$")
_MARGIN = regex(r"[ \t>]*(?:#+ |[-*] |\d+\. )?")
_GROUP = r"\((?>[^()\n]|\([^()\n]*\))*+\)"
_LOST_INLINE = regex(rf"\((?<![\w\]\\}})]\()(?P<line>(?>[^()\n]|{_GROUP}){{2,300}}+)\)", re.ASCII)
_TEXT_ARGUMENT = regex(r"\\[a-zA-Z]+(?:\{[^{}]*\})?|[_^]\{[^{}]*\}")
_WORDS = regex(r"[^\W\d_]{3,}\W? [^\W\d_]{2,}|[\u2e80-\ud7ff]|\0")
_PATH = regex(
    r"""(?:(?<![\\a-zA-Z])[a-zA-Z]{3,}|:|\w%|^\ ?(?:\.\.?|~))\\ | ://
      | [a-zA-Z\d]\\(?:in|to|log|exp|min|max|sum|prod|int|div|left|right)\ ?$  # no operand""",
    re.VERBOSE,
)
_ONLY_NAMES = regex(r" ?[\w.\\-]+ ?")
_WORD_WITH_CARET = regex(r"[a-zA-Z]{4}\^")  # a git revision, a version or a key
# A caret is also exclusive or. Nobody writes that with braces, inside `O(…)`, or as `x^2` or `2^n`.
_SURE_POWER = regex(r"\^\{|\bO\(.*\^|[a-zA-Z)]\^[23]\b|\b(?:2|10|e)\^[a-z]\b|\b10\^\d")
_BITWISE = regex(r"[&~]|<<|>>|==|\b0[xb][\da-fA-F]")
_DATA = regex(r"""["`\0]|://|\]\(|,\s*$|^\s*[-{<']""", re.MULTILINE)
_NEVER_LATEX = regex(r"""[`$]|://|\]\(|(?<!\\)\\\[|^\s*["'{<]""", re.MULTILINE)
_OPERATION = regex(r"[\w)}|] ?[=^] ?[-\w({|]|\w_[{\w](?![a-z])|^=+\s*$", re.MULTILINE)
_ESCAPED = regex(r"\\[-_*.#<>\[=+!]")
_OTHER_MATH_SYNTAX = regex(
    r"""\$ | \{[{%][ <%] | <[a-zA-Z] | \\[)\]] | \[math\] | @@ | \{@ | !\[  # a picture's text
      | \\(?:begin|end|f\[|\\\[|(?:re)?newcommand|def\\|DeclareMath|d?eqn\{)""",
    re.VERBOSE,
)
_OPENS_MATH_BOX = regex(r"(?i)(?::::|///|<) ?(?:math|(?:la|ka)?tex).*\s*\Z")
_ROW_END = regex(r"(?<!\\)\\(?= *$)", re.MULTILINE)
_GROUPS = regex(r"[(\[{][^()\[\]{}]*[)\]}]")
_BARE_COMMA = regex(r",(?!\s*(?:\\q?quad|\\text|$))", re.MULTILINE)
_LOST_MARK = regex(
    r"""\^_ | [ ]\\[ ].*[&\\]  # `^*`, and the end of a row in mid-line
      | (?<![\\\w)'])[;!] | (?<!\\)!(?=[\\a-zA-Z]) | ,[,;]  # `\;`, `\!` and `\,`
      | (?:=|\\in|\\left)[ ]?\{ | (?<!\\)[%\#]  # `\{`, `\%` and `\#`
      | ^[ ]?[a-z]{3,}[ ]  # no formula, but an aside that holds one""",
    re.VERBOSE | re.MULTILINE,
)
_RENDERED_SYMBOL = regex(r"[α-ωΑ-Ω×⋅≤≥≈≠→∑∏∫∞∈∂∇]|(?<=\S)=(?=\S)")
_OPERATORS = {
    "times": "×",
    "cdot": "⋅",
    "div": "÷",
    "pm": "±",
    "approx": "≈",
    "neq": "≠",
    "in": "∈",
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "to": "→",
    "rightarrow": "→",
    "infty": "∞",
}
_VARIABLE = regex(r" ?[a-zA-Z]_(?:\w|\{\w+\}) ?| [a-zA-Z](?:\([a-z]\))? | [a-zA-Z] = [\d.]+ ")

Kind = Literal[
    "brackets",  # in \( … \) or \[ … \]
    "lost",  # in the ( … ) or [ … ] that is left of those
    "doubled",  # after a copy of its rendered text, or between two
    "bare",
    "nested",  # in \[ … \], inside $$ … $$
]


class Formula(NamedTuple):
    kind: Kind
    start: int
    end: int
    latex: str = ""
    is_display: bool = False


def stray_formulas(passage: Passage, with_brackets: bool) -> Iterator[Formula]:
    """Only a passage that has a candidate is parsed."""
    text = passage.text
    with_brackets = with_brackets and bool(_MAY_HAVE_BRACKETS.search(text))
    if not (with_brackets or _COMMAND.search(text) or has_lost_brackets(text)):
        return
    enclosed = list(_ENCLOSED.finditer(text))
    for nested in filter(None, (_NESTED.fullmatch(text, *pair.span()) for pair in enclosed)):
        if _COMMAND.search(nested["latex"]) and _is_markup(passage, nested.start()):
            yield Formula("nested", *nested.span(), nested["latex"], True)
    if with_brackets:
        yield from (f for f in _in_brackets(text, enclosed) if _is_markup(passage, f.start))
    rest = _without(text, [found.span() for found in enclosed])
    lost = [formula for formula in _lost_displays(text, rest) if _is_markup(passage, formula.start)]
    rest = _without(rest, [(formula.start, formula.end) for formula in lost])
    found = [*lost, *_in_lines(passage, rest)]
    yield from found
    if any(formula.kind == "lost" and _COMMAND.search(formula.latex) for formula in found):
        yield from _lost_variables(passage, rest)


def _in_lines(passage: Passage, rest: str) -> Iterator[Formula]:
    done = 0
    for command in _COMMAND_OR_POWER.finditer(rest):
        if command.start() >= done:
            start, done = passage.line_span(command.start())
            found = list(_in_line(rest, start, done))
            if found and not _may_be_math(passage, rest, command.start()):
                yield from (formula for formula in found if _is_markup(passage, formula.start))


def _lost_variables(passage: Passage, rest: str) -> Iterator[Formula]:
    """`( x )` and `(x_i)` count only beside formulas that have surely lost their delimiters."""
    for found in _LOST_INLINE.finditer(rest):
        is_variable = _VARIABLE.fullmatch(found["line"]) and _is_markup(passage, found.start())
        if is_variable and not _may_be_math(passage, rest, found.start()):
            yield Formula("lost", *found.span(), found["line"])


def delimited(passage: Passage, formula: Formula, safe: bool) -> tuple[Edit, ...]:
    """The formula in the delimiters of the passage's format."""
    text, (_, start, end, latex, is_display) = passage.text, formula
    block = passage.document.block_at(start)
    if is_docstring(passage) or (formula.kind == "lost" and _lost_more(latex)):
        return ()
    if not latex or end > block.end or (is_display and block.role != "paragraph"):
        return ()
    if formula.kind == "lost" and is_display:
        latex = _ROW_END.sub(r"\\\\", latex)
    if not is_display and latex.strip().endswith("\\"):  # it would escape the new delimiter
        return ()
    is_alone = not text[block.start : start].strip() and not text[end : block.end].strip()
    if is_rst(passage):
        return _in_rst(passage, formula._replace(latex=latex.strip()), safe, is_alone)
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    if before.endswith(("$", "\\)", "\\]")) or after.startswith(("$", "\\(", "\\[")):
        return ()  # the delimiters of the two formulas would make a `$$`
    if is_display:
        return (Repair(start, end, f"$${latex}$$", safe and (is_alone or bool(passage.cell))),)
    # Delimiters that touch a letter are plain text on GitHub.
    touches = before[-1:].isalnum() or after[:1].isalnum()
    is_plain = not _has_lone_dollar(text[block.start : block.end])
    safe = safe and is_plain and (not touches or bool(passage.cell))
    return (Repair(start, end, f"${latex.strip()}$", safe),)


def _in_rst(passage: Passage, formula: Formula, safe: bool, is_alone: bool) -> tuple[Edit, ...]:
    _, start, end, latex, is_display = formula
    if not is_display:
        fits = takes_markup(passage.document, start, end)
        return (Repair(start, end, f":math:`{latex}`", safe),) if fits else ()
    indent = " " * (passage.position(start)[1] + 2)
    lines = "\n".join(indent + line.strip() for line in latex.split("\n"))
    # On the line of a field or of another directive, the indent would not show what it holds.
    fits = is_alone and _starts_line(passage.text, start)
    return (Repair(start, end, f".. math::\n\n{lines}", safe),) if fits else ()


def undoubled(passage: Passage, formula: Formula) -> tuple[Edit, ...]:
    """Each formula of the line in delimiters, without the copies of its rendered text."""
    from llm_residue.formats.doubled_math import doubled_in

    first, last = passage.line_span(formula.start)
    line = passage.text[first:last]
    plans = [
        delimited(passage, Formula("doubled", first + start, first + end, latex), safe=False)
        for start, end, latex in ([] if "$" in line or "`" in line else doubled_in(line))
    ]
    return tuple(plan[0] for plan in plans) if all(plans) else ()


def _lost_more(latex: str) -> bool:
    """What took the delimiters' backslashes takes those of `\\,` and `\\\\` too, and asterisks."""
    outside = _GROUPS.sub("#", _GROUPS.sub("#", _GROUPS.sub("#", latex)))
    has_spacing = "dots" not in latex and _BARE_COMMA.search(outside)
    return bool(has_spacing or _LOST_MARK.search(latex))


def delimiters(passage: Passage, is_display: bool) -> str:
    """As a message names them."""
    if is_docstring(passage):
        return "the math markup of your docs"
    if is_rst(passage):
        return "a math directive" if is_display else ":math:`…`"
    return "$$…$$" if is_display else "$…$"


def is_spaced(latex: str) -> bool:
    """Models put a space inside each delimiter, and people's parentheses have none."""
    return latex[:1].isspace() and latex[-1:].isspace()


@lru_cache(maxsize=1)  # each formula of a paragraph asks
def _has_lone_dollar(text: str) -> bool:
    return "$" in _ENCLOSED.sub("", text)


def _in_brackets(text: str, enclosed: list[re.Match[str]]) -> list[Formula]:
    """Converters escape plain brackets in the same way, so the content must be mathematics."""
    formulas = [
        Formula("brackets", *found.span(), found[kind], kind == "display")
        for found in enclosed
        if (kind := found.lastgroup) in ("inline", "display")
        and not text[found.start() - 1 : found.start()].encode().isalnum()
    ]
    sure = {formula for formula in formulas if _is_formula(formula.latex)}
    # Unspaced and with no command, `n=3` may be an aside: in square brackets inside a sentence,
    # or in parentheses on a page that escapes those round words too.
    escapes_asides = any(
        not f.is_display and f not in sure and _WORDS.search(f.latex) for f in formulas
    )
    sure -= {
        f
        for f in sure
        if not (is_spaced(f.latex) or _is_latex_only(f.latex))
        and (not _starts_line(text, f.start) if f.is_display else escapes_asides)
    }
    # Beside those, a lone letter is a variable. Elsewhere it numbers an item.
    variable = regex(r" ?[a-zA-Z](?:\([a-z]\))? ?" if sure else " [a-zA-Z] ")
    return [f for f in formulas if f in sure or (not f.is_display and variable.fullmatch(f.latex))]


def _is_latex_only(latex: str) -> bool:
    return bool(_COMMAND_OR_POWER.search(latex) or "_{" in latex)


def _is_formula(latex: str) -> bool:
    if _NEVER_LATEX.search(latex):
        return False
    if _COMMAND.search(latex):
        return True
    is_text = (
        _ESCAPED.search(latex) or _WORDS.search(latex) or re.search(r"(?:^|\s)-[a-z]{2}", latex)
    )
    has_words = not is_spaced(latex) and re.search("[a-zA-Z]{3}", latex)
    return bool(_OPERATION.search(latex)) and not is_text and not has_words


def _lost_displays(text: str, rest: str) -> Iterator[Formula]:
    position = 0
    while found := _LOST_DISPLAY.search(rest, position):
        position = found.start() + 1
        if not _starts_line(rest, found.start()):
            continue
        latex = text[position : found.end() - 1]
        has_command = _COMMAND.search(latex) or "\\begin{" in latex
        if has_command:
            is_latex = not _NEVER_LATEX.search(latex)
        else:
            is_latex = bool(found["lines"] and _OPERATION.search(latex)) and not _DATA.search(latex)
        if is_latex and latex.count("[") == latex.count("]"):
            yield Formula("lost", *found.span(), latex, True)
            position = found.end()


def _starts_line(text: str, offset: int) -> bool:
    return bool(_MARGIN.fullmatch(text, text.rfind("\n", 0, offset) + 1, offset))


def _in_line(rest: str, start: int, end: int) -> Iterator[Formula]:
    """Each formula in parentheses, or else the line's first command that only LaTeX has."""
    lost = [
        Formula("lost", *found.span(), found["line"])
        for found in _LOST_INLINE.finditer(rest, start, end)
        if (_COMMAND.search(found["line"]) or _is_power(found["line"]))
        and not _is_path(found["line"])
        and not _WORDS.search(_TEXT_ARGUMENT.sub("#", found["line"]))
    ]
    line = _without(rest[start:end], [(f.start - start, f.end - start) for f in lost])
    for command in _COMMAND.finditer(line):
        before, after = line[: command.start()][-80:], line[command.end() :][:120]
        repeated = set(_RENDERED_SYMBOL.findall(before)) & set(_RENDERED_SYMBOL.findall(after))
        is_doubled = bool(repeated) or _follows_its_symbol(command[0][1:], before)
        if is_doubled or _SURE_COMMAND.match(command[0]):
            last = start + command.start() + len(command[0].rstrip("{_"))
            yield Formula("doubled" if is_doubled else "bare", start + command.start(), last)
            return
    yield from lost


def _follows_its_symbol(name: str, before: str) -> bool:
    """Some copies have the rendered text only once, with no space in it or after it."""
    if name in _OPERATORS:
        return bool(re.search(rf"\w{_OPERATORS[name]}\S*\w ?\Z", before))
    letter = unicodedata.name(before[-1], "") if before else ""
    return letter.replace("LAMDA", "LAMBDA").endswith(f" LETTER {name.upper()}")


def _is_power(text: str) -> bool:
    is_other = _WORD_WITH_CARET.search(text) or _BITWISE.search(text)
    return is_spaced(text) and bool(_SURE_POWER.search(text)) and not is_other


def _is_path(text: str) -> bool:
    """A folder may share its name with a command, as `log` does. Those round it seldom do."""
    has_other_names = text.count("\\") > len(_COMMAND.findall(text))
    return bool(_PATH.search(text) or (has_other_names and _ONLY_NAMES.fullmatch(text)))


def _may_be_math(passage: Passage, rest: str, offset: int) -> bool:
    """A delimiter that found no partner, a tag or a macro may be how this site writes math."""
    block = passage.document.block_at(offset)
    near = max(block.start, offset - 2000), min(block.end, offset + 2000)
    before, after = passage.text[near[0] : offset], passage.text[offset : near[1]]
    has_dollars = "$$" in before + after or ("$" in before and "$" in after)
    is_boxed = _OPENS_MATH_BOX.search(passage.text, max(block.start - 80, 0), block.start)
    return has_dollars or bool(is_boxed or _OTHER_MATH_SYNTAX.search(rest, *near))


def _is_markup(passage: Passage, offset: int) -> bool:
    """Whether it is prose in which a backslash escapes. In HTML, MathJax gets to read it."""
    document = passage.document
    block = document.block_at(offset)
    return document.zone_at(offset) == "prose" and document.is_own_markup(block)


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    """Of the same length, with NUL in the spans."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [text[position:start], "\0" * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
