"""A large notebook gives what it would give if it were read whole."""

import json
import tracemalloc
from functools import partial
from pathlib import Path

import pytest

from llm_residue import Settings
from llm_residue.formats import large_notebook
from llm_residue.formats.large_notebook import LargeNotebook
from llm_residue.formats.source import Source, read_source
from llm_residue.model.errors import FileError
from llm_residue.model.text import decode
from llm_residue.run.check import check_source
from llm_residue.run.fix.apply import fix_source

TOKEN = "[cite: 7]"
PATH = Path("a.ipynb")
check = partial(check_source, settings=Settings())
DEEP = json.loads("[" * 40 + "]" * 40)
OUTPUTS = [
    {"output_type": "stream", "text": ["完了 🎉\n", f'"outputs": [ \\ {TOKEN}\n']},
    {"data": {"application/json": {"outputs": [1.5e-7, float("nan"), None, True, {}]}}},
]


def notebook(outputs=OUTPUTS, **layout):
    cells = [
        {"cell_type": "code", "outputs": outputs, "source": [f"a = 1  # One {TOKEN}\n", "b"]},
        {"attachments": {"a.png": {"image/png": "AAAA"}}, "cell_type": "markdown", "source": "é"},
        {"cell_type": "markdown", "source": ['Say `"outputs": [1]`.\n', f"Two 🎉 {TOKEN}."]},
        {"cell_type": "code", "outputs": [], "source": f"# Three {TOKEN}"},
    ]
    return json.dumps({"metadata": {"widgets": {"state": outputs}}, "cells": cells}, **layout)


SAVED = notebook(indent=1, ensure_ascii=False).encode()
FILES = {
    "as Jupyter saves it": SAVED,
    "one line of ASCII": notebook().encode(),
    "BOM and CRLF": b"\xef\xbb\xbf" + SAVED.replace(b"\n", b"\r\n"),
    "stray bytes in an output": SAVED.replace("完".encode(), b"\xe9\xf0\x9f"),
    "deep outputs": notebook(DEEP, indent=1).encode(),
}


@pytest.mark.parametrize("piece", [1, 7, 1000])
@pytest.mark.parametrize("data", FILES.values(), ids=FILES)
def test_findings_fixes_and_notices_are_the_same(data, piece, monkeypatch):
    monkeypatch.setattr(large_notebook, "PIECE", piece)
    large, whole = LargeNotebook(data, PATH, "notebook"), Source(decode(data), PATH)
    findings = check(large)
    assert len(findings) == 3
    assert findings == check(whole)
    assert list(map(large.span_of, findings)) == list(map(whole.span_of, findings))
    assert (large.text, large.notices) == (whole.text, whole.notices)
    assert fix_source(large, check)[0].data == fix_source(whole, check)[0].data != data


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'     "text"', b'<<<<<<< HEAD\n     "text"'),
        (b'"stream",', b'"stream"'),
        (b"true,", b"true,,"),
        (b"stream", b"str\0eam"),
        (b"stream", b"str\\eam"),
        (b'"b"', b'"b'),
    ],
)
def test_broken_json_gets_the_same_error(old, new):
    data = SAVED.replace(old, new)
    with pytest.raises(FileError) as whole:
        Source(decode(data), PATH)
    with pytest.raises(FileError) as large:
        LargeNotebook(data, PATH, "notebook")
    assert large.value.message == whole.value.message


def test_its_outputs_are_never_held_as_text(tmp_path):
    path = tmp_path / PATH
    lines = [{"output_type": "stream", "text": ["🎉 " + "done " * 50] * 40_000}]
    path.write_text(notebook(lines, ensure_ascii=False), "utf-8")
    check(Source(notebook(), PATH))  # imports are no part of it
    tracemalloc.start()
    findings = check(read_source(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(findings) == 3
    assert peak < 2 * path.stat().st_size
