import pytest
from builds import notebook
from residue import found

from llm_residue import check_text, fix_text

ZWSP = "\u200b"


@pytest.mark.parametrize(
    ("text", "severity", "fixed"),
    [
        ("Run `tide¦s --all`.", "warning", None),
        ("```sh\nmake \\¦\n  all\n```", "warning", None),
        ("```python\nif late:\n¦    run()\n```", "warning", None),
        ("The gau¦ge reports.", "warning", None),
        ("See [it](https://example.org/a¦/b).", "warning", None),
        ("Intro.\n\n¦## Setup\n\nRun it.", "warning", None),
        ("Intro.\n\n\ufeff- One", "warning", "Intro.\n\n- One"),
        ("Tides lag. \ufffc", "warning", "Tides lag."),
        ("Tides\U000e0068\U000e0069 lag.", "warning", "Tides lag."),
        ("Tides lag the moon¦.", "note", None),
        ("Tides lag.¦¦¦¦", "note", None),
        ("Tides¦ lag.", "note", None),
    ],
)
def test_found_and_deleted(text, severity, fixed):
    page = text.replace("¦", ZWSP)
    assert [(f.rule, f.severity) for f in check_text(page)] == [("invisible-character", severity)]
    assert fix_text(page) == (fixed or text.replace("¦", ""))


@pytest.mark.parametrize(
    "text",
    [
        "Our crew 👩\u200d🔬 says می\u200cخواهم, at 3\u202f067\u202f€.",
        "Made in 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f.",
        "น้ำ¦ขึ้น ទឹក¦ជោរ ဒီ¦ရေ",
        "它是¦**「潮汐」**¦的缩写，中文¦搜索。",
        "Os valores passados ¦¦para a função.",
        "Use Store¦Review¦Controller, or docs/¦guide.",
        "Thanks to @¦kim.",
        "One.\n\n¦\n\nTwo.",
        "Nest them so:\n\n```text\n¦```sh\nmake\n¦```\n```",
        "Write `{¦{ name }}`.",
        "Comments start with `/¦*` and end with `*¦/`.",
        "```\nGauge 4\n¦    Height: 3 m\n```",
        "The character `¦` has no width.",
        "This name holds a zero-width space: `ad¦min`.",
        "The gau&#8203;ge reports.",
        "\ufeff# Title",
    ],
)
def test_look_alikes(text):
    assert check_text(text.replace("¦", ZWSP)) == []


def test_a_token_takes_its_own_along():
    page = f"Tides lag{ZWSP}:contentReference[oaicite:0]{{index=0}}{ZWSP}."
    assert [finding.rule for finding in check_text(page)] == ["citation-token"]


def test_a_programs_own_are_data():
    code = f"words = text.split('a{ZWSP}b')"
    assert not found("invisible-character", notebook((code, "")), "a.ipynb")
    assert not found("invisible-character", code, "a.py")


def test_a_docstring_is_a_page():
    assert fix_text(f'"""Run ``tide{ZWSP}s``."""\n', "a.py") == '"""Run ``tides``."""\n'
