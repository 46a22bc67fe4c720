"""Each row is a damaged text, with its findings marked, and what the fixes make of it."""

import json
from pathlib import Path

import pytest
from residue import reviewed, unmarked

from llm_residue import check_text, fix_text
from llm_residue.formats.source import Source
from llm_residue.model.settings import Settings
from llm_residue.run.check import check_source
from llm_residue.run.fix.apply import fix_source

SAFE, UNSAFE, NONE = "safe", "unsafe", "none"
TEXT = "Jobs run hourly.\n\n## Times\n\nAt noon.\n\n## Logs\n\nThey rotate.\n"
TABLE = "| Job | Hour |\n|---|---|\n| sync | 3 |\n"

# Each key is a rule and a place: a suffix, a renderer of Markdown pages, or a notebook's cell.
DAMAGED = {
    ("paste-debris", "md"): [
        ("Run:\n\n⟦Bash⟧\n\n```\nmake\n```\n", SAFE, "Run:\n\n```bash\nmake\n```\n"),
        ("Run:\n⟦python⟧\n```python\nrun()\n```\n", SAFE, "Run:\n```python\nrun()\n```\n"),
        ("⟦text⟧\n\n```vb\nRun\n```\n", SAFE, "```vb\nRun\n```\n"),
        ("⟦sql⟧\n\nCopiar\n\n```\nEND;\n```\n", SAFE, "```sql\nEND;\n```\n"),
        ("⟦Code snippet⟧\n\n```\nA --> B\n```\n", SAFE, "```\nA --> B\n```\n"),
        (
            "- Run:\n\n  ⟦C++⟧\n\n  ```\n  f();\n  ```\n",
            SAFE,
            "- Run:\n\n  ```c++\n  f();\n  ```\n",
        ),
        (
            f"---\na: b\n---\n\n⟦```markdown⟧\n# A\n\n{TEXT}```\n",
            SAFE,
            f"---\na: b\n---\n\n# A\n\n{TEXT}",
        ),
        (f"---\na: b\n---\n\n⟦```markdown⟧\n{TEXT}```\n", SAFE, f"---\na: b\n---\n\n{TEXT}"),
        (f"⟦````markdown⟧\n{TEXT}", SAFE, TEXT),
        (f"# A\n\n⟦```markdown⟧\n{TEXT}```\n", UNSAFE, f"# A\n\n{TEXT}"),
        (f"# A\n\n⟦````md⟧\n{TEXT}```\n\nBy Ann.\n", UNSAFE, f"# A\n\n{TEXT}\nBy Ann.\n"),
        (
            f"# A\n\n⟦```md⟧\n{TEXT}\n```sh\nmake\n```\n```\n\nBy Ann.\n",
            UNSAFE,
            f"# A\n\n{TEXT}\n```sh\nmake\n```\n\nBy Ann.\n",
        ),
        (
            f"Jobs.\n\nBelow is the revised part:\n\n⟦```md⟧\n{TEXT}```\n",
            UNSAFE,
            f"Jobs.\n\nBelow is the revised part:\n\n{TEXT}",
        ),
    ],
    ("broken-math", "md"): [
        ("⟦[\nh = \\cos(t)\n]⟧\n", UNSAFE, "$$\nh = \\cos(t)\n$$\n"),
        ("So:\n⟦[  \nh = a + b  \n]⟧\n", UNSAFE, "So:\n$$  \nh = a + b  \n$$\n"),
        ("⟦[ h = \\frac{a}{b} ]⟧\n", UNSAFE, "$$ h = \\frac{a}{b} $$\n"),
        ("⟦[\n\\hat{h}\n=\na\n]⟧\n", NONE, ""),
        (
            "With ⟦( \\mu = 3 )⟧ and ⟦(O(n \\log n))⟧.",
            UNSAFE,
            "With $\\mu = 3$ and $O(n \\log n)$.",
        ),
        ("R=TPTP+FNR = ⟦\\frac⟧{TP}{TP + FN}R=TP+FNTP", UNSAFE, "$R = \\frac{TP}{TP + FN}$"),
        ("It takes ⟦( O(n^2) )⟧ steps.", UNSAFE, "It takes $O(n^2)$ steps."),
        ("It has ⟦( 2^n )⟧ or ⟦( k^{n} )⟧ states.", UNSAFE, "It has $2^n$ or $k^{n}$ states."),
        (
            "The angle θ⟦\\theta⟧ is small.\n\nIt has 2×32 ⟦\\times⟧ 3 cells.",
            UNSAFE,
            "The angle $\\theta$ is small.\n\nIt has $2 \\times 3$ cells.",
        ),
        (
            "With ⟦( \\mu )⟧ for ⟦( x )⟧ and ⟦(x_i)⟧ (a).",
            UNSAFE,
            "With $\\mu$ for $x$ and $x_i$ (a).",
        ),
        ("⟦$$\\[\nh = \\cos(t)\n\\]$$⟧\n", UNSAFE, "$$\nh = \\cos(t)\n$$\n"),
        ("The rate α⟦\\alpha⟧α is small.", UNSAFE, "The rate $\\alpha$ is small."),
        ("It is ⟦\\frac⟧{a}{b} at most.", NONE, ""),
    ],
    ("broken-math", "py"): [
        ('def f():\n    r"""It takes ⟦( \\mu = 3 )⟧ steps."""\n', NONE, ""),
        (
            "# %% [markdown]\n# With ⟦( \\mu = 3 )⟧.\n",
            UNSAFE,
            "# %% [markdown]\n# With $\\mu = 3$.\n",
        ),
    ],
    ("broken-fence", "py"): [
        ("# %% [markdown]\n# ⟦```sh⟧\n# make\n#\n# ## Logs\n\n# %%\nrun()\n", NONE, ""),
    ],
    ("foreign-markup", "py"): [
        ('r"""It ⟦\\*\\*drifts\\*\\*⟧."""\n', UNSAFE, 'r"""It **drifts**."""\n'),
    ],
    ("broken-math", "cell"): [
        ("With ⟦\\( R^2 = 1 \\)⟧ and ⟦\\(x\\)⟧.", SAFE, "With $R^2 = 1$ and $x$."),
        ("So:\n⟦\\[\nh = \\pi\n\\]⟧", SAFE, "So:\n$$\nh = \\pi\n$$"),
        ("It costs $5 if ⟦\\( x \\)⟧.", UNSAFE, "It costs $5 if $x$."),
    ],
    ("broken-math", "github"): [
        ("With ⟦\\(a_i\\)⟧ fixed.", SAFE, "With $a_i$ fixed."),
        ("The ⟦\\( n \\)⟧th job.", UNSAFE, "The $n$th job."),
        ("With ⟦\\(a^2\\)⟧⟦\\(b^2\\)⟧ and $c$⟦\\(d^2\\)⟧.", NONE, ""),
        ("With ⟦\\( a^2 \\ \\)⟧ fixed.", NONE, ""),
    ],
    ("broken-math", "rst"): [
        ("With ⟦\\( \\mu = 3 \\)⟧ fixed.", SAFE, "With :math:`\\mu = 3` fixed."),
        (
            "So:\n\n⟦\\[\nh = \\pi\n\\]⟧\n\nDone.\n",
            SAFE,
            "So:\n\n.. math::\n\n   h = \\pi\n\nDone.\n",
        ),
        ("The ⟦\\( n \\)⟧th job.", NONE, ""),
        ("It is **at most ⟦\\( n^2 \\)⟧**, or h=⟦\\( n^3 \\)⟧+1.", NONE, ""),
        ("On ⟦\\(n^2\\)⟧\n==========\n", NONE, ""),
        (".. note:: ⟦\\[ h = \\pi \\]⟧\n", NONE, ""),
    ],
    ("foreign-markup", "rst"): [
        ("See ⟦[the log](https://a.org/l)⟧.", SAFE, "See `the log <https://a.org/l>`__."),
        ("See ⟦[ logs ](https://a.org/l)⟧.", SAFE, "See `logs <https://a.org/l>`__."),
        ("See ⟦[the log](log.md)⟧.", UNSAFE, "See `the log <log.md>`__."),
        (".. note::\n\n   ⟦[A](https://a.org)⟧", SAFE, ".. note::\n\n   `A <https://a.org>`__"),
        ("See **⟦[the log](https://a.org/l)⟧**.", NONE, ""),
        ("⟦![A chart](chart.png)⟧", NONE, ""),
        ("⟦# Jobs⟧\n\n⟦### Step 3: Run⟧\nRun it.\n", NONE, ""),
        ("Run:\n\n⟦```sh⟧\nmake\n```\n\nOr:\n\n⟦```⟧\nmake all\n```\n", NONE, ""),
        ("| Job | Hour |\n⟦|---|---|⟧\n| sync | 3 |\n", NONE, ""),
        ("One.\n\n⟦⸻⟧\n\nTwo.\n", UNSAFE, "One.\n\n----\n\nTwo.\n"),
    ],
    ("foreign-markup", "md"): [
        (
            "{% math %}\na\n{% endmath %}\n⟦\\*\\*Run\\*\\*⟧",
            UNSAFE,
            "{% math %}\na\n{% endmath %}\n**Run**",
        ),
        ("{% math %}\n\n⟦\\*\\*Run\\*\\*⟧", UNSAFE, "{% math %}\n\n**Run**"),
        ("⟦\\*\\*Note:\\*\\*⟧ it ⟦\\*\\*drifts\\*\\*⟧.", UNSAFE, "**Note:** it **drifts**."),
        ("⟦\\#\\# Logs⟧\n\nThey rotate.\n", UNSAFE, "## Logs\n\nThey rotate.\n"),
        ("It takes:\n\t⟦•\ta name⟧\n\t•\tan hour\n", UNSAFE, "It takes:\n\n- a name\n- an hour\n"),
        (
            "## Steps\n\n\t⟦1.\tBuild⟧\n\t•\twith make\n",
            UNSAFE,
            "## Steps\n\n1. Build\n    - with make\n",
        ),
        ("One.\n\n⟦⸻⟧\n\nTwo.\n", UNSAFE, "One.\n\n---\n\nTwo.\n"),
        (
            "Jobs:\n⟦Job\tHour⟧\nsync\t3\na|b\t4\nThat is all.\n",
            UNSAFE,
            "Jobs:\n\n| Job | Hour |\n| --- | --- |\n| sync | 3 |\n| a\\|b | 4 |\n\nThat is all.\n",
        ),
        ("Steps:\n\t⟦1.\tBuild⟧\n\t2.\tRun\n", UNSAFE, "Steps:\n\n1. Build\n2. Run\n"),
        ("⟦**Jobs:** *⟧ Sync the logs.\n* Prune them.\n", NONE, ""),
        ("⟦- **Jobs:** -⟧ Sync the logs.\n\n    - Prune them.\n", NONE, ""),
        ("⟦- **Jobs:** 1.⟧ Sync the logs.\n    2. Prune them.\n", NONE, ""),
        ("⟦Jobs: -⟧ Sync the logs. - Prune them. - Rest.\n", NONE, ""),
        ("- ⟦**Jobs: **⟧ sync.", UNSAFE, "- **Jobs:** sync."),
        ("## ⟦**⟧Daily logs\n\nThey rotate.\n", UNSAFE, "## Daily logs\n\nThey rotate.\n"),
        ("**⟦\\*\\*Note\\*\\*⟧:** it drifts.", NONE, ""),
        ("### ⟦## ⟧Logs\n\nThey rotate.\n", UNSAFE, "### Logs\n\nThey rotate.\n"),
        ("## Daily logs⟦**⟧\n\nThey rotate.\n", UNSAFE, "## Daily logs\n\nThey rotate.\n"),
        ("[\n\nThe log\n\n⟦](https://a.org/l)⟧\n", NONE, ""),
        ("⟦| Job | Hour |⟧\n\n|---|---|\n\n| sync | 3 |\n\nDone.\n", UNSAFE, f"{TABLE}\nDone.\n"),
    ],
    ("foreign-markup", "github"): [
        (f"⟦{dot} a name⟧\n{dot} an hour\n", UNSAFE, "- a name\n- an hour\n") for dot in "•◦●▪"
    ],
    ("unrendered-markup", "mkdocs"): [
        ("It takes:\n⟦- a name⟧\n- an hour\n", SAFE, "It takes:\n\n- a name\n- an hour\n"),
        ("# A\nIt takes:\n⟦1. a name⟧\n", SAFE, "# A\nIt takes:\n\n1. a name\n"),
        ("> It takes:\n> ⟦- a name⟧\n", SAFE, "> It takes:\n>\n> - a name\n"),
        ("!!! note\n    Use:\n    ⟦- a⟧\n", SAFE, "!!! note\n    Use:\n\n    - a\n"),
        ("1. Build.\n\n    Wait.\n⟦2. Run.⟧\n", UNSAFE, "1. Build.\n\n    Wait.\n\n2. Run.\n"),
        ("The jobs:\n⟦| Job | Hour |⟧\n|---|---|\n| sync | 3 |\n", SAFE, f"The jobs:\n\n{TABLE}"),
        ("- A\n\n    Use:\n    ⟦- a⟧\n- B\n", UNSAFE, "- A\n\n    Use:\n\n    - a\n- B\n"),
        ("For `$5` or $6:\n⟦- a⟧\n", SAFE, "For `$5` or $6:\n\n- a\n"),
        ("> ⟦[!TIP]⟧\n> Run it.\n", NONE, ""),
    ],
}
WHOLE = {
    "md": [
        "Java\n\n```java\nrun();\n```\n\nKotlin\n\n```kotlin\nrun()\n```\n",
        "Java\n\n```java\nrun();\n```\n\nIt prints 3.\n\nKotlin\n\n```kotlin\nrun()\n```\n",
        "JSON\n\n```\n{}\n```\n\nYAML\n\n```\na: b\n```\n",
        "Bash\n\n```a``` is code.\n\n    make\n",
        "Shell\n\n```text\nPipes\n```\n",
        "## Bash\n\n```\nmake\n```\n\nDockerfile\n\n```\nFROM a\n```\n",
        "This one is written in\nPython\n```\nrun()\n```\n",
        "```\nimport a\n\njson\n```\n",
        f"# A\n\nStart each page so:\n\n```markdown\n{TEXT}```\n",
        f"# Report template\n\n```markdown\n{TEXT}```\n",
        f"# A\n\nHere is an example:\n\n```markdown\n{TEXT}```\n",
        f"# A\n\n```markdown\n## B\n## C\n```\n\n{TEXT}",
        "With \\( h = \\cos(t) \\) and \\[ \\frac{a}{b} \\].",
        "$$\n\\left[\nx^2\n\\right]\n\n( \\mu )\n[\na = b\n]\n$$\n",
        "It is $f( \\mu )$ or ( $\\mu$ ), for $5 or $ \\frac{a}{b} $.",
        "\\begin{align}\na = \\frac{1}{2}\n\\end{align}\n",
        '[\n  "a = b",\n  "c"\n]\n\n[\n![A](a.png?w=3)\n](https://a.org)\n',
        "The rate (LaTeX: \\alpha) is small. Type `( \\mu )` or `\\frac{a}{b}`.",
        "It takes O(n^2) steps (n^2), see ( https://a.org/?q=a^b ).",
        "It is in (C:\\tools\\bin) or (jobs\\log\\today).",
        r"It is in (\var\log), (%TEMP%\log), (..\int), (~\max), (db\log) or ( .\bin\sum.exe ).",
        r"It is in (\log\app.txt), (\\host\log) or (\srv\log\old).",
        "Swap them with ( a^b ), ( x^y^x ), ( n^1 ), ( 5^3 ), ( a^0xFF ) or ( (a^2) & b ).",
        "The XOR ( x^2 ) flips one bit.\n\n## Bitwise operators\n\nSo does ( n^2 ).",
        "```{mdx}\nIt \\*\\*drifts\\*\\* by ( \\mu = 3 ).\n```\n",
        "Job\tHour\nsync\t3\n\nOne\ttwo\nthree\tfour\tfive\nsix\tseven\n",
        "1.\tBuild\n2.\tRun\n3.\tWait\n\n    a\tb\n    c\td\n    e\tf\n",
        "You are an expert in tides.\n\nJob\tHour\nsync\t3\nprune\t4\n",
        "<pre>\n| Job | Hour |\n\n|---|---|\n</pre>\n",
        "## Prices**\n\n## Pass a char**\n\n## The operator **\n\n## Match logs/**\n",
        "### # of jobs\n\n## Plans for teams**\n\n\\*\\* Billed yearly.\n",
        "## **Daily logs**\n\n**They\nrotate**\n\n[\nThe log\n](https://a.org/l)\n\n## ##\n",
        "- **Sync:** - hourly\n- **Prune:** - daily\n\n**Why?** - They grow.\n\n**Hour:** `*`\n",
        "- Jobs\n    - **Sync:** - hourly\n    - **Prune:** - daily\n",
        "- - Sync\n  - Prune\n\n## **kwargs and more\n\nA line of\n\\---\n\n$$\\[a\\]$$\n",
        "**Note:** * marks a required field.\n\n## ## operator\n\n**Both **kinds** count**\n",
        "**Use ** for powers**\n",
        "\\def\\R{\\mathbb{R}}\n\n![\\frac{a}{b}](a.svg)\n\n[math]\\frac{a}{b}[/math]\n",
        "::: math\n\\frac{a}{b}\n:::\n\n<Latex>\n\n\\frac{a}{b}\n\n</Latex>\n",
        "{% raw %}```sh\nmake\n```{% endraw %}\n\nThey rotate daily.\n",
        "{% if a %}\n```sh\n{% else %}\n```bat\n{% endif %}\nmake\n```\n\nThey rotate daily.\n",
        "- Steps:\n\t1.\tBuild\n\t2.\tRun\n",
        "For θ, type \\theta. A 2×3 grid needs \\times. Pick ( x ) or (x_i).",
        "Reset to the second parent ( HEAD^2 ), or pin it ( react^18 ).",
        "# Markdown\n\n## Emphasis\n\n| Type | Get |\n|-|-|\n| \\*\\*a\\*\\* | **a** |\n",
        "# Posts\n\n## Escaping\n\nFor example:\n\n\\#\\# Not a title\n",
        "{% highlight md %}\n```sh\n\n\\*\\*a\\*\\*\n{% endhighlight %}\n\nThey rotate daily.\n",
        "Hugo:\n{{< katex display=true >}}\n\nf = \\frac{a}{b}\n\n{{< /katex >}}\n",
        "Python\n\n{% highlight python %}\nrun()\n{% endhighlight %}\n\nOr:\n\n```\nrun\n```\n",
        "# LaTeX tips\n\n## Roots\n\nUse \\sqrt{x} for these.\n",
        "| Sign | Code |\n|-|-|\n| ½ | \\frac{1}{2} |\n",
        "Cards print as 4111\\*\\*\\*\\*, in C\\# too. Pass \\*\\*kwargs and \\*\\*options.",
        "Match \\*\\*/logs/\\*\\* here.\n\n## 3\\. Logs\n\n\\# is a comment.",
        "For bold text, type \\*\\*this\\*\\*.",
        "• a name\n• an hour\n\nHome • Jobs\n\n```\n\t•\ta\n```\n",
        f"It takes:\n- a name\n\nThe jobs:\n{TABLE}\n> [!TIP]\n> Run it.\n",
    ],
    "py": [
        'r"""See [the log](https://a.org/l) for \\frac{a}{b} (\\mu).\n\n## Logs\n"""\n',
        'latex = r"( \\frac{a}{b} )"  # ( \\mu )\n',
    ],
    "cell": [
        "Run find \\( -name a \\) on the file\\(s\\), as in \\[30\\] and \\(a\\) \\(default=3\\).",
        r"Few replied \[n=3\], in one row \[i_1\].",
        r"Few replied \(n=3\), and late \(see the log\).",
        "With \\\\( x^2 \\\\) and $\\mu$.",
        "<div>\nWith \\( x^2 \\).\n</div>",
    ],
    "github": [
        "[Jobs](a.md)\n• [Logs](b.md)\n• [Hours](c.md)\n",
        "• a name  \n• an hour\n",
        "It takes:\n- a name\n\n> [!TIP]\n> Run it.\n",
    ],
    "rst": [
        "Write::\n\n    [a](https://a.org)\n\n    ## Logs\n\n    ```sh\n    make\n    ```\n",
        "Write ``[a](https://a.org)`` or `[a](https://a.org)`, and call jobs[0](a.md).",
        ".. markdown::\n\n   See [a](https://a.org), \\( x^2 \\).\n\n   ```sh\n   make\n   ```\n",
        ".. chat-log::\n\n   .. note::\n\n      - See [a](https://a.org).\n",
        "msg\n```\nA string.\n\nrc\n```\nA sum.\n\n#. Go.\n\n# make all\n\n####\nJobs\n####\n",
        ".. math::\n\n   \\frac{a}{b} ( \\mu )\n\nWith :math:`\\frac{a}{b}` and `\\sqrt{2}`.\n",
        "• a name\n• an hour\n",
    ],
    "mkdocs": [
        f"## Jobs\n- a name\n\n## Hours\n{TABLE}",
        "- a name\n  that wraps\n- an hour:\n    - noon\n",
        "1. Build:\n    ```\n    make\n    ```\n    Wait.\n2. Run.\n",
        "$$\nh = a\n- b\n+ c\n$$\n\n\\[\nh = a\n- b\n+ c\n\\]\n",
        "\\begin{align}\nh &= a\n- b\n+ c\n\\end{align}\n",
        "Type `a:\n- b` or <!-- not yet:\n- c\n-->\n\nSee [this:\n- d](a.md).\n",
        "It reads to a metre\n- or so they say.\n\nIt costs 5*\n* without tax\n",
        "Jobs\n:   - Sync\n    - Prune\n\n*[UTC]: Universal time.\n- Sync\n",
        "!!! note\n    - a name\n\n```yaml\njobs:\n- a\n```\n",
        "---\ntags:\n- a\n---\n- a name\n\n{% if a %}\n- b\n{% endif %}\n",
        "With \\( x^2 \\).\n\n```md\n> [!TIP]\n> Run it.\n```\n",
    ],
}


