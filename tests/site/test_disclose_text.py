import html
import json
import re

import markdown
import nbformat
import pytest
from docutils.core import publish_parts
from markdown_it import MarkdownIt

from llm_residue.site.disclose import disclose, disclose_cells, without_prompts

PROPERTIES = 'model="m" date=2025-01-31 prompt="""SECRET\nSECRET"""'
MARKDOWN_PARSERS = [
    MarkdownIt().render,
    lambda text: markdown.markdown(text, extensions=["smarty", "attr_list"]),
]


def render_rst(text):
    options = {"halt_level": 2, "doctitle_xform": False}
    return publish_parts(text, writer="html5", settings_overrides=options)["body"]


def notes(page):
    found = re.findall(
        r'role="note"[^>]*>([^<]*)</|admonition-title">Note</p>\s*<p>([^<]*)</p>', page
    )
    return [html.unescape("".join(groups)) for groups in found]


@pytest.mark.parametrize("render", MARKDOWN_PARSERS)
@pytest.mark.parametrize(
    "body",
    [
        "<!-- BEGIN AI SECTION {} -->\n- *one*\n- two\n\n<!-- END AI SECTION -->",
        "<!-- BEGIN AI SECTION -->\n<!-- {} -->\n\n- *one*\n\n<!-- END AI SECTION -->",
        "- A <!-- BEGIN AI SECTION {} --> *one* <!-- END AI SECTION -->",
    ],
)
def test_a_markdown_section(render, body):
    text = (
        f"<!-- @partially-generated prompt='SECRET' -->\n\n# T\n\n{body.format(PROPERTIES)}\n\nLast"
    )
    published = disclose(text, "markdown")
    page = render(published)
    assert notes(page) == ["This section was written by AI (m, 2025-01-31)."]
    assert "SECRET" not in published
    assert "<li>" in page and "<em>one</em>" in page and "<p><div" not in page
    assert published.count("\n") == text.count("\n")


@pytest.mark.parametrize("render", MARKDOWN_PARSERS)
@pytest.mark.parametrize(
    ("text", "moved"),
    [
        ("{}\n# T\n\n- *one*\n", 0),
        ("T\n=\n\n- *one*\n\n{}", 0),
        ("# T\n- *one*\n\n{}", 1),
        ("- *one*\n\n{}", 1),
    ],
)
def test_a_markdown_page(render, text, moved):
    text = text.format(f"<!-- @ai-generated {PROPERTIES} -->")
    published = disclose(text, "markdown")
    page = render(published)
    assert notes(page) == ["This page was written by AI (m, 2025-01-31)."]
    assert page.find("</h1>") < page.index("ai-note") < page.index("<li><em>one</em>")
    assert "SECRET" not in published
    assert published.count("\n") == text.count("\n") + moved


def test_front_matter_stays_first():
    published = disclose("---\n# @ai-generated\ntitle: T\n---\nText", "markdown")
    assert published.startswith("---\n# @ai-generated\ntitle: T\n---\n<!-- --><div")


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        (".. @ai-generated {}\n\n=====\nTitle\n=====\n\nLast\n", "page"),
        (".. @ai-generated\n\nTitle\n=====\n\n.. BEGIN AI SECTION\n.. {}\n\nLast\n", "section"),
        (".. @ai-generated\n\n.. BEGIN AI SECTION {}\n.. END AI SECTION\n\nLast\n", "section"),
    ],
)
def test_rst(text, scope):
    text = text.format(PROPERTIES.replace("\n", "\n   "))
    published = disclose(text, "rst")
    assert notes(render_rst(published)) == [f"This {scope} was written by AI (m, 2025-01-31)."]
    assert "SECRET" not in published
    assert published.split("\n").index("Last") == text.split("\n").index("Last")


def test_a_model_stays_text():
    model = "<b>*a*_b_ `c` [d](e) {{ f }} $g$ &amp; |h| i_ j--k https://l.example"
    expected = [f"This section was written by AI ({model})."]
    for render in MARKDOWN_PARSERS:
        assert (
            notes(render(disclose(f"A <!-- BEGIN AI SECTION model='{model}' -->", "markdown")))
            == expected
        )
    assert notes(render_rst(disclose(f".. BEGIN AI SECTION model='{model}'", "rst"))) == expected


@pytest.mark.parametrize(
    "properties",
    [
        'prompt="""SECRET\nSECRET',
        'prompt="A "SECRET"\nSECRET',
        "model=\nprompt='SECRET'",
        "system_prompt=SECRET",
    ],
)
def test_a_broken_prompt_is_left_out_too(properties):
    assert "SECRET" not in disclose(f"<!-- @ai-generated {properties} -->", "markdown")


def test_source_code_loses_only_its_prompts():
    text = '# @ai-generated model=m prompt="""SECRET\n# SECRET"""\n# Adds.\nprompt = "kept"\n'
    expected = '# @ai-generated model=m …\n# …\n# Adds.\nprompt = "kept"\n'
    assert without_prompts(text, "code:python") == expected


@pytest.mark.parametrize("pages", [["# T\n\nText"], []])
def test_a_section_in_a_code_cell_is_disclosed_at_the_top(pages):
    code = "# @ai-generated\n# BEGIN AI SECTION model=m prompt='SECRET'\nx = 1\n# END AI SECTION"
    cells = [*map(nbformat.v4.new_markdown_cell, pages), nbformat.v4.new_code_cell(code)]
    notebook = nbformat.v4.new_notebook(cells=cells)
    published = disclose(nbformat.writes(notebook), "notebook")
    assert disclose_cells(notebook)
    nbformat.validate(notebook)
    assert notes(notebook.cells[0].source) == ["Parts of this page were written by AI (m)."]
    assert notebook.cells[1].source == code.replace("prompt='SECRET'", "…")
    assert json.loads(published) == notebook


def test_a_page_that_only_shows_a_label_is_untouched():
    text = "\ufeff# T\r\n\r\n`<!-- @ai-generated prompt='x' -->`\r\n"
    assert disclose(text, "markdown") == text


@pytest.mark.parametrize("label", ["<!-- {} -->", ".. {}"])
def test_a_listing_shows_no_prompt_of_a_docstring(label):
    label = label.format('@ai-generated model="m1" prompt="secretword"')
    code = f'def f():\n    """Add.\n\n    {label}\n\n    More.\n    """\n'
    listing = without_prompts(code, "code:python")
    assert "secretword" not in listing
    assert 'model="m1"' in listing and listing.count("\n") == code.count("\n")
    compile(listing, "a.py", "exec")
