"""`review` runs on a pseudo-terminal, and a terminal emulator reads its screen."""

import json
import os
import shlex
import sys
import termios
from pathlib import Path
from time import monotonic

import pexpect
import pyte
import pytest

from llm_residue.commands.cli import main

TOKENS = "# Jobs\n\nThey run hourly [cite: 1].\n\nThey retry twice [cite: 2].\n"
CLEAN = "# Jobs\n\nThey run hourly.\n\nThey retry twice.\n"
SLOT = "# Contact\n\nWrite to [Your Name].\n"
FIRST_SCREEN, SECOND_SCREEN = "\x1b[?1049l", "\x1b[?1049h"


class Terminal:
    def __init__(self, arguments, rows, environment):
        inherited = {k: v for k, v in os.environ.items() if k not in ("VISUAL", "EDITOR")}
        size = {"TERM": "xterm", "COLUMNS": "100", "LINES": str(rows)}
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "llm_residue", "review", *arguments],
            env=inherited | size | environment,
            dimensions=(rows, 100),
            encoding="utf-8",
            timeout=60,
        )
        self.output = ""
        self._screen = pyte.Screen(100, rows)
        self._stream = pyte.Stream(self._screen)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display)

    def shows(self, *texts):
        """Waits until the texts are on the screen and a key is wanted."""
        deadline = monotonic() + 60
        while not (self._wants_key() and self._drain() and all(t in self.text for t in texts)):
            assert monotonic() < deadline and self.child.isalive(), self.text
            self._drain()
        return self

    def press(self, key, *texts):
        drawn = len(self.output)
        self.child.send(key)
        while len(self.output) == drawn:
            self._drain()
        return self.shows(*texts)

    def leave(self, key="q"):
        """The exit code, and what is left in the terminal."""
        if key:
            self.child.send(key)
        self.child.expect(pexpect.EOF)
        self.output += self.child.before
        assert not self._wants_key()
        assert self.output.rfind("\x1b[?25h") >= self.output.rfind("\x1b[?25l")  # the cursor
        self.child.close()
        return self.child.exitstatus, self.output.rpartition(FIRST_SCREEN)[2]

    def _wants_key(self):
        return not termios.tcgetattr(self.child.child_fd)[3] & termios.ICANON

    def _drain(self):
        try:
            while True:
                self.output += (data := self.child.read_nonblocking(65536, 0.02))
                self._stream.feed(data)
        except pexpect.TIMEOUT:
            return True


@pytest.fixture
def review(project):
    started = []

    def start(files, *arguments, rows=24, **environment):
        project(files)
        started.append(Terminal(arguments, rows, environment))
        return started[-1]

    yield start
    for terminal in started:
        terminal.child.close(force=True)


def read(name):
    return Path(name).read_bytes().decode()


def editor(code):
    return shlex.join([sys.executable, "-c", f"import sys, pathlib; {code}"])


def test_each_decision_is_saved_at_once_and_can_be_undone(review):
    terminal = review({"a.md": TOKENS, "b.md": SLOT})
    terminal.shows("Finding 1 of 3", "a.md:3:17", "3 - They run hourly [cite: 1].", "1   # Jobs")
    assert "+ They run hourly." in terminal.text and "undo" not in terminal.text
    terminal.press("n", "Finding 2 of 3").press("y", "Finding 3 of 3", "3 > Write to [Your Name].")
    assert read("a.md") == TOKENS.replace(" [cite: 2]", "")
    assert "accept" not in terminal.text
    terminal.press("y", "Finding 3 of 3").press("s", "Nothing is left")
    assert read("b.md") == SLOT[:-1] + " <!-- llm-residue: ignore[placeholder] -->\n"
    terminal.press("u", "b.md:3").press("u", "a.md:5").press("u", "Finding 1 of 3", "a.md:3")
    assert (read("a.md"), read("b.md")) == (TOKENS, SLOT)
    terminal.press("y", "Finding 2 of 3")
    code, words = terminal.leave()
    assert code == 0 and "Reviewed 1 finding: 1 fixed. 2 are left." in words


def test_accepting_a_form_covers_every_file_but_spares_what_was_skipped(review):
    other = "See https://e.org/?utm_source=chatgpt.com\n"
    terminal = review({"a.md": TOKENS, "b.md": TOKENS, "c.md": other})
    terminal.shows("(4)").press("n", "(3)").press("a", "Finding 5 of 5", "c.md")
    assert read("a.md") == TOKENS.replace(" [cite: 2]", "")
    assert (read("b.md"), read("c.md")) == (CLEAN, other)
    terminal.press("u", "Finding 2 of 5")
    assert (read("a.md"), read("b.md")) == (TOKENS, TOKENS)


@pytest.mark.parametrize(("key", "expected"), [("\x03", 130), ("\x04", 0), ("", 130)])
def test_stopping_loses_nothing_and_restores_the_terminal(review, key, expected):
    terminal = review({"a.md": TOKENS}).shows().press("y", "Finding 2 of 2")
    if not key:
        terminal.child.kill(15)
    code, words = terminal.leave(key)
    assert code == expected and "1 fixed" in words and SECOND_SCREEN not in words
    assert read("a.md") == TOKENS.replace(" [cite: 1]", "")
    assert os.listdir() == ["a.md"]


def test_a_file_that_changed_meanwhile_is_not_overwritten(review):
    terminal = review({"a.md": TOKENS}).shows("a.md:3")
    Path("a.md").write_text("New.\n\n" + TOKENS)
    terminal.press("y", "so it was left as it is", "a.md:5")
    assert read("a.md") == "New.\n\n" + TOKENS
    terminal.press("y", "Finding 2 of 2")
    Path("a.md").write_text("Newer.\n")
    terminal.press("u", "was edited since", "Nothing is left")
    assert read("a.md") == "Newer.\n"


