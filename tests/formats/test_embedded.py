"""Script notebooks, executable cells, front matter, translations and a notebook's other cells."""

import json
import tomllib

import jupytext
import pytest
import yaml
from babel.messages.pofile import read_po
from nbformat.v3.rwbase import _join_lines
from residue import table

from llm_residue import check_text, fix_text, read_labels

T = "[cite: 1]"
F = f"⟦{T}⟧"
ELIDED = "⟦... rest of the code remains the same ...⟧"
GALLERY = '"""\nTides\n=====\n"""\n\n'
JUPYTEXT = "---\njupyter:\n  kernelspec:\n    language: python\n---\n\n"

FOUND = table(
    py=[
        f"# %% [markdown]\n# # Tides\n#\n# They turn. {F}\n\n# %%\nx = '{T}'  # once {F}\n",
        f"# %% [markdown]\n# Output:\n#\n#     Done {T}\n#\n# <!-- {T} -->\n",
        f'# %% Title [md]\n"""\nTides. {F}\n\n    {T}\n"""\n',
        f"# %% [markdown]\nr'''\nTides. {F}\n'''\n",
        "# %% [markdown]\n# Tides. ⟦I hope this\n# helps!⟧\n",
        "# %% [markdown]\n# Tides.\n#\n# ⟦ChatGPT said:⟧\n",
        f'# %% [raw] raw_mimetype="text/restructuredtext"\n# {F} So::\n#\n#    {T}\n',
        f'# %% tags=["a", "llm-residue-ignore"]\ndef f():\n'
        f'    """{T} a"""\n# {T}\n\n# %%\n# a {F}\n',
        f'# %% [markdown] tags=["llm-residue-ignore"]\n# a {T}\n\n# %% [markdown]\n# b {F}\n',
        f'TEXT = """\n# %% [markdown]\n# Tides. {T}\n"""\n',
        f"# %% [markdown]\n# <!-- llm-residue: ignore[citation-token] -->\n# a {T}\n#\n# b {F}\n",
        f"# %% [markdown]\n# llm-residue: ignore[citation-token]\n# a {T}\n#\n# b {F}\n",
        f'# %% [md]\n"""\n<!-- llm-residue: off -->\n"""\n# %%\n# {T}\n'
        f"# llm-residue: on\n# b {F}\n",
        f"{GALLERY}# %%\n# Tides. {F} So::\n#\n#    {T}\nx = 1  # once {F}\n",
        f"{GALLERY}{'#' * 30}\n# .. llm-residue: ignore[citation-token]\n#\n# a {T}\n#\n# b {F}\n",
        f"{GALLERY}{'#' * 30}\n# A banner with `{T}`\n{'#' * 30}\n",
        f'mo.md(f"""\n    # Tides {F}\n\n    {{clean("{T}")}}\n\n        {T}\n    """)\n',
        f'mo.md("Tides. {F}").callout()\nprint("{T}")\n# mo.md("`{T}`")\n',
        f'mo.md("A {F}".strip())\nmo.md(text="B {F}")\nmo.md(f"{{d["{T}"]}} {F}")\n',
        f'mo.md("A\\n\\n    {T}\\n\\n⟦I hope this helps!⟧")\n',
        f"# COMMAND ----------\n\n# MAGIC %md\n# MAGIC Tides. {F}\n# MAGIC\n# MAGIC     {T}\n",
    ],
    r=[f"# %% [markdown]\n# It's so. {F}\n#\n#     {T}\n"],
    qmd=[
        f'```{{python}}\n#| fig-cap: "Tides. {F}"\n# {ELIDED}\nx = "{T}"\n```\n',
        '```{r}\n#| fig-cap: "⟦I hope this helps!⟧"\n```\n',
        f"```{{python}}\n#| eval: false\n# {T}\n```\n\n```python\n# {T}\n```\n",
        f"Like so:\n\n````markdown\n```{{python}}\n# {T}\n```\n````\n",
        f"```{{python}}\n# llm-residue: ignore[citation-token]\n# a {T}\n\n# b {F}\n```\n",
        f"<!-- llm-residue: ignore[citation-token] -->\n```{{r}}\n# a {T}\n```\n",
        f"```{{=html}}\n<p>Tides. {F}</p>\n<pre>{T}</pre>\n```\n\n```{{=latex}}\n{T}\n```\n",
    ],
    Rmd=[f'{F} a\n\n```{{r tides, fig.cap="Tides. {F}"}}\nx <- "{T}" # once {F}\n```\n'],
    md=[
        f"```{{code-cell}} ipython3\n---\nmystnb:\n  figure:\n    caption: |\n      Tides. {F}\n"
        f"---\nx = '{T}'  # once {F}\n```\n",
        f"```{{code-cell}}\n:tags: [llm-residue-ignore]\n# a {T}\n```\n",
        f'```{{code-cell}}\n"""A {F} b"""\n# c {F} d\n```\n',
        f"```{{code-cell}}\n%%sql\n-- a {F} b\n# c {T} d\n```\n",
        f"{JUPYTEXT}```python\n# a {F} b\n```\n\n```yaml\n# a {T} b\n```\n",
        f"{JUPYTEXT}```python .noeval\n# a {T} b\n```\n",
        f"{JUPYTEXT}<!-- #region -->\n```python\n# a {T} b\n```\n<!-- #endregion -->\n",
        f'+++\ndescription = """\nA "b" {F}\n\nC {F}\n"""\nslug = "{T}"\n+++\n',
        f'---\n"title": Tides {F}\n---\n',
        f"```{{raw}} html\n<p>Tides. {F}</p>\n```\n",
        f"---\ntitle: Tides {F} # {T}\nslug: {T}\nabstract: >\n  One.\n\n  Two. {F}\n---\n",
        "---\nauthor:\n  - name: ⟦[Your Name]⟧\n  - Ada\ndescription: 'It''s so.'\n---\n",
        f'+++\ntitle = "Tides. {F}"\n+++\n',
        f"---\n# llm-residue: ignore[citation-token]\ntitle: Tides {T}\n---\n",
        "---\ntitle: Report template\nauthor: '[Your Name]'\n---\n",
        f"Text.\n\n```yaml\n---\ntitle: Tides {T}\n---\n```\n",
    ],
    po=[
        f'# Note {T}\nmsgid "Tides {T}"\nmsgstr "Marées {F}"\n\n#~ msgstr "Old {T}"\n',
        'msgid "a"\nmsgstr ""\n"Oui. ⟦I hope this "\n"helps!⟧"\n',
        f'msgid "a"\nmsgid_plural "b"\nmsgstr[0] "``{T}``"\nmsgstr[1] "Deux {F}"\n',
        'msgid ""\nmsgstr ""\n"Last-Translator: [Your Name]\\n"\n',
        'msgid "Copy code"\nmsgstr "Copy code"\n',
        f'# llm-residue: ignore[citation-token]\nmsgid "a"\nmsgstr "b {T}"\n\n'
        f'msgid "c"\nmsgstr "d {F}"\n',
    ],
)


