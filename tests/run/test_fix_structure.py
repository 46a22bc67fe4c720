"""What a fix tidies, and what it must leave to a person."""

import json

import pytest

from llm_residue import FileError, check_text, fix_text

T = "[cite: 1]"
S = "[cite_start]"


@pytest.mark.parametrize(
    ("name", "text", "fixed"),
    [
        ("a.md", f"One {T} {T}, two.", "One, two."),
        ("a.md", f"One {T}, {T}; {T}.", "One."),
        ("a.md", f"A ==b {T}== ^^c {T}^^ $d {T}$ e", "A ==b== ^^c^^ $d$ e"),
        ("a.md", f'Click "Save" {T}.', 'Click "Save".'),
        ("a.md", f"- ![a](a.png) {T}\n", "- ![a](a.png)\n"),
        ("a.rst", f".. csv-table::\n\n   a {T}, {T}, b\n", f".. csv-table::\n\n   a, {T}, b\n"),
        ("a.md", f"One ({T}, {T}) two", "One two"),
        ("a.md", f"One {T}, {S}two", "One, two"),
        ("a.md", f"Use {T}.gitignore for {T}$5", "Use .gitignore for $5"),
        ("a.md", "So::contentReference[oaicite:0]{index=0}\n", "So:\n"),
        ("a.md", f"一覧表{T}です。", "一覧表です。"),
        ("a.md", "| a |\n|-|\n| b |\n</content>\n", "| a |\n|-|\n| b |\n"),
        ("a.rst", f"A ** {T}=b\n", "A ** =b\n"),
        ("a.md", f"One {T}  \r\ntwo\r\n", "One  \r\ntwo\r\n"),
        ("a.md", f"\ufeff{T} One\rtwo {T}\r", "\ufeffOne\rtwo\r"),
        ("a.md", f"- {T} One\n  {T}\n- Two\n", "- One\n- Two\n"),
        ("a.md", f"One.{T} {T}Two.", "One. Two."),
        ("a.md", f"One. {T}{S}Two.", "One. Two."),
        ("a.md", f"One {T}[two](x).", "One [two](x)."),
        ("a.md", f"**{T} One {T}** {T}*two*", "**One** *two*"),
        ("a.md", f"* {S}**Name:** {S}`one` {T}.", "* **Name:** `one`."),
        ("a.md", f"# One {T}\n\n{S}**Two**{T}.\n", "# One\n\n**Two**.\n"),
        ("a.md", f"One\n\n{T}\n{T}\n\n{T}\n\nTwo\n", "One\n\nTwo\n"),
        ("a.md", f"One\n\n{T}", "One"),
        ("a.md", f"> One\n>\n> {T}\n\nTwo\n", "> One\n\nTwo\n"),
        ("a.md", f"| a | b |\n|-|-|\n| {T} | c {T} |\n", "| a | b |\n|-|-|\n| | c |\n"),
        ("a.md", f"```\nx\n``` {T}\n\nOne {T}.\n", "```\nx\n```\n\nOne.\n"),
        ("a.md", f"{S}```sh\nx\n```\n\nOne {T}.\n", "```sh\nx\n```\n\nOne.\n"),
        ("a.md", f"- A\n\n  {S}~~~c\n  x\n  ~~~\n", "- A\n\n  ~~~c\n  x\n  ~~~\n"),
        ("a.rs", "/// Thought for 12s\n/// One\nfn a() {}\n", "/// One\nfn a() {}\n"),
        ("a.md", f"{S}# One {T}\n", f"{S}# One\n"),
        ("a.rst", f"One {T}\n=============\n", "One\n=============\n"),
        ("a.rst", f"*{T} One {T}* and {T}``two``", "*One* and ``two``"),
        ("a.html", f"<p\n>{T}\nOne</p>", "<p\n>\nOne</p>"),
        ("a.c", f"/* One {T} */ int x;\n", "/* One */ int x;\n"),
        ("a.py", f"x = 1  # {T}\ny = 2\n", "x = 1  #\ny = 2\n"),
    ],
)
def test_fixes(name, text, fixed):
    assert fix_text(text, name) == fixed


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("a.md", f"{S}{block}\n") for block in ("# a", "- a", "1. a", "> a", "```", "<div>")),
        ("a.md", f"One\n{T} ===\n"),
        ("a.md", f"One\n--- {T}\n"),
        ("a.md", f"One\n- {T}\n"),
        ("a.md", f"## {T}\n"),
        ("a.md", f"{T}\n---\n"),
        ("a.md", f"{T}\n    One\n"),
        ("a.md", f"{T}\n2. One\n"),
        ("a.md", f"1. One\n\n{T}\n\n1. Two\n"),
        ("a.md", f"- One\n\n{T}\n\n      code\n"),
        ("a.md", f"a | b\n-|- {T}\n"),
        ("a.md", f"a | {T}\n-|-\n"),
        ("a.md", "a | b 【1†x|y】\n-|-|-\n"),
        ("a.md", f"[Note]: important {T}\n"),
        ("a.md", f"Wow!{S}[link](x)\n"),
        ("a.md", f"A `one`{T}`two`\n"),
        ("a.md", f"A **{T}** b\n"),
        ("a.md", f"**Note:**{T}One\n"),
        ("a.md", f"One \\ {T}\ntwo\n"),
        ("a.md", f"{T}\n\n---\nName: One\n\n---\n"),
        ("a.rst", f"A {S}``b c\n"),
        ("a.md", f"hourly{T}and\n"),
        ("a.md", f"Use [x]{T}(see below)\n"),
        ("a.md", f"hourly.{T}Then\n"),
        ("a.md", f"hourly, {T}.\n"),
        ("a.md", f"{{{T}{{ name }}}}\n"),
        ("a.md", f"See [{T}](https://example.org).\n"),
        ("a.md", "See [oaicite:1](https://example.org).\n"),
        ("a.md", "Tides lag [web:1].\n\n[web:1]: https://example.org\n"),
        ("a.md", f"!!! note\n\n    {T}\n"),
        ("a.rst", f"1. One\n{T}\n"),
        ("a.rst", f"One::\n{T}\n"),
        ("a.rst", f".. {S} One\n"),
        ("a.md", f"{S}```sh\nx\n\n```c\ny\n```\n"),
        ("a.mdx", f"{S}import duties rose.\n"),
        ("a.rst", f"{T}\n=========\n\nOne\n"),
        ("a.rst", f"Ab {T}\n==\n"),
        ("a.rst", f"{S}.. One\n"),
        ("a.rst", f"{S}* One\n"),
        ("a.rst", f"One:: {T}\n\n  Two\n"),
        ("a.rst", f"A *{T}* b\n"),
        ("a.rst", f"A name_{T} b\n"),
        ("a.rst", f".. note:: {T}\n"),
        ("a.rst", f".. note::\n\n   {T}\n\nOne\n"),
        ("a.rst", f"+-------------+\n| a {T} |\n+-------------+\n"),
        ("a.rst", f"=========== =\na {T} b\n=========== =\n"),
        ("a.html", f"<p>a <{T}b c</p>"),
        ("a.c", f"/* One *{T}/ two */\n"),
        ("a.c", f"// One \\ {T}\nint x;\n"),
        ("a.c", "/* One 【F:a */ int x; /* b】 */\n"),
        ("a.lua", f"--{S}[[ One\nx = 1\n"),
        ("a.py", '# (cite index="1-2">One\nx = "</cite>"\n'),
    ],
)
def test_a_fix_that_would_change_structure_is_not_offered(name, text):
    findings = [f for f in check_text(text, name) if f.rule == "citation-token"]
    assert findings
    assert not any(finding.fixable for finding in findings)
    assert fix_text(text, name) == text


