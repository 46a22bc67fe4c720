"""Each recipe in docs/other-generators.md, on its generator's source format."""

import pytest

# "[cite: 1]" marks published prose, and "[cite: 2]" code or comments.
ZENSICAL = """\
---
icon: lucide/rocket
---
!!! note

    True. [cite: 1]

=== "Tab"

    True. [cite: 1]

    ``` python
    x = "[cite: 2]"
    ```
"""
JUPYTER_BOOK = """\
:::{note}
True. [cite: 1]
:::

```{tip}
True. [cite: 1]
```

```{code-cell} python
x = "[cite: 2]"
```
"""
QUARTO = """\
---
title: T
---
::: {.callout-note}
True. [cite: 1]
:::

```{python}
#| echo: false
x = "[cite: 2]"
```
"""
DOCUSAURUS = """\
import Tabs from '@theme/Tabs';

:::tip
True. [cite: 1]
:::

{/* Not shown. [cite: 2] */}

<Tabs>
  <TabItem value="a">

    True. [cite: 1]

    ```js
    x = "[cite: 2]"
    ```

  </TabItem>
</Tabs>
"""
BUILT = """\
<p>True. [cite: 1]</p>
<pre><code>x = "[cite: 2]"</code></pre>
<script>const page = "[cite: 2]"</script>
"""


@pytest.mark.parametrize(
    ("folder", "name", "text"),
    [
        ("docs", "docs/index.md", ZENSICAL),
        (".", "intro.md", JUPYTER_BOOK),
        (".", "index.qmd", QUARTO),
        ("docs", "docs/intro.mdx", DOCUSAURUS),
        ("site", "site/index.html", BUILT),
    ],
    ids=["zensical", "jupyter-book", "quarto", "docusaurus", "built-and-ignored-by-git"],
)
def test_recipe(project, check_json, folder, name, text):
    project({name: text, ".gitignore": "site/\n"})
    code, report = check_json(folder)
    expected = [number for number, line in enumerate(text.split("\n"), 1) if "[cite: 1]" in line]
    assert (code, [finding["line"] for finding in report["findings"]]) == (1, expected)