@pytest.mark.parametrize(("name", "text", "expected"), FOUND)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_what_is_found(name, text, expected, saved):
    assert [found.text for found in check_text(saved(text), name)] == expected


def front_matter(text):
    return yaml.safe_load(text.split("---\n")[1])["title"]


def translation(text):
    return read_po(text.splitlines())["a"].string


def first_cell(text):
    return jupytext.reads(text, "py:percent").cells[0].source


@pytest.mark.parametrize(
    ("name", "before", "after", "read", "meant"),
    [
        ("a.md", f"---\ntitle: A {T}\n---\n", "---\ntitle: A\n---\n", front_matter, "A"),
        (
            "a.md",
            f"---\ntitle: 'A''s {T}'\n---\n",
            "---\ntitle: 'A''s'\n---\n",
            front_matter,
            "A's",
        ),
        (
            "a.md",
            f"---\ntitle: |\n  A\n  {T}\n  B\n---\n",
            "---\ntitle: |\n  A\n  B\n---\n",
            front_matter,
            "A\nB\n",
        ),
        (
            "a.md",
            f'+++\ntitle = "A {T}"\n+++\n',
            '+++\ntitle = "A"\n+++\n',
            lambda text: tomllib.loads(text.split("+++")[1])["title"],
            "A",
        ),
        (
            "a.po",
            'msgid "a"\nmsgstr ""\n"\\"Oui\\" [cite: "\n"1].\\n"\n"Non."\n',
            'msgid "a"\nmsgstr ""\n"\\"Oui\\".\\n"\n"Non."\n',
            translation,
            '"Oui".\nNon.',
        ),
        (
            "a.py",
            f"# %% [markdown]\n# A\n#\n# {T}\n#\n# B\n#\n# {T}\n\n# %%\nx = 1\n",
            "# %% [markdown]\n# A\n#\n# B\n\n# %%\nx = 1\n",
            first_cell,
            "A\n\nB",
        ),
    ],
)
def test_a_fixed_file_reads_as_meant_to_its_own_tool(name, before, after, read, meant):
    assert fix_text(before, name) == after
    assert read(after) == meant


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\ntitle: 2024 【1†source】\n---\n"),
        ("a.md", "---\ntitle: 【1†source】 *A*\n---\n"),
        ("a.md", "---\ntitle: A:【1†source】 b\n---\n"),
        ("a.md", f'---\ntitle: "{T}"\n---\n'),
        ("a.po", f'msgid "a"\nmsgstr "{T}"\n'),
        ("a.md", f"---\ntitle: 0x1F {T}\n---\n"),
        ("a.py", f"# %% [markdown]\n# A\n#\n# {T} %%\n# B\n"),
        ("a.py", '"""In C:\\【1†source】Users."""\n'),
        ("a.py", 'mo.md(f"A 【4:0†{name()}】")\n'),
        ("a.py", 'mo.md(f"[A](https://example.org/?utm_source=chatgpt.com{rest})")\n'),
        ("a.py", 'mo.md(f"[A](https://www.google.com/search?q=https://example.org/{page})")\n'),
    ],
)
def test_a_fix_that_would_change_the_kind_of_value_is_left(name, text):
    assert [found.fixable for found in check_text(text, name)] == [False]


