"""Hypothesis strategies: pages made of each format's markup, well formed or not."""

from hypothesis import strategies as st

MARKDOWN = [
    *("```", "```python", "````", "~~~", "```{note}", "```{code-block} c", "```{eval-rst}"),
    *(":::", ":::note", ":::{code} c", "!!! note", '=== "Tab"', "/// tip", "---", "===", "# Title"),
    *("<div>", "</div>", "<div markdown>", "<pre>", "</pre>", "<!--", "-->", "<script>", "<?x"),
    *("<code>", "</code>", "<!-- note -->", "{/*", "*/}", "| a | b |", "|---|---|", ": meaning"),
    *("[^a]: note", "[a]: https://example.org", "`", "``", "Is it so?", "Some words", "title: x"),
]
RST = [
    *("Title", "=====", "-----", "===  ===", "a    b", "+---+---+", "| a | b |", "Example::", "::"),
    *(
        ".. note::",
        ".. note:: Short",
        ".. code-block:: c",
        ".. raw:: html",
        ".. _a: b",
        "..",
        ".. c",
    ),
    *(".. |a| replace:: b", ".. [1] note", ":field: body", ">>> run()", "| line", "-a  option"),
    *("__ https://example.org", "``", "`", ":code:`", "<p>", "Is it so?", "Some words", "-- Name"),
]
HTML = [
    *(
        "<p>",
        "</p>",
        "<pre>",
        "</pre>",
        "<code>",
        "</code>",
        "<!--",
        "-->",
        "<script>",
        "</script>",
    ),
    *("<table><tr><th>a", "<tr><td>", "<li>", "<a href='", "'>", "<![", "<", "&", "Some words"),
]
CODE = ["#", "//", "/*", "*/", '"', '"""', "`", "```", "x = 1", "<<EOF", "EOF", "@example", "\\"]
MARKUP = {
    "page.md": MARKDOWN,
    "page.mdx": MARKDOWN,
    "page.qmd": MARKDOWN,
    "page.rst": RST,
    "page.html": HTML,
    "code.py": CODE,
    "code.ts": CODE,
    "code.sh": CODE,
}
_PREFIXES = ["", "", "", "", "", " ", "  ", "   ", "    ", "\t", "> ", "- ", "1. ", "  - "]
_SEPARATORS = ["\n", "\n", "\n\n", "\n\n", "\n\n\n", " "]


def pages(markup, words):
    line = st.tuples(
        st.sampled_from(_PREFIXES),
        st.one_of(st.sampled_from(markup), st.sampled_from(markup), words),
        st.sampled_from(_SEPARATORS),
    )
    return st.lists(line.map("".join), min_size=1, max_size=16).map("".join)
