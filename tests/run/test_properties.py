"""Residue from the forms' own examples, mixed at random with each format's markup."""

import json
import re
from contextlib import suppress
from pathlib import Path

import nbformat
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from llm_residue import FileError, check_text, fix_text
from llm_residue.formats.source import Source
from llm_residue.rules.forms.catalog import catalog
from llm_residue.run.fix.apply import compatible_edits

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)

FORMS = catalog().forms
SPACING = ["\n", "\n", "\n\n", " ", " ", "    ", "word", "Two words.", "é😀"]
MARKDOWN = ["# ", "- ", "1. ", "> ", "```", "`", "*", "**", "_", "|", "|-|", "---", "===", "<div>"]
RST = ["* ", "1. ", ".. ", ".. note:: ", "::", "``", "*", "**", "_", "====", "| ", ":a: ", ">>> "]
MARKUP = {
    "a.md": [*MARKDOWN, "<!--", "-->", ":::", "!!! note", "[a]: ", "[", "](x)", "\\", "```{note}"],
    "a.mdx": [*MARKDOWN, "{/*", "*/}", "import ", "<A b={1}>"],
    "a.rst": [*RST, "+--+", "== ==", "`", ".. _a: ", ".. [1] ", ".. raw:: html", "-a  "],
    "a.html": [
        "<p>",
        "</p>",
        "<pre>",
        "<code>",
        "<!--",
        "-->",
        "<a href='",
        "'>",
        "<td>",
        "<![",
        "&",
    ],
    "a.py": ["# ", "# ", "x = 1", '"""', "'", "\\"],
    "a.c": ["// ", "/* ", "*/", "*", "/", "int x;", '"', "\\"],
}
SUPPRESSIONS = [f"llm-residue: {verb}" for verb in ("off", "on", "ignore[citation-token]")]
ODD = ["\r\n", "\r", "\t", "\x0c", "\u2028", "\u200b", "\udce9", *SUPPRESSIONS]


def mixed(*kinds):
    return st.lists(st.one_of(*map(st.sampled_from, kinds)), max_size=14).map("".join)


def pages(name):
    fixable = [form.hit for form in FORMS if form.fix]
    return mixed([form.hit for form in FORMS], fixable, MARKUP[name], SPACING, SPACING + ODD)


files = st.sampled_from(list(MARKUP)).flatmap(lambda name: st.tuples(st.just(name), pages(name)))


def offsets(text, finding):
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    first, last = starts[finding.line - 1], starts[finding.end_line - 1]
    return first + finding.column - 1, last + finding.end_column - 1


@quick
@given(st.sampled_from([*MARKUP, "a.ipynb"]), st.text(), st.text())
def test_nothing_crashes(name, before, after):
    with suppress(FileError):
        assert len(fix_text(f"{before}[cite: 1]{after}", name)) <= len(before + after) + 9


@quick
@given(files)
def test_a_span_holds_its_text(file):
    name, text = file
    for finding in check_text(text, name):
        assert re.sub(r"\r\n?", "\n", text[slice(*offsets(text, finding))]) == finding.text


@quick
@given(files)
def test_fixing_is_idempotent_and_leaves_nothing_fixable(file):
    name, text = file
    fixed = fix_text(text, name)
    assert fix_text(fixed, name) == fixed
    assert not any(finding.fixable for finding in check_text(fixed, name))


@quick
@given(files)
def test_fixing_changes_only_the_reported_spans(file):
    """Besides spaces, the residue's own separator, markers or closing line may go."""
    name, text = file
    findings = check_text(text, name)
    outside = list(text)
    for finding in filter(lambda finding: finding.fixable, findings):
        start, end = offsets(text, finding)
        outside[start:end] = "\0" * (end - start)
    fixed = Source(text, Path(name)).edited(compatible_edits(findings, False)).text
    padding = re.compile(r"&#8203;|&amp;|[\s\u200b>?&:`*_#/\\]")
    kept = re.split("\0+", padding.sub("", "".join(outside)))
    assert re.fullmatch(".*".join(map(re.escape, kept)), padding.sub("", fixed))


@quick
@given(pages("a.md"), pages("a.py"), st.sampled_from([None, 1, 2]), st.booleans())
def test_a_fixed_notebook_is_valid_and_equals_its_fixed_cells(prose, code, indent, escaped):
    def saved(prose, code):
        cells = [
            nbformat.v4.new_markdown_cell(prose.splitlines(keepends=True), id="a"),
            nbformat.v4.new_code_cell(code, id="b"),
        ]
        cells[1].outputs = [nbformat.v4.new_output("stream", text="[cite: 1]")]
        return json.dumps(
            nbformat.v4.new_notebook(cells=cells), indent=indent, ensure_ascii=escaped
        )

    fixed = nbformat.reads(fix_text(saved(prose, code), "a.ipynb"), 4)
    nbformat.validate(fixed)
    if not re.search("llm-residue|@generated", prose + code):  # those reach across cells
        assert fixed == nbformat.reads(saved(fix_text(prose), fix_text(code, "a.py")), 4)


TOKENS = ["[cite: 1]", "[cite_start]", "【1†source】"]


@quick
@given(mixed(TOKENS, MARKDOWN, SPACING))
def test_markdown_keeps_its_blocks(text):
    def blocks(page):
        tokens = MarkdownIt("commonmark").enable("table").parse(page)
        return [t.tag or t.type for t in tokens if t.nesting >= 0 and t.type != "inline"]

    if not re.search(
        r"```.*[\]】]|[\]】] *```[a-zA-Z]", text
    ):  # freeing a fence is meant to change the page
        old, new = (
            [tag for tag in blocks(page) if tag not in ("p", "blockquote", "tbody", "tr", "td")]
            for page in (text, fix_text(text))
        )
        assert new == old


@quick
@given(mixed(TOKENS, RST, SPACING))
def test_sound_rst_keeps_its_blocks_and_stays_sound(text):
    def blocks(page):
        options = {"warning_stream": False, "halt_level": 5, "doctitle_xform": False}
        tree = publish_doctree(page, settings_overrides=options)
        found = (node for node in tree.findall(nodes.Element) if not isinstance(node, nodes.Inline))
        return [node.tagname for node in found if node.tagname != "paragraph"]

    fixed = fix_text(text, "a.rst")
    if fixed != text and "system_message" not in (old := blocks(text)):
        assert blocks(fixed) == old
