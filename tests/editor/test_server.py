import json
import sys
from pathlib import Path

from lsprotocol import types

from llm_residue import fix_text
from llm_residue.commands.cli import main

A, B = "[cite: 1]", "[cite: 2]"


def test_diagnostics_follow_the_text_and_go_when_it_is_closed(editor):
    assert not editor.open("a.md", "Jobs run.\n")
    for typed in range(1, 50):
        editor.type(f"Jobs run {A}.\n\nBy [Your Name].\n"[: typed + 4])
    found = editor.diagnostics()
    assert editor.marked(found) == [A, "[Your Name]"]
    assert [(d.code, d.severity) for d in found] == [("citation-token", 1), ("placeholder", 2)]
    document = types.TextDocumentIdentifier(editor.uri)
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(document))
    editor.version = None
    assert not editor.diagnostics()


def test_columns_and_line_ends(editor):
    text = f"\ufeff😀 a {A}\r\n\r\nb\u2028c\x0cd\r\n\r\n😀😀 é {B} e\r\n"
    found = editor.open("a.md", text)
    assert editor.marked(found) == [A, B]
    assert (found[1].range.start.line, found[1].range.start.character) == (4, 7)
    fix, suppress, everything = editor.actions(4)
    assert editor.result_of(fix) == text.replace(f" {B}", "")
    comment = "<!-- llm-residue: ignore[citation-token] -->"
    assert editor.result_of(suppress) == text.replace(" e\r", f" e {comment}\r")
    assert editor.result_of(everything) == fix_text(text)
    assert [action.is_preferred for action in (fix, suppress)] == [True, False]


def test_a_client_that_counts_bytes_and_knows_versions(start_editor):
    editor = start_editor(
        general=types.GeneralClientCapabilities(position_encodings=["utf-8"]),
        workspace=types.WorkspaceClientCapabilities(
            workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
        ),
    )
    assert editor.open("a.md", f"😀é {A}")[0].range.start.character == 7
    assert editor.actions(0)[0].edit.document_changes[0].text_document.version == 1


def test_actions_are_for_the_newest_text_and_the_cursor_comes_first(editor):
    editor.open("a.md", "Clean.\n")
    editor.type(f"New.\n\na {A} b {B}\n")
    assert editor.result_of(editor.actions(2, 16)[0]) == f"New.\n\na {A} b\n"
    assert not editor.actions(0)


def test_fix_all_makes_only_safe_edits_and_can_be_asked_for_anywhere(editor):
    editor.open("a.md", f"# Jobs\n\nThey run {A}.\n\nI hope this helps!\n")
    for kind in ("source", "source.fixAll", "source.fixAll.llm-residue"):
        [action] = editor.actions(0, only=[kind])
        assert editor.result_of(action) == "# Jobs\n\nThey run.\n\nI hope this helps!\n"
    assert {action.kind for action in editor.actions(2, only=["quickfix"])} == {"quickfix"}


def test_an_unsafe_fix_is_marked_not_preferred_and_left_out_of_fix_all(editor):
    label = "ChatGPT said:\n\n"
    editor.open("a.md", f"# Jobs\n\n{label}They run {A}.\n")
    fix, _, everything = editor.actions(2)
    assert "unsafe" in fix.title
    assert not fix.is_preferred
    assert editor.result_of(fix) == editor.text.replace(label, "")
    assert editor.result_of(everything) == editor.text.replace(f" {A}", "")


def test_it_follows_settings_and_baseline_on_disk(editor, project):
    text = f"a {A}\n\nBy [Your Name].\n"
    project({"docs/a.md": text})
    assert len(editor.open("docs/a.md", text)) == 2
    project({".llm-residue.toml": 'severity = { placeholder = "off" }'})
    assert editor.marked(editor.diagnostics()) == [A]
    main(["check", "--write-baseline"])
    assert not editor.diagnostics()
    editor.type(f"b {A}\n\n{text}")
    assert [found.range.start.line for found in editor.diagnostics()] == [0]
    project({"new": 'exclude = ["docs"]', "broken": "exclde = []"})
    Path("new").replace(".llm-residue.toml")
    assert not editor.diagnostics()
    assert not editor.actions(0)
    Path("broken").replace(".llm-residue.toml")
    [error] = editor.diagnostics()
    assert ".llm-residue.toml" in error.message
    assert "exclde" in error.message


def test_the_name_picks_the_format(editor):
    assert editor.marked(editor.open("a b%.py", f'x = "{A}"  # a {B}', "python")) == [B]
    assert editor.marked(editor.open("untitled:Untitled-1", f"`{A}` a {B}")) == [B]
    assert not editor.open("a.csv", f"a {A}", "csv")
    assert "NUL" in editor.open("a.md", "abc\0")[0].message


def test_a_notebook_that_is_open_as_json(editor):
    cells = [{"cell_type": "markdown", "source": ["é\n", f'"a" {A}\n', "b"]}]
    text = json.dumps({"cells": cells}, indent=1)
    [found] = editor.open("a.ipynb", text, "json")
    assert editor.marked([found]) == [A]
    fixed = editor.result_of(editor.actions(found.range.start.line)[0])
    assert fixed == text.replace(f" {A}", "")


def test_a_notebook_as_jupyterlab_sends_it(editor, project):
    cells = [
        {"cell_type": "markdown", "source": "Old [cite: 8]"},
        {"cell_type": "markdown", "source": "Meant [cite: 9]", "metadata": {}},
    ]
    cells[1]["metadata"]["tags"] = ["llm-residue-ignore"]
    project({"nb/a.ipynb": json.dumps({"cells": cells})})
    main(["check", "--write-baseline"])
    joined = f"Old [cite: 8]\n\n\nMeant [cite: 9]\n\n\nNew {A}\n"
    for folder in ("", ".virtual_documents/"):
        found = editor.open(f"{folder}nb/a.ipynb.python-markdown.md", joined)
        assert editor.marked(found) == [A]
        found = editor.open(f"{folder}nb/a.ipynb", f'x = "{A}"\n\n\n# Plot it {B}\n', "python")
        assert editor.marked(found) == [B]


def test_without_pygls(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert main(["server"]) == 2
    assert '"lsp" extra' in capsys.readouterr().err