def test_a_file_that_is_gone_is_an_error_and_the_others_go_on(review):
    terminal = review({"a.md": TOKENS, "b.md": SLOT}).shows("a.md:3")
    os.remove("a.md")
    terminal.press("y", "cannot be read", "b.md:3")
    assert terminal.leave()[0] == 2 and not Path("a.md").exists()


def test_notebooks_and_crlf_keep_their_bytes(review):
    def files(text):
        cells = [{"cell_type": "markdown", "source": t.splitlines(True)} for t in ("Top", text)]
        saved = "\ufeff" + text.replace("\n", "\r\n")
        return {"a.ipynb": json.dumps({"cells": cells}, indent=1), "b.md": saved}

    terminal = review(files(TOKENS)).shows("a.ipynb:cell_2:3", "3 - They run hourly [cite: 1].")
    assert "\\n" not in terminal.text
    terminal.press("y").press("s", "b.md:3")
    assert "U+" not in terminal.text
    terminal.press("y").press("s", "Nothing is left")
    expected = (
        TOKENS.replace(" [cite: 1]", "")[:-1] + " <!-- llm-residue: ignore[citation-token] -->\n"
    )
    assert {name: read(name) for name in files("")} == files(expected)


def test_the_editor_opens_at_the_line_and_its_work_is_checked(review):
    code = "p = pathlib.Path(sys.argv[2]); "
    code += "p.write_text(p.read_text().replace('Your Name', sys.argv[1]))"
    text = "Hourly [cite: 1].\n\n" + SLOT
    terminal = review({"-a b.md": text}, VISUAL=editor(code), EDITOR="false")
    terminal.shows().press("n", "placeholder").press("e", "Nothing is left", "1 edited, 1 skipped")
    assert read("-a b.md") == text.replace("Your Name", "+5")


def test_ctrl_c_belongs_to_the_editor(review):
    code = "import signal; signal.signal(2, signal.SIG_IGN); print('Editing'); "
    code += "pathlib.Path(sys.argv[2]).write_text(input())"
    terminal = review({"a.md": SLOT}, EDITOR=editor(code)).shows()
    terminal.child.send("e")
    terminal.child.expect("Editing")
    terminal.child.sendintr()
    terminal.child.sendline("Typed.")
    terminal.shows("Nothing is left")
    assert read("a.md") == "Typed."


@pytest.mark.parametrize(
    ("setting", "cause"), [("", "Set VISUAL or EDITOR"), ("./missing", "cannot be run")]
)
def test_an_editor_that_cannot_run_is_named(review, setting, cause):
    review({"a.md": SLOT}, EDITOR=setting).shows().press("e", cause, "Finding 1 of 1")


def test_checked_text_stays_text(review):
    signed = "https://ppl-ai-file-upload.s3.amazonaws.com/a.pdf?Signature=SECRET"
    text = f"\x1b]0;title\x07 [bold]x[/bold] :smile: {signed}\nHourly\x1b[2J now [cite: 1].\n"
    terminal = review({"a\x1b[2J.md": text}, "--select", "citation-token").shows()
    while "Nothing is left" not in terminal.text:
        assert "<U+001B>]0;title<U+0007> [bold]x[/bold] :smile:" in terminal.text
        terminal.press("n")
    assert not any(raw in terminal.output for raw in ("SECRET", "\x1b]0", "\x1b[2J"))


def test_a_long_change_comes_in_pages_and_a_long_line_is_cut(review):
    page = "```markdown\n# Jobs\n\n" + "".join(f"Line {n}.\n" for n in range(40)) + "```\n"
    long = "word " * 3000 + "hourly [cite: 1]." + " word" * 3000
    terminal = review({"a.md": page, "b.md": long}, rows=12)
    terminal.shows("1 - ```markdown", "Page 1 of 2", "q quit").press(" ", "44 - ```", "Page 2 of 2")
    terminal.press("y", "b.md")
    assert read("a.md").startswith("# Jobs") and "Page 1 of 2" in terminal.text


def test_unsafe_fixes_and_doubtful_paragraphs_are_offered(review):
    body = "# Jobs\n\nThey run hourly.\n"
    files = {"a.md": f"{body}\n---\n\nWould you like me to add a diagram?\n"}
    terminal = review(files | {"b.md": f"{body}\nHope that is clear.\n"})
    terminal.shows("5 - ---", "7 - Would you like").press("y", "b.md:5", "[note]")
    assert read("a.md") == body


def test_the_baseline_is_left_out_unless_asked_for(review, project):
    project({"a.md": TOKENS})
    main(["check", "--write-baseline"])
    code, words = review({}).leave("")
    assert code == 0 and "--baselined would add 2 findings" in words
    review({}, "--baselined").shows("Finding 1 of 2")


def test_without_a_terminal_it_is_a_usage_error(project, capsys):
    project({"a.md": TOKENS})
    assert main(["review"]) == 2
    assert "review needs a terminal" in capsys.readouterr().err


def test_files_are_read_as_the_formats_setting_says(review):
    settings = 'formats = { "*.txt" = "rst", "*.md" = "mdx" }'
    code = "import A from 'a [cite: 9]';\n\n"
    files = {".llm-residue.toml": settings, "a.md": code + TOKENS, "b.txt": "Jobs [cite: 3].\n"}
    terminal = review(files).shows("Finding 1 of 3", "a.md:5:17")
    terminal.press("a", "Nothing is left")
    assert (read("a.md"), read("b.txt")) == (code + CLEAN, "Jobs.\n")
    terminal.press("u", "Finding 1 of 3")
    assert terminal.leave()[0] == 0
    assert read("b.txt") == files["b.txt"]
