import pytest
from residue import found, table

from llm_residue import check_text, fix_text

DEBRIS = table(
    md=[
        '⟦<invoke name="read">\n<parameter name="filePath">a.md</parameter>\n</invoke>⟧',
        "Run:\n\npowershell\n\n⟦Copy code⟧\n\ndir",
        "1. Run:\n   bash\n   ⟦Copy\n   Edit⟧\n   make",
        "json\n⟦Copy\nDownload⟧\n{}",
        "Python\n\n⟦Collapse\n\nWrap\n\nCopy⟧\nrun()",
        "python\n⟦Always show details⟧\nrun()",
        "bash\n⟦Копировать код⟧\nmake",
        "bash\n⟦复制\n编辑⟧\nmake",
        "Run this: bash ⟦Copy code⟧ make all",
        "yaml⟦Copiar código⟧debug: true",
        "```\n⟦Copy⟧npm install\n```",
        "**⟦You said:⟧**\n\nHow?\n\n## ⟦Gemini said⟧",
        "⟦Thought for a few seconds⟧",
        "make all ⟦Use code with caution.⟧",
        "⟦Gemini can make mistakes, so double-check⟧ it",
        "⟦NotebookLM can be inaccurate; please double⟧ check its responses.",
        "Done.\n\n⟦Regenerate response⟧",
        "⟦<think>⟧Okay, a schedule.</think>\n\nJobs run hourly.",
        "That should do.⟦</think>⟧Jobs run hourly.",
        "Reasoning sits in `<think>`.\n\n⟦</think>⟧",
        "Done.⟦<|eot_id|>⟧",
        "Feeds have a `<content>` element.\n⟦</content>⟧\n",
        "Done.\n⟦</content>\n</invoke>⟧\n\n## Added later",
        '⟦<xaiArtifact artifact_id="a1" title="a.md">⟧\n\nDone.\n\n</xaiArtifact>',
        "[plot]: ⟦sandbox:/mnt/data/plot.png⟧",
        "⟦http://googleusercontent.com/immersive_entry_chip/0⟧",
        "Sure! Here it is:\n\n⟦```markdown⟧\n# Jobs\n```",
        "⟦```md⟧\n# Jobs\n```\n\nGood luck.",
    ],
    rst=["Get `it <⟦sandbox:/mnt/data/a.zip⟧>`_.", "Edit ⟦[a.py](http://_vscodecontentref_/1)⟧."],
    html=[
        '<h5 class="sr-only">⟦You said:⟧</h5>',
        '<p ⟦class="font-claude-response-body wide"⟧>Hi</p>',
        "<pre><code>⟦Copy⟧import os</code></pre>",
    ],
    py=["# python\n# ⟦Copy code⟧\nrun()\n"],
)

LOOK_ALIKES = table(
    md=[
        "Press\nCopy code\nto take the sample.",
        "- python\n- Copy code",
        "For bash, Copy code samples as they are.",
        "```\nrun()\nCopyimport os\n```",
        "It was just as\nYou said:\nslow.",
        "### Thought for 5 minutes",
        "**Warning:** Use code with caution.",
        "This is a draft. Use code with caution.",
        'The footer reads "ChatGPT can make mistakes. Check important info."',
        "Steps:\n\nExport to Sheets\n\nShare it.",
        "Models wrap reasoning in <think> and </think> tags.",
        "Assistant:\n<think>\nHm.\n</think>",
        "<|im_start|>user\nHello<|im_end|>",
        "The stop token is <|endoftext|>",
        "<content>\n\nJobs\n\n</content>",
        "Such models write\n</think>\nwhen they finish.",
        "Done.  Next:\n\nExport to Sheets",
        "Links to sandbox:/mnt/data/ files are dead.",
        '```js id="step01"\nrun()\n```\n\n```js id="config"\nrun()\n```',
        "Here is an example of your table:\n\n```markdown\n# Jobs\n```",
        "---\ntitle: Tables\n---\n\n```md\n| a |\n```",
        "```\nDone.\n</content>\n```",
    ],
    mdx=['<FollowUp label="Next" query="retries" />'],
    html=["<footer>\nAI responses may include mistakes.\n</footer>"],
    py=[
        "# Copiar código\n# Strip everything up to\n# </think>\n",
        "# python\n# Copy code to the image\n",
        "# 安装python\n# 复制代码\n",
    ],
)

FIXES = [
    ("*Thought for 4s*\n\nDone.\n", "Done.\n"),
    ("| a | b |\n|---|---|\n| 1 | 2 |\nExport to Sheets\n", "| a | b |\n|---|---|\n| 1 | 2 |\n"),
    ('Done.</content>\r\n<parameter name="filePath">/a/b.md\r\n', "Done.\r\n"),
    ("Done.\n</content>\n<line_count>1</line_count>\n</write_to_file>\n", "Done.\n"),
    ("```sh\nmake\n```</content>\n", "```sh\nmake\n```\n"),
    ("Done.\n</content>\n\nMore.\n", "Done.\n</content>\n\nMore.\n"),
    (
        'Done.\n\n<ElicitationsGroup message="Next?">\n'
        '  <Elicitation label="a" query="b"/>\n</ElicitationsGroup>\n',
        "Done.\n",
    ),
    ("See [`[id].tsx`](cci:7://file:///c:/App%20(x86)/a.tsx:0:0-0:0).", "See `[id].tsx`."),
    ("Ask about [tides](ca://s?q=Tell_me_more).", "Ask about tides."),
    (
        '```sh id="p0x3vb"\na\n```\n\n```sh id="ratoke"\nb\n```\n',
        "```sh\na\n```\n\n```sh\nb\n```\n",
    ),
    ("````markdown\n# A\n\n```sh\nb\n```\n````\n", "# A\n\n```sh\nb\n```\n"),
    ("```markdown\n# A\n\n```sh\nb\n```\n```\n", "# A\n\n```sh\nb\n```\n"),
    ("```md\n# A\n```\n\nText.\n\n```\nb\n```\n", "```md\n# A\n```\n\nText.\n\n```\nb\n```\n"),
    ('<img src="https://r2cdn.perplexity.ai/pplx-full-logo.png"/>\n\n# A\n', "# A\n"),
]


@pytest.mark.parametrize(("name", "text", "debris"), DEBRIS + LOOK_ALIKES)
def test_debris(name, text, debris):
    assert found("paste-debris", text, name) == debris


@pytest.mark.parametrize(("text", "fixed"), FIXES)
def test_fix(text, fixed):
    assert found("paste-debris", text)
    assert fix_text(text) == fixed


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.md", "```sh\npython [a.py](http://_vscodecontentref_/0)\n```\n"),
        ("page.md", "```\nThis block is not supported on your current device yet.\n```\n"),
    ],
)
def test_debris_in_code_counts_on_request(name, text):
    assert not found("paste-debris", text, name)
    assert found("paste-debris", text, name, code_blocks=True)


@pytest.mark.parametrize(
    ("label", "tag", "is_debris"),
    [("HTML", "html", False), ("Python", "python", False), ("HTML", "", True), ("go", "go", True)],
)
def test_a_capitalised_name_over_a_tagged_block_is_a_caption(label, tag, is_debris):
    assert bool(check_text(f"Try it:\n\n{label}\n\n```{tag}\nx\n```\n", "a.md")) == is_debris