@pytest.mark.parametrize(
    "line",
    [
        """x = "a # @@" + 'it\\'s # @@'""",
        'x = f"{d["#"]} @@"',
        'x = f"{"#" * n} @@"',
        """x = f"{a.replace("'", "")} it's # @@\"""",
        """x = Rf"{a.strip('"')} \\{b["#"]} @@\"""",
        """x = f"{a:'>#{width["#"]}x} {{ # @@\"""",
        'x = t"{f"{d["#"]}"} @@"',
        'x = f"{\n    a  # it\'s\n} # @@"',
        'x = f"{a"',
        'x = a if"{" else "# @@"',
        "!curl https://example.org/a#part @@",
        "count = !echo ${#a} @@",
        "x = (a\n    != b)",
    ],
)
def test_only_pythons_comment_is_fixed(line):
    line = line.replace("@@", T)
    after = '\ndef f():\n    """Tides.@@"""\n'
    text = f'{line}  # it\'s """ so {T}{after}'.replace("@@", f" {T}")
    assert fix_text(text, "a.py") == f'{line}  # it\'s """ so{after}'.replace("@@", "")


def test_damage_counts_in_a_cell_but_not_in_a_docstring_of_unknown_format():
    link = "[the table](https://example.org/a)"
    script = f"{GALLERY}# %%\n# See {link}.\ndef f():\n    'See {link}.'\n"
    assert [(f.rule, f.line) for f in check_text(script, "a.py")] == [("foreign-markup", 7)]
    assert "# See `the table <https://example.org/a>`__.\n" in fix_text(script, "a.py")
    cell = "# %% [markdown]\n# Run:\n#\n# ```python\n# run()\n#\n"
    cell += "# ## Next\n#\n# It then runs on its own.\n"
    assert [(f.rule, f.line) for f in check_text(cell, "a.py")] == [("broken-fence", 4)]


