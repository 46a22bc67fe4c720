"""Residue planted anywhere in a sound page is fixed to the original, or left and reported."""

import random
import re

import pytest

from llm_residue import Settings, check_text, fix_text

TOKENS = [
    "[cite: 3]",
    "[cite_start]",
    ":contentReference[oaicite:0]{index=0}",
    "【4:0†source】",
    "\ue200cite\ue202turn0search1\ue201",
    "[citation:7][citation:8]",
]
WORDS = [
    "tide",
    "Moon",
    "été",
    "潮汐",
    "$5",
    ".gitignore",
    "2.",
    "a_b",
    "it's",
    "x,",
    "so:",
    "end.",
]
INLINE = {
    "md": ["**bold** ", "*lean*", "`code`", "[text](a.md)", "![alt](a.png)", "<b>tag</b>", "\\*"],
    "rst": ["**bold**", "*lean*", "``code``", "`text <a.html>`__", ":ref:`name`", "\\*"],
    "html": ["<b>bold</b>", "<code>code</code>", '<a href="a.html">text</a>', "&amp;", "<br>"],
    "c": ["`code`", "a/b", "a * b"],
}
BLOCKS = {
    "md": [
        *("{}", "{}\n{}", "## {}", "- {}\n- {}", "1. {}\n\n   {}", "> {}\n> {}", "{}\n---"),
        *("| a | {} |\n|---|---|\n| {} | b |", "!!! note\n\n    {}", "```sh\nmake\n```", "***"),
    ],
    "rst": ["{}", "{}\n{}", "* {}\n* {}", ".. note:: {}", "{}::\n\n   code", "Term\n   {}"],
    "html": ["<p>{}</p>", "<h2>{}</h2>", "<ul>\n<li>{}</li>\n</ul>", "<pre>code</pre>"],
    "c": ["// {}\n// {}", "int x; /* {} */", "/*\n * {}\n */", 'char *s = "text";'],
}
LINKS = {
    "md": ["[a]({})", '[a](<{}> "b")', "<{}>", "[a]: {}", "![a]({})", '<a href="{}">a</a>', "{}"],
    "rst": ["`a <{}>`__", ".. _a: {}", ".. image:: {}", "See {}."],
    "html": ['<a href="{}">a</a>', "<img src='{}'>", "<p>{} and more</p>"],
    "c": ["// See {}", "/* [a]({}) */"],
}
IN_VALUES = [*"aZ09-._~!$*+,;:@/=é新я", "%20", "%C3%A9", "(x)", "{x}", "😀", "'"]
# After a backslash, or a colon that opens a line, that mark would be part of the token.
PLACES = re.compile(r"(?<!\\)(?<!^:)(?<!\s:)(?:.|(?<=.)$)", re.MULTILINE)
ALL_TAGS = Settings(tracking="all")


def page(suffix, seeded):
    def line():
        return " ".join(seeded.choices(WORDS + INLINE[suffix], k=seeded.randint(1, 4))).strip()

    blocks = seeded.choices(BLOCKS[suffix], k=seeded.randint(1, 4))
    return "\n\n".join(block.format(line(), line()) for block in blocks) + "\n"


def without_spare_spaces(text):
    """A token takes along the spaces that would stand before a mark or at a line's end."""
    return re.sub(r"^ +|(?<=[(*>]) +| +(?=[^\w$]|$)", "", text, flags=re.MULTILINE)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("suffix", BLOCKS)
def test_a_planted_token(suffix, line_end):
    seeded, name, mended = random.Random(suffix + line_end), f"a.{suffix}", 0
    for _ in range(400):
        original = page(suffix, seeded)
        at = seeded.choice([place.start() for place in PLACES.finditer(original)])
        planted = (original[:at] + seeded.choice(TOKENS) + original[at:]).replace("\n", line_end)
        findings, fixed = check_text(planted, name), fix_text(planted, name)
        if fixed == planted:
            assert not any(finding.fixable for finding in findings), planted
        else:
            mended += 1
            as_saved = original.replace("\n", line_end)
            assert without_spare_spaces(fixed) == without_spare_spaces(as_saved), planted
            assert re.findall(r"\w+", fixed) == re.findall(r"\w+", original), planted
    assert mended > 80


@pytest.mark.parametrize("suffix", LINKS)
def test_planted_tags(suffix):
    seeded, name, mended = random.Random(suffix), f"a.{suffix}", 0

    def value():
        return "".join(seeded.choices(IN_VALUES, k=seeded.randint(0, 4))) + "x"

    for _ in range(600):
        link = seeded.choice(LINKS[suffix])
        own = [
            f"{key}={value()}" for key in seeded.sample(["id", "utm_zone"], seeded.randint(0, 2))
        ]
        query = own.copy()
        tags = ["utm_source=chatgpt.com", f"utm_campaign={value()}", f"utm_id={value()}"]
        for tag in seeded.sample(tags, seeded.randint(1, 3)):
            query.insert(seeded.randint(0, len(query)), tag)
        base, fragment = (
            seeded.choice(["https://e.org", "https://e.org/p"]),
            seeded.choice(["", "#a"]),
        )
        original, planted = (
            link.format(base + "?" * bool(items) + "&".join(items) + fragment) + "\n"
            for items in (own, query)
        )
        # These would end the attribute or the comment, and so make another page.
        if ("'" in link and "'" in "".join(query)) or "*/" in "".join(query):
            continue
        fixed = fix_text(planted, name, ALL_TAGS)
        assert len(check_text(planted, name, ALL_TAGS)) == 1, planted
        assert fixed in (original, planted), planted
        mended += fixed == original
    assert mended > 150
