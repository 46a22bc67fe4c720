import json

import pytest

from llm_residue import check_text
from llm_residue.rules.labels.read import Section, read_labels


def each_line(leader, closer=""):
    return lambda text: "\n".join(f"{leader}{line}{closer}" for line in text.split("\n"))


def block(opener, leader, closer):
    return lambda text: opener + text.replace("\n", f"\n{leader}") + closer


STYLES = {
    "a.py": each_line("# "),
    "tight.py": each_line("#"),
    "a.toml": each_line("# "),
    "Justfile": each_line("# "),
    "a.sql": each_line("-- "),
    "a.rs": each_line("// "),
    "doc.rs": each_line("/// "),
    "stars.rs": block("/* ", " * ", "\n */"),
    "doc.ts": block("/**\n * ", " * ", "\n */"),
    "bare.c": block("/*\n", "", "\n*/"),
    "indented.tsx": block("/* ", "   ", " */"),
    "element.tsx": lambda text: "const a = <p>" + block("{/* ", "", " */}")(text) + "</p>;",
    "a.ps1": block("<# ", "", " #>"),
    "a.lua": block("--[[ ", "", " ]]"),
    "a.md": block("<!-- ", "", " -->"),
    "lines.md": each_line("<!-- ", " -->"),
    "quoted.md": block("> <!-- ", "> ", " -->"),
    "admonition.md": block("!!! note\n\n    <!-- ", "    ", " -->"),
    "a.mdx": block("{/* ", "", " */}"),
    "a.html": block("<!--\n  ", "  ", "\n-->"),
    "a.rst": block(".. ", "   ", ""),
    "lines.rst": each_line(".. "),
}
FORMS = [
    ("", {}),
    (' model="m"', {"model": "m"}),
    (" model=openai.gpt-4", {"model": "openai.gpt-4"}),
    (" model=4.10, date=2025-01-31", {"model": "4.10", "date": "2025-01-31"}),
    (" model=Claude Sonnet 4 seed=7", {"model": "Claude Sonnet 4", "seed": 7}),
    (' model="gpt-4" prompt="Add two numbers."', {"model": "gpt-4", "prompt": "Add two numbers."}),
    (" model='m' prompt='Don't stop.'", {"model": "m", "prompt": "Don't stop."}),
    ('  \nmodel = "m"   \ndate = 2025-01-31  ', {"model": "m", "date": "2025-01-31"}),
    (
        '\nprompt="""\nOne.\nTwo = "2".\n"""\nmodel="m"',
        {"prompt": 'One.\nTwo = "2".\n', "model": "m"},
    ),
    ("\nprompt='''A\nEND AI SECTION'''", {"prompt": "A\nEND AI SECTION"}),
    (r' prompt="Match \d in C:\docs"', {"prompt": r"Match \d in C:\docs"}),
    ('\nok=true\nby=["a",\n"b"]\nt=0.5 # low', {"ok": True, "by": ["a", "b"], "t": 0.5}),
    ('\nmodel="m"\nAdds two numbers.\nx=1', {"model": "m"}),
    ('\nmodel="m"\nn = the number of rows', {"model": "m"}),
    ('\nmodel="m"\nmodel = load(path)', {"model": "m"}),
    (': the parser\nmodel="m"', {"model": "m"}),
]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


def line_of(text, words):
    return text[: text.rindex(words)].count("\n") + 1


@pytest.mark.parametrize("name", STYLES)
@pytest.mark.parametrize(("written", "properties"), FORMS)
def test_every_form_in_every_style(name, written, properties):
    comment = STYLES[name]
    parts = [comment("@partially-generated"), comment(f"BEGIN AI SECTION{written}"), "x"]
    text = "\n\n".join([*parts, comment("END AI SECTION")])
    section = Section(None, line_of(text, "BEGIN"), None, line_of(text, "END"), properties)
    assert read_labels(text, name).sections == [section]
    assert read_labels("\ufeff" + text.replace("\n", "\r\n"), name).sections == [section]
    assert check_text(text, name) == []
    whole = read_labels(comment(f"@ai-generated{written}"), name)
    assert (whole.whole_file, whole.properties) == (True, properties)


