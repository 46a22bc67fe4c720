"""The unsafe fix of `chat-phrase` deletes what talks to the asker, and never the page's content."""

import json
from pathlib import Path

import pytest
from residue import reviewed

from llm_residue import Settings, check_text, fix_text
from llm_residue.formats.source import Source
from llm_residue.rules.wording.deletion import deletion

PAGE = "# Jobs\n\nThey run hourly.\n"
OFFER = "Let me know if you'd like me to add a diagram!"
OPTIONS = "Would you like me to add:\n\n- a diagram\n- a table of exit codes\n"
OPENER = "Certainly! Here is a guide to the scheduler:"


@pytest.mark.parametrize(
    "text",
    [
        f"{OPENER}\n\n{PAGE}",
        f"{OPENER}\n\n---\n\n{PAGE}",
        f"{OPENER}\n---\n\n{PAGE}",
        f"{PAGE}\n{OFFER}\n",
        f"{PAGE}\n\n***\n\n**{OFFER}** 🚀\n\n\n",
        f"{PAGE}\n> {OFFER}\n",
        f"{PAGE[:-1]} {OFFER}\n",
        f"{PAGE}{OFFER}\n",
        f"{PAGE}\n---\n\n{OPTIONS}",
        f"{PAGE}\n{OPTIONS}\nJust tell me!\n",
        f"{PAGE[:-1]} {OPTIONS}",
        f"{PAGE}\n## Next steps\n\n{OPTIONS}",
        f"{PAGE}\nWould you like me to add a diagram? That would make it clearer.\n",
        f"{OPENER[:-1]}. I've kept every point. This will help you revise.\n\n---\n\n{PAGE}",
        f"{PAGE}\nIf you want, I can also add:\n\n✅ A diagram\n✅ A table\n\nJust tell me!\n",
        f"{PAGE}\n{OPTIONS}\nWhich one should I write first?\n",
        f"{PAGE}\n## Next step\n\n{OPTIONS}\nChatGPT can make mistakes. Check important info.\n",
        f"{PAGE}\n# Optional extras\n\n{OFFER}\n",
        f"{PAGE}\n{OFFER}\n\nOr is a table better?\n",
        f"{PAGE}\nХочешь — сделаю короткую шпаргалку по этой теме.\n",
        f"{PAGE}\n¿Quieres que te prepare un ejemplo con Docker?\n",
        f"{PAGE}\nЕсли хочешь, могу подготовить шпаргалку по этой теме.\n",
        f"{PAGE}\n如果你需要，我可以帮你整理一份表格。\n",
    ],
)
def test_chat_goes_with_what_it_would_leave_dangling(text):
    assert fix_text(text) == text
    assert reviewed(text) == PAGE
    assert reviewed("\ufeff" + text.replace("\n", "\r\n")) == "\ufeff" + PAGE.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{PAGE}\n---\n\n{OFFER}\n\n---\n\n## Logs\n", f"{PAGE}\n---\n\n## Logs\n"),
        (f"{PAGE}\n{OFFER}\n\n---\n\n## Logs\n", f"{PAGE}\n---\n\n## Logs\n"),
        (f"{PAGE}\n{OFFER}", PAGE[:-1]),
        (f"{PAGE}\n---\n\n{OFFER}\n\n[1]: https://e.org\n", f"{PAGE}\n[1]: https://e.org\n"),
        (f"{OPENER}\n\n---\ntitle: Jobs\n---\n\n{PAGE}", f"---\ntitle: Jobs\n---\n\n{PAGE}"),
        (f"---\ntitle: Jobs\n---\n\n{OPENER}\n\n---\n\n{PAGE}", f"---\ntitle: Jobs\n---\n\n{PAGE}"),
        ("You're absolutely right, the lock is taken twice.\n", "The lock is taken twice.\n"),
        ("Great question! The lock is taken twice.\n", "The lock is taken twice.\n"),
    ],
)
def test_what_is_left_stands_as_it_should(text, expected):
    assert reviewed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        f"{OFFER}\n",  # the page would be empty
        f"{PAGE}\nYou're absolutely right that the lock is taken twice.\n",
        f"{PAGE}\nAs of my last knowledge update, jobs retry twice.\n",
        f"{PAGE}\nLet me know if you'd like me to write to [Your Name].\n",
        f"{PAGE}\nWould you like me to add:\n\n- a diagram\n- a letter to [Your Name]\n",
        f"{PAGE}\nWould you like me to add:\n\n- a script:\n\n  ```sh\n  make\n  ```\n",
        f"{PAGE}\nWould you like me to add a diagram? It would follow [cron](https://e.org/cron).\n",
        f"{PAGE}\nWould you like me to add:\n\n- a diagram <!-- ask Ops -->\n",
        f"{PAGE}\n1. One\n\nWould you like me to add a diagram?\n\n   Indented.\n",
        f"{PAGE}\nIf you want, I can also derive it for you:  \n$$  \nE = mc^2\n$$\n",
        f"{PAGE}\nWould you like me to add a diagram?\n\n- **Locks**: each job takes one.\n",
        f"{PAGE}\n{OFFER}\n\nFor example, one of the queue.\n",
        f"{PAGE}\n## Can jobs overlap?\n\n{OFFER}\n",
        f"{PAGE}\n### Next step\n\n{OFFER}\n\n##### Logs\n\nThey rotate.\n",
        f"{PAGE}\n{OPTIONS}\nThat way we can compare them.\n\nThey rotate.\n",
        "##### You said:\n\nGreat question! Now explain the locks.\n\n## Locks\n",
        f"{PAGE}\n%% {OFFER} %%\n",
        f"{PAGE}\nWould you like me to add a diagram to [[Jobs]]?\n",
        f"{PAGE}\n- One\n- {OFFER}\n- Three\n",
    ],
)
def test_what_carries_content_or_holds_the_page_together_stays(text):
    assert "chat-phrase" in {finding.rule for finding in check_text(text)}
    assert reviewed(text) == text


