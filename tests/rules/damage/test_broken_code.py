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
    "tides = pd.read_csv(path)\nprint(tides)",
    "gauge = Gauge(\n    port=4,\n)",
    "const port = 4\nconst unit = 'm'",
    "for hour in hours:\n    total += hour",
    "class Gauge {\n\n    int height;",
    '{\n  "port": 4,\n  "unit": "m"\n}',
    "gauge:\n  port: 4\n  unit: m",
    "gauge.port=4\ngauge.unit=m",
    "TIDES_PORT=4\nexport TIDES_UNIT=m",
    "FROM debian\nRUN make",
    "cd tides\ndocker build .",
    "python\nimport tides",
    "├── gauges/\n└── tides.py",
    "├── gauges/  all the gauges\n└── tides.py",
    "Gauge\n  ↓\nLog",
    "port = 4\ngauge.read(port)",
    "gauge.read(port)\nport += 1",
    "FROM tides\nGROUP BY hour",
    "cd tides\ntides --port 4",
    "tides read \\\n  --port 4",
    "graph TD\n  A --> B",
    'print("Read the gauge")\ngauge.read()  # when the tide turns',
]
SOUND = [
    "git log shows history\nwith -p it shows patches",
    "helm charts live in charts/\nterraform modules live in infra/",
    "docker images are built nightly\ndocker hub hosts them",
    "git push is refused by a hook\n  on stale branches",
    "WHERE clauses are optional, and\n  so on.",
    "kubectl get pods 명령을 실행하면\nkubectl describe 결과도 나온다",
    "gauge.read()\n  Returns its height.",
    "TIDES_PORT=4\n  Sets a port.",
    "sudo apt update<br>\nsudo apt install tides",
    "├── gauges/\\\n└── tides.py",
    'import {\n  Tabs,\n} from "theme";',
    "$$\n\na = f(x);\nb = g(x);\n\n$$",
    "{# Not yet:\nimport tides\nimport gauges\n#}",
    "@startuml\nclass Gauge {\n  int port\n}\n@enduml",
    "\\code\nopen(4);\nread(4);\n\\endcode",
    '<div class="mermaid">\n\ngraph TD\n  A --> B\n\n</div>',
    "`Error:    no gauge`",
    "`# sudo apt install tides`",
    "import numpy as np",
    "The gauge (see below);\nthe clock (see above);",
    "git add stages a file.\ngit commit records it.",
    "docker runs the gauge in a box,\nkubectl starts it.",
    "y = f(x)\nz = g(y)",
    "├── gauges/  \n└── tides.py",
    "FROM debian  \nRUN make",
    "note:\n  the gauge: it drifts\n  in frost",
    "`int low = 1; int high = 9;`",
    "`for (i = 0; i < 9; i++) { read(i); }`",
    "`sudo apt update && sudo apt install tides`",
    "`if (ready) gauge.read()`",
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
    fenced = f"```\n{code}\n```"
    assert signs.outside_fences(f"A\n{fenced}\nB") == "\nA\n" + "\0" * len(fenced) + "\nB"


@pytest.mark.parametrize(
    "span",
    [
        "`def height(hour):     return tides[hour]`",
        "`struct gauge {     int height; };`",
        "`const hours = [   1,   2 ];`",
        "`gauge = Gauge(4) gauge.read()`",
        "`import tides import gauges`",
        "`int read() { \treturn 4; }`",
        "`git add . git commit`",
        "`tides read \\   --port 4`",
        "`# Start the gauge docker run tides`",
        "`#include <tides.h> #include <gauge.h>`",
        "`sudo apt update sudo apt install tides`",
        "`// Once an hour gauge.read(); gauge.close();`",
        "`const gauge = open(4); gauge.read(); gauge.close();`",
    ],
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


def test_single_backticks_round_several_lines_are_found():
    span = "`int read() {\n    return 4;\n}`"
    assert found(span) == [("flattened-code", 3, span)]
    assert found("`read(port,\nunit)`") == []


def test_a_tab_below_an_item_makes_no_code_block():
    code = "\tSELECT height\n\tFROM tides"
    assert found(f"1. Ask:\n{code}") == [("unfenced-code", 4, "SELECT height")]
    assert len(found(f"1. Ask:\n{code}\n\n2. Ask again:\n{code}")) == 2
    assert found("1. Ask:\n\n\t\tSELECT height\n\t\tFROM tides") == []


def test_front_matter_gives_no_sign(monkeypatch):
    monkeypatch.setattr("llm_residue.formats.source.read_document", None)
    assert check_text("---\ngauge:\n  port: 4\n  unit: m\n---\n\nIt drifts.\n") == []


@pytest.mark.parametrize("text", ['{\n  "title": "Tides"\n}', "gauge:\n  port: 4\n  unit: m"])
def test_front_matter_without_rules_is_no_code(text):
    assert check_text(f"{text}\n\n# Tides\n") == []


def test_an_element_holds_only_the_code_inside_it():
    assert found("Use <code>tides</code>.\n\nimport tides\nimport gauges") == [
        ("unfenced-code", 5, "import tides")
    ]


@pytest.mark.parametrize(("extensions", "lines"), [("[]", [1, 6]), ("[nl2br]", [6])])
def test_a_site_that_keeps_line_ends_loses_only_indents(project, check_json, extensions, lines):
    project(
        {
            ".llm-residue.toml": 'renderer = "mkdocs"',
            "mkdocs.yml": f"markdown_extensions: {extensions}",
            "docs/a.md": f"{UNFENCED[1]}\n\nThen:\n\n{UNFENCED[0]}\n",
        }
    )
    assert [finding["line"] for finding in check_json("docs")[1]["findings"]] == lines
