import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from llm_residue import Settings, check_text, fix_text
from llm_residue.formats.table import format_of
from llm_residue.rules.labels.read import read_labels
from llm_residue.site.disclose import disclose

TAG, BEGIN, END = "# @partially-generated", "# BEGIN AI SECTION", "# END AI SECTION"


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        ([TAG, BEGIN, "x"], 2, 'never closed. Add "END AI SECTION"'),
        ([TAG, BEGIN, END, END], 4, 'closes no section. Add "BEGIN AI SECTION"'),
        ([END], 1, "closes no section"),
        ([TAG, BEGIN, BEGIN, END, END], 3, "inside the section that begins at line 2"),
        ([TAG, BEGIN, "x", BEGIN, END], 4, "inside the section that begins at line 2"),
        ([BEGIN, END, BEGIN, END], 1, 'Add a comment with "@partially-generated"'),
        ([TAG, BEGIN, '# prompt="""Add', "# two.", END], 3, 'Close the value of "prompt" with """'),
        ([TAG, BEGIN, '# note="Add', '# two."', END], 3, 'Close the value of "note" on its line'),
        ([TAG, f"{BEGIN} model=", END], 2, 'Give "model" a value'),
        ([TAG, f"{BEGIN} model= date=2025", END], 2, 'Give "model" a value'),
        ([TAG, f"{BEGIN} by=[1,", END], 2, "Close the bracket"),
        ([TAG, f"{BEGIN} model: gpt-4", END], 2, 'as key="value"'),
        ([TAG, BEGIN, '# prompt: "Add."', END], 3, 'as key="value"'),
        ([f'{TAG} prompt="Say "hi" now"'], 1, 'as key="value"'),
        ([f'{TAG} model="a"', '# model="b"'], 2, '"model" is set twice'),
    ],
)
def test_one_fault_gives_one_finding_with_its_repair(lines, line, words):
    (finding,) = check_text("\n".join(lines), "a.py")
    assert (finding.rule, finding.severity, finding.line) == ("ai-label", "warning", line)
    assert words in finding.message


@pytest.mark.parametrize(
    ("lines", "messages"),
    [
        ([f"{TAG} model=m", f"{BEGIN} date=2025", END], []),
        ([f"{TAG} model=m", BEGIN, END], ['"BEGIN AI SECTION" lacks date. Add date="…"']),
        (['# @ai-generated model=""'], ['"@ai-generated" lacks model and date.']),
    ],
)
def test_required_keys(lines, messages):
    found = check_text("\n".join(lines), "a.py", Settings(require_label_keys=("model", "date")))
    assert len(found) == len(messages)
    assert all(map(str.startswith, (finding.message for finding in found), messages))


def test_findings_name_the_model_of_their_section():
    token = "x = 1  # Fast. [cite: 1]"
    text = "\n".join([f"{TAG} model=m", token, BEGIN, token, END, token])
    named = [finding.message.endswith('written by "m".') for finding in check_text(text, "a.py")]
    assert named == [False, True, False]
    (finding,) = check_text(f"{token}\n# @ai-generated model=m", "a.py")
    assert finding.message.endswith('This file is labelled as written by "m".')


def test_a_prompt_is_never_residue_and_never_fixed():
    label = '# @ai-generated prompt="""Drop [cite: 1]\n# and [cite: 2]."""\n# Fast.'
    assert [finding.text for finding in check_text(f"{label} [cite: 3]", "a.py")] == ["[cite: 3]"]
    assert fix_text(f"{label} [cite: 3]", "a.py") == label


def test_files_without_a_cue_load_no_label_code():
    script = (
        "import sys, llm_residue; assert llm_residue.check_text('A [cite: 1]');"
        "print('llm_residue.rules.labels.marks' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


PIECES = [
    *("BEGIN AI SECTION", "END AI SECTION", "@ai-generated", "@partially-generated", "[cite: 1]"),
    *("model=", "prompt=", "x", " ", "\n", "\n\n", '"', '"""', "'", "[", "]", "\\", "`", "\t", "="),
    *(
        "# ",
        "\n# ",
        "/* ",
        " */",
        "// ",
        "<!-- ",
        " -->",
        "\n.. ",
        "\n   ",
        "> ",
        "---\n",
        "\n====\n",
    ),
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_without_a_crash(text):
    for name in ("a.py", "a.c", "a.md", "a.rst"):
        labels = read_labels(text, name)
        assert not labels or 0 <= labels.lines_by_model.total() <= labels.lines
        assert all(finding.text for finding in check_text(text, name))
        assert labels or "END" in text or disclose(text, format_of(name)) == text


@pytest.mark.parametrize("properties", ['model="m" prompt="x"', 'prompt="x" model=m'])
def test_a_page_comment_inside_a_script_comment(properties):
    [finding] = check_text(f"# <!-- @ai-generated {properties} -->\n# Text [cite: 2]\n", "a.py")
    assert finding.message.endswith('written by "m".')
