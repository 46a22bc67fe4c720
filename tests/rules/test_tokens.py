import pytest
from residue import found

from llm_residue import fix_text

OAICITE = ":contentReference[oaicite:2]{index=2}"

FIXES = [
    (f"Tides turn {OAICITE} {OAICITE}, twice.", "Tides turn, twice."),
    (f"- {OAICITE} Tides turn.", "- Tides turn."),
    (f"Tides turn.&#8203;{OAICITE}  \nTwice.", "Tides turn.  \nTwice."),
    (f"Tides turn.\n\n:{OAICITE}\n", "Tides turn.\n"),
    (f"```sh\nmake\n``` {OAICITE}\n\nDone [cite: 2].\n", "```sh\nmake\n```\n\nDone.\n"),
    ("Tides turn :contentReference\\[oaicite:2]{index=2}.", "Tides turn."),
    ("[cite\\_start]Tides turn \\[cite: 3-5, 9\\].", "Tides turn."),
    ("Tides turn[cite:123].", "Tides turn."),
    ("Tides turn [Cite: User's request].", "Tides turn."),
    ("Tides turn.[web:3][memory:1][attached_file:2]", "Tides turn."),
    ("Tides turn \ue200filecite\ue202turn0file2\ue202L4-L9\ue201.", "Tides turn."),
    ("Tides turn fileciteturn0file2.", "Tides turn."),
    ("Tides turn【turn3search1】【9†L2-L8】[4†source].", "Tides turn."),
    ('See \ue200entity\ue202["city","S\\u00e9te"]\ue201.', "See Séte."),
    ("See \ue200url\ue202the table\ue202turn0search1\ue201.", "See the table."),
    ("Tides turn[^1^][1][^2^].", "Tides turn."),
    ("Tides turn[citation:2][reference:7].", "Tides turn."),
    (
        'Tides turn.<grok:render type="x">\n<argument name="citation_id">4</argument>\n'
        "</grok:render>",
        "Tides turn.",
    ),
    (":::writing{id=1}\n:::note\nA\n:::\n:::\n", ":::note\nA\n:::\n"),
    (":::writing{id=1}\nA\n\n:::writing{id=2}\nB\n:::\n", "A\n\nB\n"),
    (":::writing{id=1}\n```\n:::\n```\n", "```\n:::\n```\n"),
]

UNFIXABLE = [
    "Tides turn (@turn2search9).",
    "Tides turn. NOAA+2Tide Tables+2",
    "Tides turn. [noaa.gov+1](https://www.noaa.gov/tides)",
    'Open <mcsymbol name="turn" filename="tides.py"></mcsymbol>.',
]

LOOK_ALIKES = [
    "Write `[cite: 4]` to cite.",
    "See [cite: 4](https://example.org/4).",
    "The proxy is [web:8080], with [memory:512].",
    "Solve x+2y+2 with Ctrl+1.",
    "Settlement is [T+1](https://example.org/t), in [Lisbon time+1](https://example.org/z).",
    "Each stage has a <mcsymbol Stage-1> marker.",
    "The file return0file1 is empty.",
    "Tides turn[^1^].\n\n[^1^]: Twice a day, in most places.",
]


@pytest.mark.parametrize(("text", "fixed"), FIXES)
def test_fix(text, fixed):
    assert fix_text(text) == fixed
    assert not found("citation-token", fixed)


@pytest.mark.parametrize("text", UNFIXABLE)
def test_token_without_a_safe_fix_stays(text):
    assert len(found("citation-token", text)) == 1
    assert fix_text(text) == text


@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_look_alike(text):
    assert found("citation-token", text) == []


def test_token_in_code_counts_on_request():
    page = "```sh\nmake all [cite: 3]\n```\n"
    assert found("citation-token", page) == []
    assert found("citation-token", page, code_blocks=True) == ["[cite: 3]"]


@pytest.mark.parametrize("marks", ['""', "''", "“”", "「」"])
@pytest.mark.parametrize(
    "token", [OAICITE, "[cite: 1]", "[web:1][web:2]", "【turn0search5】", "\\[cite_start\\]"]
)
def test_token_alone_in_quotes_is_a_mention(token, marks):
    assert found("citation-token", f"It leaves {marks[0]}{token}{marks[1]} markers.") == []


@pytest.mark.parametrize(
    "text",
    [
        'She said "tides turn [cite: 1]".',
        'Both "*ebb*" [cite: 1], "flood" and more.',
        '[Tides](tides.md "[cite: 1]")',
        '[tides]: tides.md "[cite: 1]"',
        '<img src="tides.png" alt="[cite: 1]">',
    ],
)
def test_token_near_quotes_is_residue(text):
    assert found("citation-token", text) == ["[cite: 1]"]


def test_token_with_its_own_backticks_is_exempt_in_a_string():
    token = "&#8203;``【oaicite:7】``&#8203;"
    assert found("citation-token", f'note = "Tides turn{token}."\n', "a.py") == []
    assert found("citation-token", f"# Tides turn{token}.\n", "a.py")


def test_slice_that_the_code_repeats_is_no_token():
    assert found("citation-token", "# keep rows[file:10]\nhead = rows[file:10]\n", "a.py") == []
    assert found("citation-token", "# keep rows[file:10]\nhead = rows\n", "a.py") == ["[file:10]"]


def test_entity_markup_is_found_in_a_quoted_title():
    page = 'Read "\ue200entity\ue202["book","Tides","a novel"]\ue201" first.'
    assert fix_text(page) == 'Read "Tides" first.'


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("# Markers such as [cite: 3] are dropped.", 0),
        ("# Example: 【2†source】\nrun()", 0),
        ("# Drops 【2†source】 from a reply.\nMARK = r'【\\d+†source】'", 0),
        ("# Drops [cite: 3] from a reply.\nMARK = r'\\[cite: \\d+]'", 0),
        ("# Runs hourly, for example at noon. [cite: 3]\nHOUR = r'\\d+'", 1),
        ("# Runs hourly. [cite: 3]\nTITLE = 'Jobs [cite: 4]'", 1),
    ],
)
def test_token_that_a_comment_describes(text, count):
    assert len(found("citation-token", text, "a.py")) == count


def test_base64_is_no_source_label():
    assert found("citation-token", "Jobs run hourly. Wiki+2Docs+2")
    assert not found("citation-token", f"{'QUJD' * 20}/Wiki+2Docs+2/{'QUJD' * 20}")