def in_place(place, text):
    """The file's text, its name and its settings."""
    if place == "cell":
        return json.dumps({"cells": [{"cell_type": "markdown", "source": text}]}), "a.ipynb", None
    if place in ("mkdocs", "github"):
        return text, "page.md", Settings(renderer=place)
    return text, f"page.{place}", None


def fix_all(text, name, settings):
    def check(source):
        return check_source(source, settings or Settings())

    return fix_source(Source(text, Path(name)), check, None, True)[0].text


@pytest.fixture(autouse=True)
def _no_site_above(project):
    project({})


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("rule", "place", "example", "safety", "fixed"),
    [(*key, *row) for key, rows in DAMAGED.items() for row in rows],
)
def test_damage_is_found_and_fixed(rule, place, example, safety, fixed, line_end):
    text, expected = unmarked(example)
    before = in_place(place, text.replace("\n", line_end))
    after = in_place(place, (fixed or text).replace("\n", line_end))
    assert [(f.rule, f.text) for f in check_text(*before)] == [(rule, one) for one in expected]
    assert fix_text(*before) == (after if safety == SAFE else before)[0]
    assert fix_all(*before) == after[0]
    # The hand-over above an unfenced page is chat wording, which no fix deletes.
    assert safety == NONE or {f.rule for f in check_text(*after)} <= {"chat-phrase"}


