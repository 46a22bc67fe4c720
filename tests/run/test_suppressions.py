import json

import pytest

from llm_residue import Settings, check_text

T = "[cite: 1]"
IGNORE = "llm-residue: ignore[citation-token]"


def found(text, name="a.md", **settings):
    return [(f.rule, f.line) for f in check_text(text, name, Settings(**settings))]


COMMENTS = [
    ("a.md", "<!-- {} -->", "a {}"),
    ("a.md", "<!--\n{}\n-->", "a {}"),
    ("a.md", "[//]: # ({})", "a {}"),
    ("a.md", "% {}", "a {}"),
    ("a.qmd", "<!-- {} -->", "a {}"),
    ("a.mdx", "{{/* {} */}}", "a {}"),
    ("a.rst", ".. {}", "a {}"),
    ("a.html", "<!-- {} -->", "<p>a {}</p>"),
    ("a.py", "# {}", "# a {}"),
    ("a.js", "// {}", "// a {}"),
    ("a.css", "/* {} */", "/* a {} */"),
    ("a.sql", "-- {}", "-- a {}"),
    ("a.yml", "# {}", "a: 1  # a {}"),
]


@pytest.mark.parametrize(("name", "comment", "body"), COMMENTS)
@pytest.mark.parametrize(
    ("blocks", "left"),
    [
        ([1, "ignore[citation-token]", 2, 3], [1, 3]),
        ([1, "off", 2, 3, "on", 4], [1, 4]),
        ([1, "off[citation-token]", 2], [1]),
        ([1, "ignore-file", 2], []),
    ],
)
def test_every_format(name, comment, body, blocks, left):
    text = "\n\n".join(
        body.format(f"[cite: {b}]") if isinstance(b, int) else comment.format(f"llm-residue: {b}")
        for b in blocks
    )
    assert [f.text for f in check_text(text, name)] == [f"[cite: {n}]" for n in left]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.md", f"a {T} <!-- {IGNORE} -->\nb {T}", 2),
        ("a.md", f"<!-- {IGNORE} -->\n- a {T}\n- b {T}\n\nc {T}", 5),
        ("a.md", f"<!-- {IGNORE} -->\n\na | b\n-|-\nc | d {T}\n\ne {T}", 7),
        ("a.md", f"<!-- {IGNORE} -->\n<!-- why -->\n\na\nb {T}\n\nc {T}", 7),
        ("a.md", f"<!-- {IGNORE} -->\n- a {T}\n\n<!-- next -->\n- b {T}", 5),
        ("a.js", f"f();// a {T} // {IGNORE}\n// b {T}", 2),
        ("a.py", f"# {IGNORE}\nx = 1  # a {T}\ny = 2  # b {T}", 3),
    ],
)
def test_reach(name, text, line):
    assert found(text, name) == [("citation-token", line)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "llm-residue: ignore-file\n\na"),
        ("a.md", "`<!-- llm-residue: ignore-file -->`\n\na"),
        ("a.md", "```\n<!-- llm-residue: off -->\n```\na"),
        ("a.py", 'x = """\n.. llm-residue: off\n\n<!-- llm-residue: ignore[elision] -->\n"""\n# a'),
        ("a.py", '# "llm-residue: off" or <!-- llm-residue: off --> stops it\n# a'),
        ("a.yml", "# llm-residue: stops pasted text\n# a"),
    ],
)
def test_a_mention_does_nothing(name, text):
    assert [rule for rule, _ in found(f"{text} {T}", name)] == ["citation-token"]


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ("ignore[elision]", "hides no elision finding"),
        ("ignore", "names no rule"),
        ("ignore[citation-tokens]", "citation-token"),
        ("off", "hides nothing"),
        ("on", "ends no such"),
        ("disable", "is no suppression"),
    ],
)
def test_unused(directive, cause):
    [finding] = check_text(f"<!-- llm-residue: {directive} -->\n\nClean.")
    assert finding.rule == "unused-suppression"
    assert cause in finding.message


