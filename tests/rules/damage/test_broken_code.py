"""Code that lost its fence or its line breaks, and the anchors of a website's headings."""

import pytest

from llm_residue import check_text
from llm_residue.formats import signs

UNFENCED = [
    "def height(hour):\n    return tides[hour]",
    "import numpy as np\nfrom tides import gauge",
    "const gauge = open(port);\ngauge.read(); // in metres",
    "public int height(int hour) {\nreturn tides[hour];\n}",
    "int low = 1;\nint high = 9;",
    "import java.util.List;\nimport java.util.Map;",
    ".gauge {\n  width: 4em;\n}",
    "SELECT height\nFROM tides",
    "sudo apt update\nsudo apt install tides",
    "apiVersion: v1\nkind: Pod",
]
SOUND = [
    "import numpy as np",
    "The gauge (see below);\nthe clock (see above);",
    "git add stages a file.\ngit commit records it.",
    "sudo apt update  \nsudo apt install tides",
    "import Tabs from '@theme/Tabs';\nimport Tab from '@theme/Tab';",
    "export function Gauge() {\n  return null;\n}",
    "{% highlight python %}\n\nimport tides\nimport gauges\n\n{% endhighlight %}",
    "<pre>\n\nimport tides\nimport gauges\n</pre>",
    "<!--\n\nimport tides\nimport gauges\n-->",
    "You are an expert in tides.\n\nimport tides\nimport gauges",
    "    import tides\n    import gauges",
    "`tides --port 4 --unit metres     # read the gauge`",
    "`def height(hour): return tides[hour]`",
    "## Learn C#\n\n## Learn F#",
    "## Closed #\n\n## Also closed ##",
    "## Order by part#",
    "## The sign ¶",
    "## Logs [¶](#logs)",
    "```\n## Logs¶\n```",
]


def found(text, name="a.md"):
    return [(f.form, f.line, f.text) for f in check_text(f"# Tides\n\n{text}\n", name)]


@pytest.mark.parametrize("code", UNFENCED)
def test_code_is_found_once_and_only_without_its_fence(code):
    assert found(f"{code}\n\n{code}") == [("unfenced-code", 3, code.split("\n")[0])]
    assert found(f"```\n{code}\n```") == found(f"~~~\n{code}\n~~~") == []
    assert found(code, "a.mdx") == []


@pytest.mark.parametrize("code", UNFENCED)
def test_fenced_code_gives_no_sign(code):
    assert signs.outside_fences(f"Run:\n```\n{code}\n```\nDone.").split() == ["Run:", "Done."]


@pytest.mark.parametrize(
    "span", ["`def height(hour):     return tides[hour]`", "`struct gauge {     int height; };`"]
)
def test_a_block_on_one_line_is_found(span):
    assert found(span) == [("flattened-code", 3, span)]
    assert found(f"1. Write:\n\n    {span}") == [("flattened-code", 5, span)]
    assert found(f"```\n{span}\n```") == []


@pytest.mark.parametrize("mark", ["¶", "#", '[¶](https://a.org/t#logs "Permalink")'])
def test_a_websites_anchors_are_found(mark):
    expected = [("heading-anchor", line, mark) for line in (3, 5)]
    assert found(f"## Daily readings{mark}\n\n## Why rotate?{mark}") == expected


@pytest.mark.parametrize("text", SOUND)
def test_a_page_that_renders_well_has_no_finding(text):
    assert found(text) == []
