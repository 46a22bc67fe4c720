import pytest
from residue import found

from llm_residue import fix_text

PAGE = "https://example.org/tides"
TAG = "utm_source=chatgpt.com"
SEARCH = "https://www.google.com/search?q="

FIXES = [
    ("page.md", f"[a]({PAGE}?{TAG}&day=2#high)", f"[a]({PAGE}?day=2#high)"),
    ("page.md", f"[a]({PAGE}?day=2&{TAG}&port=a%20b)", f"[a]({PAGE}?day=2&port=a%20b)"),
    ("page.md", f'[1]: {PAGE}?{TAG} "Tides"', f'[1]: {PAGE} "Tides"'),
    ("page.md", f"[{PAGE}?{TAG}]({PAGE}?{TAG})", f"[{PAGE}]({PAGE})"),
    ("page.md", f"(see {PAGE}?{TAG}).", f"(see {PAGE})."),
    ("page.md", f"见 {PAGE}?{TAG}。", f"见 {PAGE}。"),
    ("page.md", f"见 {PAGE}?utm_medium=mail的说明", f"见 {PAGE}的说明"),
    ("page.md", f"|{PAGE}?{TAG}|b|\n|-|-|", f"|{PAGE}|b|\n|-|-|"),
    ("page.md", f"{PAGE}?utm\\_source=openai", PAGE),
    ("page.md", f"{PAGE}#high?{TAG}", f"{PAGE}#high"),
    ("page.md", f"**{PAGE}?utm_source=a&utm_medium=b&utm_term=c**", f"**{PAGE}**"),
    ("page.md", f"[a](../tides.md?{TAG})", "[a](../tides.md)"),
    ("page.md", f"[a]({SEARCH}%23high-water)", "[a](#high-water)"),
    ("page.md", f"[a]({SEARCH}{PAGE}%3Fday%3D2)", f"[a]({PAGE}?day=2)"),
    ("page.rst", f"`a <{PAGE}?{TAG}>`_", f"`a <{PAGE}>`_"),
    ("page.html", f'<a href="{PAGE}?day=2&amp;{TAG}">a</a>', f'<a href="{PAGE}?day=2">a</a>'),
    ("job.py", f"# [a]({PAGE}?{TAG})\n", f"# [a]({PAGE})\n"),
]

LOOK_ALIKES = [
    f"{PAGE}?next=%2F%3Futm_source%3Dchatgpt.com",
    f"{PAGE}/utm_source=chatgpt.com",
    f"{PAGE}?utm_zone=30&referrer=grok.community",
    f"`{PAGE}?{TAG}`",
    f"ChatGPT adds ?{TAG} to links.",
    f"[a]({SEARCH}tide+tables)",
    f"[a]({SEARCH}https+certificates)",
]


@pytest.mark.parametrize(("name", "text", "fixed"), FIXES)
def test_fix(name, text, fixed):
    assert fix_text(text, name) == fixed


@pytest.mark.parametrize("target", ["CONTRIBUTING.md", "./docs/setup", "mailto:a@example.org"])
def test_wrapped_target_that_may_be_wrong_stays(target):
    text = f"[a]({SEARCH}{target})"
    assert found("tracking-param", text) == [SEARCH + target]
    assert fix_text(text) == text


@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_look_alike(text):
    assert found("tracking-param", text) == []


def test_assistants_setting_leaves_campaign_tags():
    text = f"{PAGE}?{TAG} {PAGE}?utm_source=openai-newsletter"
    assert len(found("tracking-param", text)) == 2
    assert found("tracking-param", text, tracking="assistants") == [TAG]