@pytest.mark.parametrize(
    "directive",
    [
        "ignore[elision]",
        "off",
        "ignore[unknown-link]",
        "ignore[banned-phrase]",
        "ignore[placeholder, unused-suppression]",
    ],
)
def test_a_rule_that_did_not_run_is_not_judged(directive):
    assert found(f"<!-- llm-residue: {directive} -->\n\nClean.", severity={"elision": "off"}) == []


def test_only_a_build_can_judge_a_suppression_of_a_macro():
    assert found(f"<!-- {IGNORE} -->\n{{{{ reply() }}}}\n\n<!-- {IGNORE} -->\nClean.") == [
        ("unused-suppression", 4)
    ]


def test_per_file_ignores(project, check_json):
    text = f"a {T} <!-- {IGNORE} -->\n\nb {T}"
    settings = 'per_file_ignores = { "a.md" = ["citation-token"] }'
    project({".llm-residue.toml": settings, "a.md": text, "b.md": text})
    assert [(f["path"], f["line"]) for f in check_json()[1]["findings"]] == [("b.md", 3)]


def test_on_ends_only_the_rules_that_it_names():
    text = f"<!-- llm-residue: off[citation-token] -->\n<!-- llm-residue: on[elision] -->\n\na {T}"
    assert found(text) == [("unused-suppression", 2)]


def test_notebook_tag_and_range():
    sources = [
        f"a {T}",
        "<!-- llm-residue: off -->",
        f"a {T}",
        "<!-- llm-residue: on -->",
        f"a {T}",
    ]
    cells = [{"cell_type": "markdown", "source": source} for source in sources]
    cells[0]["metadata"] = {"tags": ["llm-residue-ignore"]}
    assert [f.cell for f in check_text(json.dumps({"cells": cells}), "a.ipynb")] == [5]


@pytest.mark.parametrize(
    ("name", "container"),
    [
        ("a.md", '!!! note "Title"\n    A [cite: 1]\n\n    B [cite: 1]'),
        ("a.md", '=== "Tab"\n\n    A [cite: 1]\n\n    B [cite: 1]'),
        ("a.md", ":::{note}\nA [cite: 1]\n\nB [cite: 1]\n:::"),
        ("a.md", "```{note}\nA [cite: 1]\n\nB [cite: 1]\n```"),
        ("a.rst", ".. note::\n\n   A [cite: 1]\n\n   B [cite: 1]"),
    ],
)
def test_ignore_covers_a_whole_admonition(name, container):
    comment = ".. {}" if name == "a.rst" else "<!-- {} -->"
    ignore = comment.format("llm-residue: ignore[citation-token]")
    text = f"{ignore}\n\n{container}\n\nC [cite: 2]\n"
    assert [finding.text for finding in check_text(text, name)] == ["[cite: 2]"]


@pytest.mark.parametrize(
    "written", ["off(elision)", "off elision", "off: elision, placeholder", "ignore-file[elision"]
)
def test_miswritten_rules_do_not_switch_off_all_rules(written):
    findings = check_text(f"<!-- llm-residue: {written} -->\n\nA [cite: 1]")
    assert [finding.rule for finding in findings] == ["unused-suppression", "citation-token"]


@pytest.mark.parametrize("remark", ["(placeholder names are meant)", "-- a quoted chat"])
def test_a_remark_may_follow_off(remark):
    assert check_text(f"<!-- llm-residue: off {remark} -->\n\nA [cite: 1]") == []


@pytest.mark.parametrize(
    ("line", "findings"),
    [
        ("title: 'a # llm-residue: off'", 1),
        ("title: C# and @generated files", 1),
        ('title: It\'s "a"  # llm-residue: off', 0),
        ("# @generated\ntitle: A", 0),
    ],
)
def test_only_a_comment_in_front_matter_suppresses(line, findings):
    assert len(check_text(f"---\n{line}\n---\n\nA [cite: 1]")) == findings


