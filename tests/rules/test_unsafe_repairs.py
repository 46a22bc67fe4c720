"""Repairs of fences, formulas and sources are made only where the text shows what was meant."""

import pytest
from residue import reviewed

from llm_residue import check_text, fix_text

PAGE = "# Jobs\n\nThey run hourly.\n"
MORE = "\n## Logs\n\nThey are kept for a week.\n"
TOKEN = "::contentReference[oaicite:0]{index=0}"
UPLOAD = "https://ppl-ai-file-upload.s3.amazonaws.com/web/12/job%20notes.txt"


@pytest.mark.parametrize("tokens", [TOKEN, f"\n{TOKEN}\n"])
@pytest.mark.parametrize("rest", ["", MORE])
def test_a_fence_goes_with_the_token_that_fills_it(tokens, rest):
    text = f"{PAGE}\n```\n{tokens}\n```\n{rest}"
    assert fix_text(text) == PAGE + rest
    assert fix_text(text.replace("\n", "\r\n")) == (PAGE + rest).replace("\n", "\r\n")


def test_it_goes_inside_a_fence_round_the_page_too():
    assert reviewed(f"````markdown\n{PAGE}\n```\n{TOKEN}\n```\n") == PAGE


def test_the_fences_of_two_blocks_stay_round_a_token_between_them():
    text = f"```\nmake\n```\n{TOKEN}\n```\nmake test\n```\n"
    assert fix_text(text) == text.replace(f"{TOKEN}\n", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{PAGE}\n```\n", PAGE),
        (f"```sh\nmake```\n{MORE}", f"```sh\nmake\n```\n{MORE}"),
        (f"```sh\nmake\n```{MORE[1:]}", f"```sh\nmake\n```{MORE}"),
        (f"{PAGE}\n```sh\n```sh\nmake\n```\n{MORE}", f"{PAGE}\n```sh\nmake\n```\n{MORE}"),
        (f"{PAGE}\n```\n```sh\nmake\n```\n{MORE}", f"{PAGE}\n```sh\nmake\n```\n{MORE}"),
        (f"{PAGE}\n[1] {UPLOAD}?Signature=abc\n", f"{PAGE}\n[1] job notes.txt\n"),
        (f"{PAGE}\n1. [{UPLOAD}]({UPLOAD})\n", f"{PAGE}\n1. job notes.txt\n"),
        (
            "[\nA = \\begin{bmatrix}\n1 & 0 \\\n0 & 1\n\\end{bmatrix}\n]\n",
            "$$\nA = \\begin{bmatrix}\n1 & 0 \\\\\n0 & 1\n\\end{bmatrix}\n$$\n",
        ),
        ("1. Build\n\t•\twith make\n\t•\tor ninja\n", "1. Build\n\t- with make\n\t- or ninja\n"),
        (f"{PAGE}\n[1] job notes.txt {UPLOAD}\n", f"{PAGE}\n[1] job notes.txt\n"),
        (f"```sh\nmake\n\u200d```\n{MORE}", f"```sh\nmake\n```\n{MORE}"),
        ("A grid n×kn \\times k here.\n", "A grid $n \\times k$ here.\n"),
        ("For x∈Xx \\in Xx∈X, or θ\\thetaθ.\n", "For $x \\in X$, or $\\theta$.\n"),
        ("R=TPTP+FNR = \\frac{TP}{TP + FN}R=TP+FNTP\n", "$R = \\frac{TP}{TP + FN}$\n"),
        (
            "**Loss:** ℓ=−log\u2061py\\ell=-\\log p_{y}ℓ=−logpy.\n",
            "**Loss:** $\\ell=-\\log p_{y}$.\n",
        ),
        ("So (\\ell(f(x';\\theta), y) = n!) here.\n", "So $\\ell(f(x';\\theta), y) = n!$ here.\n"),
    ],
)
def test_an_unsafe_repair(text, expected):
    assert fix_text(text) == text
    assert reviewed(text) == expected
    assert not check_text(expected)


@pytest.mark.parametrize(
    "text",
    [
        f"```sh\nmake\n{MORE}",  # where the code ends is a guess
        f"{PAGE}\n```python\n```sh\nmake\n```\n{MORE}",
        f"{PAGE}\n![The plan]({UPLOAD})\n",
        f"{PAGE}\nSee [the notes][1].\n\n[1]: {UPLOAD}\n",
        "So (w - \\eta,\\frac{a}{b}) here.\n",  # each of these has lost a backslash inside too
        "So (C!\\times H!\\times W) here.\n",
        "So (U \\in R,;V \\in R) here.\n",
        "So (\\mathcal{D}={(x,y)}) here.\n",
        "It is a+b⋅ca + d \\cdot c⋅ here.\n",  # the copy is not that of the LaTeX
        "It is x≤yx \\leq y \\frobnicate z≤ here.\n",
        "Job\tHour\n\nsync\t3\nprune\t4\nmail\t5\n",  # the first of these rows is no header
        "1\tsync\n2\tprune\n3\tmail\n",
        "For all scalars (where (c \\in \\mathbb{R})) it holds.\n",
    ],
)
def test_what_would_need_a_guess_is_left(text):
    assert check_text(text)
    assert reviewed(text) == text
