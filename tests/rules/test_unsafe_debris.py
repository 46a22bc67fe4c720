"""Lines of a chat window's own text go whole, but only with unsafe fixes."""

import pytest
from residue import reviewed

from llm_residue import check_text, fix_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Jobs\n\n**Gemini said:**\n\nHourly.\n", "# Jobs\n\nHourly.\n"),
        ("ChatGPT said:\nHourly.\n", "Hourly.\n"),
        ("Hourly.\n\n---\n\nChatGPT can make mistakes. Check important info.\n", "Hourly.\n"),
        (
            "Hourly.\n\nRetry\n\nMore.\n\nUse code [with caution](https://e.org/faq).\n",
            "Hourly.\n\nRetry\n\nMore.\n",
        ),
        (
            "A.\n\nAI-generated code. Review and use carefully. More info on FAQ.\n\nB.\n",
            "A.\n\nB.\n",
        ),
        ("Run:\n\nshell\n\nCopyEdit\n\n`make all`\n", "Run:\n\n`make all`\n"),
        ("Run:\r\n\r\nsh\r\n\r\nCopy code\r\n\r\n`make`\r\n", "Run:\r\n\r\n`make`\r\n"),
    ],
)
def test_the_line_goes(text, expected):
    assert fix_text(text) == text
    assert reviewed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "You said:\n\nWhen?\n\nChatGPT said:\n\nHourly.\n",  # nothing else says who speaks
        "Run:\n\nsh\nCopy\nEdit\nmake all\n",  # the code needs a fence first
        "Run:\n\nsh\n\nCopy code\n\nmake all\n",
        "Run:\n\nshCopy code\nmake all\n",
        "Hourly.\n\nSource: Conversation with Bing, 3/4/2024\n(1) Cron. https://e.org\n",
        "make all\n\nUse code with caution. Then run the tests.\n",
        "Hourly. ChatGPT can make mistakes. Check important info.\n",
    ],
)
def test_what_needs_more_than_a_deletion_stays(text):
    assert check_text(text)
    assert reviewed(text) == text
