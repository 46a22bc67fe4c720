import pytest
from builds import notebook
from residue import found, reviewed, table

from llm_residue import check_text, fix_text

DEAD = table(
    md=[
        "Tides lag the moon⟦[2][5]⟧. They peak twice a day⟦[1]⟧.",
        "Tides lag the moon.⟦[2]⟧ They peak twice a day.⟦[1]⟧",
        r"Tides lag the moon ⟦\[30\]\[31\]⟧.",
        "潮汐每天两次⟦[1][3]⟧。",
        "- Tides lag the moon⟦[2][5]⟧\n- They peak twice a day⟦[1]⟧",
        "Tides lag⟦[2][5]⟧. Gauges⟦[7]⟧ drift ⟦[1, 3]⟧.\n\n| Port |\n|---|\n| Leith⟦[4]⟧ |",
        "Tides lag⟦[2][5]⟧. The cell grid[2][5] holds $h[1] $, in the range [1, 3] at `x[1]`.",
        "Tides lag⟦[2][5]⟧.\n\n1. Read the gauge.\n2. Write it down.",
        "Routes are files. ⟦([Example Docs][2])⟧",
        "Routes are files ⟦([Docs][2], [Blog][3])⟧. ([Wiki][1])\n\n[1]: https://example.org",
        "Tides lag⟦[^1_2][^1_3]⟧, and peak[^4].\n\n[^4]: Twice a day.",
    ],
    rst=["Tides lag the moon⟦[2][5]⟧. They peak twice a day [CIT]_."],
    py=['def read():\n    """Tides lag the moon⟦[2][5]⟧."""\n    return depths[2][5]\n'],
    html=["<p>Tides lag the moon⟦[2][5]⟧. They peak.</p>"],
)
LOOK_ALIKES = table(
    md=[
        "Tides lag the moon[1].",
        "Tides lag[1][2].\n\n[1] A tide table.\n\n[2] A log.",
        "Tides lag[1][2].\n\n- **[1]** A tide table.",
        "Tides lag[1][2].\n\nSources: [1] https://example.org [2] https://example.com",
        "Tides lag[1][2].\n\n## Sources\n\n1. A tide table\n2. A log",
        "Tides lag[1][2].\n\n1. <https://example.org>\n2. Lee, A. (1999) Tides.",
        "Tides lag[1][2].\n\n[1]: https://example.org\n[2]: https://example.com",
        'Tides lag[1][2].\n\n--8<-- "sources.md"',
        "Routes are files. ([Docs][2])\n\n> [2]: https://example.org",
        "The depth is in grid[2][5].",
        "The depth is in sea_bed[2][5].",
        "The depth is in depths[2][5]. The first is depths[0].",
        "The depth is in depths[2][5].\n\n```python\ndepths = read()\n```",
        "The corner is at cursor[1][1].",
        "Run In [1]. Then read Out [2].",
        "```text\nTides lag the moon[2][5].\n```",
        "The default is [1]. The output has shape [32]. The input has size [3][4].",
        "Tides lag.[1] They peak.[2]\n\n<sup>1</sup> A table.\n\n<sup>2</sup> A log.",
        "Match any[^0-9].",
    ],
    rst=["Tides lag [1]_. They peak [2]_.\n\n.. [1] A table.\n.. [2] A log."],
    py=["# Tides lag the moon[2][5].\n"],
)


@pytest.mark.parametrize(("name", "text", "citations"), DEAD + LOOK_ALIKES)
def test_citations(name, text, citations):
    assert found("dead-citation", text, name) == citations


def test_a_list_in_another_cell_counts():
    cited = "Tides lag the moon[1][2]."
    assert found("dead-citation", notebook(cited), "a.ipynb")
    assert not found("dead-citation", notebook(cited, "[1] A table.\n\n[2] A log."), "a.ipynb")


def test_a_vendors_token_is_reported_once():
    page = 'Tides lag[^1^][1].\n\n<span style="display:none">[^3][^4]</span>'
    assert {finding.rule for finding in check_text(page)} == {"citation-token"}


def test_dropping_is_unsafe():
    page = "Tides lag [2][5]. They peak.[^1] Routes are files. ([Docs][2])\n"
    assert fix_text(page) == page
    assert reviewed(page) == "Tides lag. They peak. Routes are files.\n"
