"""Random text that a form's pattern matches, with the gaps that real text has between words."""

import re
from re import _parser

from llm_residue.rules.forms.notation import translate

GAPS = [
    " ",
    " ",
    " ",
    "\n",
    "\n  ",
    "** ",
    " _",
    "\n> ",
    "\n# ",
    "&nbsp;",
    " <em>",
    "</b> ",
    "<br>",
]
_ANY = "aeinst I1.,:/_-()[]\"'é中"


def parsed(form):
    """Python's parser reads RE2's syntax too, once a few escapes are respelled."""

    def respelled(escape):
        if escape["code"]:
            return f"\\U{int(escape['code'], 16):08x}"
        return "a-z" if escape["letters"] else r"\Z" if escape[0] == r"\z" else escape[0]

    escapes = r"\\(?:x\{(?P<code>\w+)\}|(?P<letters>p(?:\{\w+\}|\w))|.)"
    pattern = translate(form, gaps={" ": "\x01", " ?": "\x01?"})
    return _parser.parse(re.sub(r"\(\?P<\w+>", "(?:", re.sub(escapes, respelled, pattern)))


def wording(nodes, random):
    return "".join(_piece(str(kind), value, random) for kind, value in nodes)


def disguised(text, random):
    """The same text with some of its characters escaped, curled or written as entities."""

    def spelling(char):
        if random.random() > 0.1:
            return char
        return "’" if char == "'" else f"\\{char}" if char in "[]_" else f"&#{ord(char)};"

    return "".join(map(spelling, text))


def _piece(kind, value, random):
    if kind == "LITERAL":
        return random.choice(GAPS) if value == 1 else chr(value)
    if kind == "RANGE":
        return chr(random.randint(*value))
    if kind == "CATEGORY":
        return {"CATEGORY_DIGIT": "7", "CATEGORY_SPACE": " "}.get(str(value), "e")
    if kind == "IN" and str(value[0][0]) != "NEGATE":
        return wording([random.choice(value)], random)
    if kind == "SUBPATTERN":
        return wording(value[-1], random)
    if kind == "BRANCH":
        return wording(random.choice(value[1]), random)
    if kind.endswith("REPEAT"):
        least, most, nodes = value
        count = random.randint(least, min(most, least + 2))
        return "".join(wording(nodes, random) for _ in range(count))
    return "" if kind == "AT" else random.choice(_ANY[:6] * 4 + _ANY)