def test_a_caption_stays_over_its_table():
    table = "Here is the updated table of exit codes:\n\n| Code |\n|---|\n| 0 |\n"
    assert reviewed(f"{PAGE}\nCertainly! {table}") == f"{PAGE}\n{table}"


def test_allowed_text_is_not_taken_along():
    text = f"{PAGE}\n{OFFER} Good luck!\n"
    assert reviewed(text) == PAGE
    assert check_text(text, settings=Settings(allow=("Good luck",)))
    assert "Good luck!" in reviewed(text, allow=("Good luck",))


@pytest.mark.parametrize(
    ("name", "kept", "chat"),
    [
        ("page.rst", "Jobs\n====\n\nThey run hourly.\n", f"\n----\n\n{OPTIONS}"),
        ("jobs.py", "run()\n", f"# {OFFER}\n"),
    ],
)
def test_other_formats(name, kept, chat):
    assert reviewed(kept + chat, name) == kept


def test_a_notebook_keeps_its_layout():
    def notebook(text):
        cell = {"cell_type": "markdown", "source": text.splitlines(keepends=True)}
        return json.dumps({"cells": [cell]}, indent=1)

    assert reviewed(notebook(f"{OPENER}\n\n{PAGE}\n---\n\n{OPTIONS}"), "a.ipynb") == notebook(PAGE)


@pytest.mark.parametrize(
    "sentence",
    [
        "Here are two fairness tests:",
        "I will go back to the parser, and try again.",
        "Je vous prie d'agréer mes salutations distinguées.",
        "If the pod dies, we can restart it.",
        "What happens when the lock is taken twice?",
    ],
)
def test_an_author_s_sentence_is_not_deleted_even_if_it_is_reported(sentence):
    assert plan(f"{PAGE}\n⟦{sentence}⟧\n\n## Logs\n") == ()


@pytest.mark.parametrize(
    "text",
    [
        f"{PAGE}\nI thought so too, until I read the log. ⟦Let me explain.⟧\n\nA job is a row.\n",
        f"{PAGE}\n⟦Let me draw the queue, which mimics a stack.⟧\n\nYou can see two jobs.\n",
        f"{PAGE}\n⟦Вот какие изменения вызывают повторный запуск:⟧\n\n### Конфигурация\n",
        f"{PAGE}\n⟦Let's solve it for $x(t) = r(t)$, the ramp.⟧\n\n## Steps\n",
        f"{PAGE}\n⟦Use cron for this. systemd is harder, so let me know if you want that.⟧\n",
        "⟦告诉我这节内容会连接到哪些章节。⟧\n\n## 目标\n",
        f"{PAGE}\n⟦Open the settings page and tell me which fields it has.⟧\n",
        f"{PAGE}\n⟦LET'S GO, TEAM!⟧\n\n## Logs\n",
        f"{PAGE}\n⟦And tell me what it lists, since `jobs.bak` can be restored.⟧\n",
        "⟦以下是根据提供的⟧\n\n文章整理的笔记。\n",
        "Elle se leva.\n\n— Pose ton carnet. ⟦Si tu veux, je le lirai.⟧\n\nIl sourit.\n",
        "Elle se leva.\n\n⟦Tu veux monter ?⟧\n\nIl sourit.\n",
        f"{PAGE}\n⟦Retries are the most important point.⟧\n\nA job is a row.\n",
    ],
)
def test_nor_is_a_caption_a_lecture_or_a_story(text):
    assert plan(text) == ()


def test_in_mid_page_a_hand_over_of_the_answer_itself_goes():
    assert plan(f"{PAGE}\n⟦Here is a detailed explanation of your scheduler:⟧\n\n## Logs\n")


def plan(marked):
    """For the sentence in ⟦ ⟧, whether or not the scorer would report it."""
    [passage] = Source(marked.replace("⟦", "").replace("⟧", ""), Path("a.md")).passages
    return deletion(passage.document, (marked.index("⟦"), marked.index("⟧") - 1))
