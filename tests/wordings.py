"""Random text that a form's pattern matches, with the gaps that real text has between words."""

import runpy
from pathlib import Path

from llm_residue.rules.forms.notation import translate

CUES = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "cues.py"))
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
    return CUES["parsed"](translate(form, gaps={" ": "\x01", " ?": "\x01?"}))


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
