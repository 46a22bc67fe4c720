import pytest
from residue import found

from llm_residue import Settings, check_text, fix_text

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
    ("page.md", f"见 {PAGE}?{TAG}的说明", f"见 {PAGE}的说明"),
    ("page.md", f"|{PAGE}?{TAG}|b|\n|-|-|", f"|{PAGE}|b|\n|-|-|"),
    ("page.md", f"{PAGE}?utm\\_source=openai", PAGE),
    ("page.md", f"{PAGE}#high?{TAG}", f"{PAGE}#high"),
    ("page.md", f"**{PAGE}?utm_source=a&utm_medium=b&utm_term=c**", f"**{PAGE}**"),
    ("page.md", f"[a](../tides.md?{TAG})", "[a](../tides.md)"),
    ("page.md", f"[a]({SEARCH}%23high-water)", "[a](#high-water)"),
    ("page.md", f"[a]({SEARCH}{PAGE}%3Fday%3D2)", f"[a]({PAGE}?day=2)"),
    ("page.md", f"[a]({PAGE}?utm_campaign=été&id=2)", f"[a]({PAGE}?id=2)"),
    ("page.md", "<https://e.org?utm_campaign=café>", "<https://e.org>"),
    ("page.md", f"[a]({PAGE}?utm_id=7&utm_zone=31&{TAG})", f"[a]({PAGE}?utm_zone=31)"),
    ("page.md", f"{PAGE}?day=2?{TAG}", f"{PAGE}?day=2"),
    ("page.md", f"{PAGE}/佐々木（映画）?a[b][c]=1|2&{TAG}", f"{PAGE}/佐々木（映画）?a[b][c]=1|2"),
    ("page.md", f"[a]({PAGE}?{TAG}%22)", f"[a]({PAGE})"),
    ("page.md", f"[a]({PAGE}?utm_source=chat.openai.com)", f"[a]({PAGE})"),
    ("page.rst", f"`a <{PAGE}/\nhigh?{TAG}>`_", f"`a <{PAGE}/\nhigh>`_"),
    ("page.md", f"{PAGE}?{TAG},{PAGE}?{TAG}", f"{PAGE},{PAGE}"),
    ("page.md", f"<{SEARCH}{PAGE}&hl=en&authuser=2>", f"<{PAGE}>"),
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
    assert fix_text(text, name, Settings(tracking="all")) == fixed


@pytest.mark.parametrize("target", ["CONTRIBUTING.md", "./docs/setup", "mailto:a@example.org"])
def test_wrapped_target_that_may_be_wrong_stays(target):
    text = f"[a]({SEARCH}{target})"
    assert found("tracking-param", text) == [SEARCH + target]
    assert fix_text(text) == text


@pytest.mark.parametrize("text", LOOK_ALIKES)
def test_look_alike(text):
    assert found("tracking-param", text) == []


@pytest.mark.parametrize(
    "text",
    [
        f"见 {PAGE}?utm_medium=mail的说明",
        f"[a]({PAGE}?utm_source={{{{ site.name }}}}&id=3)",
        f"[a]({SEARCH}{PAGE}?day=2&port=3)",
        f"[a]({SEARCH}https://e.org+review)",
        f"[a]({PAGE}?to={PAGE}?{TAG}&day=2)",
        f"[a](mailto:a@e.org?body={PAGE}?utm_source=x%20thanks)",
        f"{PAGE}/Apple_Inc.?{TAG} now",
        f"{PAGE}?{TAG}&utm_term=a|b",
        f"{PAGE}?{TAG}&utm_medium=web.Then go",
        f"{PAGE}?{TAG}.Next",
    ],
)
def test_an_address_whose_end_or_parameters_are_in_doubt_stays(text):
    assert found("tracking-param", text, tracking="all")
    assert fix_text(text, settings=Settings(tracking="all")) == text


def test_peoples_tags_are_findings_only_on_request():
    text = f"{PAGE}?{TAG} {PAGE}?utm_source=openai-newsletter"
    assert len(found("tracking-param", text, tracking="all")) == 2
    assert found("tracking-param", text) == [TAG]
    assert found("tracking-param", text, tracking="assistants") == [TAG]


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        (Settings(), ""),
        (Settings(tracking="assistants"), "?utm_medium=mail"),
        (Settings(allow=("utm_medium=mail",)), "?utm_medium=mail"),
    ],
)
def test_a_pasted_link_loses_its_other_tags_unless_they_are_kept(settings, left):
    assert fix_text(f"<{PAGE}?utm_medium=mail&{TAG}>", settings=settings) == f"<{PAGE}{left}>"


def test_one_link_is_one_finding():
    url = f"{PAGE}?utm_medium=a&{TAG}&utm_term=b"
    for text in (f"[{url}]({url})", f'<a href="{url}">{url}</a>'):
        assert found("tracking-param", text, tracking="all") == [TAG]


@pytest.mark.parametrize(
    "text",
    [
        "![a](data:image/png;base64,iVBOR/Abcdef+9Ghijk+9/AAAA=)",
        '<img src="data:image/svg+xml,<text>Lorem ipsum dolor sit amet [cite: 1]</text>">',
    ],
)
def test_nothing_in_a_data_address_is_text(text):
    assert [finding.text for finding in check_text(f"{text} [cite: 2]")] == ["[cite: 2]"]