@pytest.mark.parametrize(
    ("place", "text"), [(place, text) for place, texts in WHOLE.items() for text in texts]
)
def test_a_page_that_renders_well_passes(place, text):
    assert check_text(*in_place(place, text)) == []


def test_every_repair_in_a_long_list_is_made():
    item = "- With {} fixed.\n"
    text = item.format("\\( x^2 \\)") * 1000
    assert fix_text(*in_place("github", text)) == item.format("$x^2$") * 1000


@pytest.mark.parametrize(
    ("config", "forms"),
    [
        ("site_name: A", ["tight-list", "alert", "brackets-math"]),
        ("markdown_extensions: [pymdownx.arithmatex, callouts]", ["tight-list"]),
        ("markdown_extensions: [mdx_breakless_lists]\n# - callouts", ["alert", "brackets-math"]),
        ("INHERIT: base.yml", []),
    ],
)
def test_check_learns_the_extensions_from_the_sites_config(project, check_json, config, forms):
    page = "It takes:\n- a\n\n> [!TIP]\n> Use \\( x^2 \\).\n"
    project({".llm-residue.toml": 'renderer = "mkdocs"', "mkdocs.yml": config, "docs/a.md": page})
    assert [finding["form"] for finding in check_json("docs")[1]["findings"]] == forms


def test_a_formula_that_lost_more_than_its_delimiters_is_left():
    assert reviewed("So (D(x)=\\frac{1}{2}) here.\n") == "So $D(x)=\\frac{1}{2}$ here.\n"
    assert reviewed("So (D^_(x)=\\frac{1}{2}) here.\n") == "So (D^_(x)=\\frac{1}{2}) here.\n"