@pytest.mark.parametrize(
    ("source", "fixed"),
    [
        ([f"{T}\n", "\n", "é"], ["é"]),
        (["é\n", "\n", T], ["é"]),
        (["a [cite:", " 1]", " é"], ["a", " é"]),
        ([T], [""]),
        (f"😀 {T}\r\né", "😀\r\né"),
    ],
)
@pytest.mark.parametrize("layout", [{"indent": 1, "ensure_ascii": False}, {"indent": 4}, {}])
def test_notebook_keeps_its_layout(source, fixed, layout):
    def notebook(text):
        cells = [{"cell_type": "markdown", "source": text}, {"cell_type": "raw", "source": T}]
        return json.dumps({"cells": cells}, **layout)

    assert fix_text(notebook(source), "a.ipynb") == notebook(fixed)


def test_endless_nesting_is_refused():
    with pytest.raises(FileError, match="more than 20 deep"):
        fix_text("One " + "[cite: " * 30 + "1]" * 30)


@pytest.mark.parametrize(
    ("encoding", "text", "fixed"),
    [
        ("cp932", f"一覧表{T}です。", f"一覧表{T}です。"),
        ("cp932", f"一覧表 {T}です。", "一覧表 です。"),
        (
            "gbk",
            "见https://e.org/a?utm_source=chatgpt.com了解。Python",
            "见https://e.org/a了解。Python",
        ),
        ("cp1252", f"Café. {T}", "Café."),
    ],
)
def test_an_edit_splits_no_character_of_another_encoding(encoding, text, fixed):
    stray = text.encode(encoding).decode("utf-8", "surrogateescape")
    assert fix_text(stray).encode("utf-8", "surrogateescape").decode(encoding) == fixed


def test_a_findings_edits_are_right_alone_in_a_crlf_buffer():
    text = f"\ufeffOne {T}\r\n\r\n{T}\r\n\r\nTwo {T} {T}.\r\n"
    results = []
    for finding in check_text(text):
        [edit] = finding.edits
        assert (finding.form, edit.safe) == ("gemini-cite", True)
        results.append(text[edit.start : edit.end])
    assert results == [f" {T}", f"{T}\r\n\r\n", f" {T} {T}", f" {T} {T}"]