def test_a_wrapped_address_shows_no_credential():
    url = 'https://ppl-"\n"ai-file-upload.s3.amazonaws.com/a.pdf?Signature=hush"\n"hush'
    [found] = check_text(f'msgid "a"\nmsgstr "Voir {url} ici."\n', "a.po")
    assert "hush" not in repr(found)


def test_a_label_in_a_text_cells_comment():
    text = '# %% [markdown]\n# <!-- @ai-generated model="m1" -->\n# Tides.\n'
    assert read_labels(text, "a.py").properties == {"model": "m1"}
    assert check_text(text, "a.py") == []


def notebook(kind, source, info=None, **metadata):
    cell = {"cell_type": kind, "source": source, "metadata": metadata}
    return json.dumps({"cells": [cell], "metadata": {"language_info": info}})


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (notebook("code", f"%%markdown\n# Tides {T}\n\n    {T}\n"), [2]),
        (notebook("code", f"%md Tides {T}\n\nMore {T}"), [1, 3]),
        (notebook("code", f"%%sql\nSELECT '# {T}' -- once {T}\n# {T}"), [2]),
        (notebook("code", f"%%time\nx = 1  # once {T}"), [2]),
        (notebook("code", f"%sql SELECT 1\nx = 1  # once {T}"), [2]),
        (notebook("code", f'def f():\n    """Tides. {T}"""'), [2]),
        (notebook("code", f"# a {T}", {"name": "pyspark", "pygments_lexer": "ipython3"}), [1]),
        (notebook("raw", f"A {T} So::\n\n  {T}", raw_mimetype="text/restructuredtext"), [1]),
        (notebook("raw", f"<p>A {T}</p>", format="text/html"), [1]),
        (notebook("raw", f"A {T}"), []),
    ],
)
def test_a_notebooks_other_cells(text, lines):
    assert [(f.cell, f.line) for f in check_text(text, "a.ipynb")] == [(1, n) for n in lines]
    assert fix_text(text, "a.ipynb").count(T) == text.count(T) - len(lines)


def test_format_3_lines_without_line_ends():
    cell = {"cell_type": "markdown", "source": ["```", T, "```", "", f"A {T}", "", T, "", "B"]}
    text = json.dumps({"worksheets": [{"cells": [cell]}]}, indent=1)
    assert [(f.line, f.file_line) for f in check_text(text, "a.ipynb")] == [(5, 12), (7, 14)]
    fixed = json.loads(fix_text(text, "a.ipynb"))["worksheets"][0]["cells"][0]["source"]
    assert _join_lines(fixed) == f"```\n{T}\n```\n\nA\n\nB"


def test_the_formats_setting(project, check_json):
    page = f"A {T} So::\n\n    {T}\n"
    project({"docs/.llm-residue.toml": 'formats = { "*.txt" = "rst", "bin/*" = "bash" }'})
    project({"docs/a.txt": page, "b.txt": page, "docs/bin/run": f"echo '{T}' # a {T}\n"})
    for arguments in ([], ["--skip-unsupported", "b.txt", "docs/a.txt", "docs/bin/run"]):
        places = [(f["path"], f["column"]) for f in check_json(*arguments)[1]["findings"]]
        assert places == [("docs/a.txt", 3), ("docs/bin/run", 22)]
    assert check_json("--fix")[1]["findings"] == []
