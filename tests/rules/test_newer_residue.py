"""Tool calls, read-tool notes, and residue that counts although it stands in code."""

import pytest
from residue import found, table

from llm_residue import check_text, fix_text

CLONE = "```sh\ngit clone https://github.com/yourusername/{}.git\n```\n"
TRAILERS = [
    "</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>",
    "</｜｜DSML｜｜parameter>\n</｜｜DSML｜｜invoke>",
    "<|close|>argument<|sep|><|close|>call<|sep|>",
    '</content>\n</xai:function_call">\n\n<xai:function_call name="ls">\n<parameter name="path">a',
    "</contents>\n</xai:function_call",
]


@pytest.mark.parametrize("trailer", TRAILERS)
@pytest.mark.parametrize(
    ("name", "text"), [("a.md", "Jobs run hourly."), ("a.py", "run()\n"), ("a.ts", "run();\n")]
)
def test_one_fix_removes_a_trailer(name, text, trailer):
    assert len(found("paste-debris", f"{text}{trailer}\n", name)) == 1
    assert fix_text(f"{text}{trailer}\n", name) == f"{text.rstrip()}\n"


def test_a_call_that_holds_content_is_not_deleted():
    page = '<invoke name="Write">\n<parameter name="content">A.\n\nB.</parameter>\n</invoke>\n'
    assert found("paste-debris", page)
    assert fix_text(page) == page


@pytest.mark.parametrize(
    ("name", "text", "tokens"),
    table(
        md=[
            "```python\nrun()  # Reads once ⟦[cite: 4]⟧\n```",
            "```js\nrun(); // Reads once⟦【4†source】⟧⟦【5†source】⟧\n```",
            "```\nrun()  # Reads once [cite: 4]\n```",
            "```python\nrun()  # [cite: 4]\n```",
            "```python\nrun()  # Reads [cite: 4] once\n```",
            "```python\nrun('# Reads once [cite: 4]')\n```",
            "```python\nclean(text)  # Removes markers like [cite: 4]\n```",
        ]
    ),
)
def test_token_after_a_samples_comment(name, text, tokens):
    assert found("citation-token", text, name) == tokens


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("install.md", CLONE.format("tides"), 1),
        ("README.md", CLONE.format("your-repo"), 1),
        ("git-basics.md", CLONE.format("your-repo"), 0),
        ("install.md", CLONE.format("tides") + "\n## Changes\n\nSend them from your fork.", 0),
        ("install.md", "Replace the account with yours:\n\n" + CLONE.format("tides"), 0),
        ("install.md", CLONE.format("tides").replace("yourusername", "<your-username>"), 0),
        ("install.sh", "git clone https://github.com/yourusername/tides.git\n", 0),
    ],
)
def test_clone_of_a_made_up_account(name, text, count):
    assert len(found("placeholder", text, name)) == count


@pytest.mark.parametrize(
    "text",
    [
        '```xml\n<invoke name="Read">\n<parameter name="a">b</parameter>\n</invoke>\n```',
        "The model ends each call with </xai:function_call>, and then waits.",
        "```text\n[Showing lines 1-40 of 95]\n```",
        "> The log said: connection refu...[truncated]",
    ],
)
def test_pages_about_tools_are_clean(text):
    assert check_text(text) == []