@pytest.mark.parametrize(
    ("comment", "skipped"),
    [
        ("@generated", True),
        ("This file is automatically @generated by Cargo.", True),
        ("Do not edit: @generated by protoc", True),
        ("DO NOT EDIT @generated", True),
        ("Not @generated: edit by hand", False),
        ("This file is not @generated", False),
        ("This file is no longer @generated", False),
        ("Skip the files marked @generated", False),
        ('"@generated" marks a file', False),
    ],
)
@pytest.mark.parametrize(("name", "page"), [("a.md", "<!-- {} -->\n\n"), ("a.py", "# {}\n\n# ")])
def test_only_a_mark_says_that_a_file_is_generated(name, page, comment, skipped):
    assert bool(found(f"{page.format(comment)}a {T}", name)) != skipped


@pytest.mark.parametrize("on", ["llm-residue: On", "LLM-Residue: ON", "llm_residue : on"])
def test_on_however_it_is_spelled(on):
    text = f"<!-- llm-residue: off -->\na {T}\n\n<!-- {on} -->\nb {T}"
    assert found(text) == [("citation-token", 5)]


def test_off_with_a_capital_is_reported_and_hides_nothing():
    text = f"<!-- llm-residue: Off -->\na {T}"
    assert found(text) == [("unused-suppression", 1), ("citation-token", 2)]


@pytest.mark.parametrize(
    ("name", "first", "second"),
    [
        ("a.md", "|a|\n|-|\n|x {0}|\n|y {0}|", "| |\n|-|\n|z {0}|"),
        ("a.md", "> x {0}\n>\n> y {0}", "> z {0}"),
        ("a.md", "- x {0}\n\n  1. w {0}\n\n- y {0}", "1. z {0}"),
        ("a.html", "<table><tr><td>x {0}<tr><td>y {0}</table>", "<table><tr><td>z {0}</table>"),
        ("a.rst", "- x {0}\n\n- y {0}", "1. z {0}"),
        ("a.rst", *["+-------------+\n| x {0} |\n+-------------+"] * 2),
    ],
)
def test_ignore_covers_one_table_quote_or_list(name, first, second):
    comment = f".. {IGNORE}" if name == "a.rst" else f"<!-- {IGNORE} -->"
    text = f"{comment}\n\n{first.format(T)}\n\n{second.format('[cite: 2]')}\n"
    assert [finding.text for finding in check_text(text, name)] == ["[cite: 2]"]


@pytest.mark.parametrize(("name", "leader"), [("a.py", "#"), ("a.js", "//"), ("a.sql", "--")])
def test_a_suppression_is_no_part_of_the_comment_below(name, leader):
    text = f"{leader} llm-residue: ignore[{{}}]\n{leader} Would you like me to add a plot?\nx\n"
    assert found(text.format("chat-phrase"), name) == []
    assert found(text.format("elision"), name) == [("unused-suppression", 1), ("chat-phrase", 2)]


@pytest.mark.parametrize(
    "above",
    [
        "<!-- non-@generated file -->",
        "<!-- Note: @generated files live in gen/ -->",
        "<!-- By hand (@generated files are in api/) -->",
        "<!-- llm-residue: off -->\n\nOne [cite: 2]\n\n<!-- llm-residue on -->",
    ],
)
def test_a_near_miss_hides_nothing_below_it(above):
    assert [finding.text for finding in check_text(f"{above}\n\nTwo [cite: 1]")] == ["[cite: 1]"]


def test_a_comment_counts_wherever_a_long_text_is_cut_for_the_search(monkeypatch):
    for piece in range(1, 30):
        monkeypatch.setattr("llm_residue.model.text._PIECE", piece)
        assert check_text(f"# One {T}  # {IGNORE}\n", "a.py") == []