@pytest.mark.parametrize(("written", "properties"), FORMS)
@pytest.mark.parametrize(("kind", "style"), [("code", "a.py"), ("markdown", "a.md")])
def test_a_section_may_span_cells(kind, style, written, properties):
    text = notebook(
        ("raw", "BEGIN AI SECTION"),
        (kind, STYLES[style](f"BEGIN AI SECTION{written}")),
        ("code", "# @ai-generated\nx = 1\n# END AI SECTION"),
    )
    assert read_labels(text, "a.ipynb").sections == [Section(2, 1, 3, 3, properties)]
    assert check_text(text, "a.ipynb") == []


def test_a_prompt_keeps_its_own_indent_and_markup():
    prompt = "# Task\n\n* one\n  * two\n```\n"
    for name in ("a.py", "stars.rs", "bare.c", "a.md", "a.rst"):
        text = STYLES[name](f'@ai-generated\nprompt="""\n{prompt}"""')
        assert read_labels(text, name).properties == {"prompt": prompt}, name


def test_properties_cascade_from_a_tag_anywhere():
    text = (
        '# BEGIN AI SECTION model="own"\n# END AI SECTION\n'
        '# BEGIN AI SECTION\n# Copyright. @ai-generated model="a" date=2025\n# END AI SECTION\n'
        '# BEGIN AI SECTION @ai-generated model="b"\n# END AI SECTION\n'
    )
    labels = read_labels(text, "a.py")
    assert (labels.whole_file, labels.properties) == (False, {"model": "a", "date": "2025"})
    assert [section.properties for section in labels.sections] == [
        {"model": model, "date": "2025"} for model in ("own", "a", "b")
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\n# @ai-generated model=m\ntitle: T\n---\n"),
        ("a.md", "[//]: # (@ai-generated model=m)\n"),
        ("a.md", "Text <!-- @ai-generated model=m--> more."),
        ("a.py", "x = 1  # @ai-generated model=m"),
        ("a.c", "/***** @ai-generated model=m *****/"),
    ],
)
def test_other_places_for_a_tag(name, text):
    assert read_labels(text, name).properties == {"model": "m"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", "# Parts lie between BEGIN AI SECTION and END AI SECTION."),
        ("a.py", "# Parts lie between BEGIN AI SECTION and\n# END AI SECTION\n# markers."),
        ("a.py", "# Parts are marked\n# BEGIN AI SECTION, and so on."),
        ("a.py", "# BEGIN AI SECTION / END AI SECTION mark the parts."),
        ("a.py", 'x = "# BEGIN AI SECTION"\n"""\n# @ai-generated\n"""'),
        ("a.py", "# Write `@ai-generated`, or mail me@ai-generated.example."),
        ("a.rs", "/// ```\n/// BEGIN AI SECTION\n/// ```\nfn f() {}"),
        ("a.php", "<?php\n/* @partially-generated SignedSource<<0a1b>> */"),
        ("a.md", "BEGIN AI SECTION\n\n@ai-generated `<!-- END AI SECTION -->`"),
        ("a.md", "```html\n<!-- BEGIN AI SECTION -->\n```"),
        ("a.rst", "Like this::\n\n   .. BEGIN AI SECTION\n"),
    ],
)
def test_a_mention_is_no_label(name, text):
    assert read_labels(text, name) is None
    assert check_text(text, name) == []


def test_an_ordinary_comment_before_a_marker_does_not_hide_it():
    text = "# A helper to\n# BEGIN AI SECTION model=m\n# What it refers to\n# END AI SECTION"
    assert read_labels(text, "a.py").sections == [Section(None, 2, None, 4, {"model": "m"})]
