import pytest
from residue import found, table

from llm_residue import check_text

NOTES = table(
    md=[
        "# Guide\n\n⟦[All earlier chapters stay exactly the same]⟧\n\n## Exports",
        "⟦[The rest of the page\nis unchanged]⟧",
        "*⟦(Remaining sections are unchanged.)⟧*",
        "⟦(The rest remains the same)⟧",
        "⟦... (install steps as before) ...⟧",
        "⟦… the other options remain the same …⟧",
        "- Alerts\n⟦[Other features remain as is]⟧",
        "> ⟦[Existing content...]⟧",
        "⟦[... keep the existing tables ...]⟧",
        "⟦[Rest of the document]⟧",
        "⟦[Previous sections continue here]⟧",
        "⟦... existing content ...⟧",
        "⟦(Rest of the guide...)⟧",
        "_⟦The rest of the page stays the same...⟧_",
        "⟦[More examples would follow here]⟧",
        "⟦[Continue in the same format for weeks 3-12]⟧",
        "⟦\\[Content continues with the remaining modules\\]⟧",
        "⟦(Other endpoints omitted for brevity)⟧",
        "⟦Because of space limitations, I have only included⟧ two cases.",
        "⟦[El resto del documento permanece igual]⟧",
        "⟦[Остальные разделы без изменений]⟧",
    ],
    rst=["Guide\n=====\n\n⟦[Previous content stays the same]⟧\n"],
    html=["<div><p>⟦[Rest of the article is unchanged]⟧</p></div>"],
    py=[
        "# --- ⟦All other methods remain unchanged⟧ ---\n",
        "# ⟦... rest of your util.py ...⟧\n",
        "# ⟦... (The rest of the file is identical) ...⟧\n",
        "# ⟦Resto del código...⟧\n",
        "# ⟦...existing imports...⟧\n",
        "# ⟦... existing code ...⟧  \nrun()\n",
        "run()  # ⟦... rest of the function⟧\n",
        "# Load the data\n# ⟦... previous code ...⟧\n",
        "# ⟦... (load and save remain the same) ...⟧\n",
        "# ⟦Rest of the class remains unchanged.⟧\n",
        "# ⟦All other methods stay the same⟧\n",
        "# ⟦[Rest of the parsing steps]⟧\n",
        "# ⟦Your existing code here⟧\n",
        "# ⟦... helpers remain the same⟧\n",
        "# ⟦... (no changes below)⟧\n",
        "# ⟦(keep existing logic)⟧\n",
        "# ⟦... remaining cases left out for brevity⟧\n",
        "# ⟦Implementation omitted for brevity⟧\n",
        "# ⟦其他方法保持不变⟧\n",
        "# ⟦... 校验逻辑保持不变 ...⟧\n",
        "# ⟦... le reste du code ...⟧\n",
        "# ⟦Reste du code inchangé⟧\n",
        "# ⟦... resto do código ...⟧\n",
    ],
    js=[
        "// ⟦... keep existing code (state and effects)⟧\n",
        "function a() { /* ⟦... unchanged ...⟧ */ }\n",
        "/*\n * ⟦... rest of the file ...⟧\n */\n",
        "// ⟦... 나머지 코드는 동일⟧\n",
    ],
    sql=["-- ⟦... existing columns ...⟧\n"],
)

LOOK_ALIKES = table(
    md=[
        "The rest of the page stays the same.",
        "(All other settings remain unchanged.)",
        "The tool edits one header of each\n(the rest of the file stays the same)\nand exits.",
        "... and the rest remains the same ...",
        "[Why ids stay the same](ids.md)",
        "[Why ids stay the same]\n\n[why ids stay the same]: ids.md",
        "| Port | Change |\n|---|---|\n| 80 | [unchanged] |",
        "[Continue with Apple]",
        "[Previous chapter]",
        "- [`policy`][tides.policy]：只影响其他工具，校验保持不变。",
        "He wrote that it [...] stayed the same.",
        "Some output is omitted for brevity.",
        "<!-- [Rest of the document remains the same] -->",
        "```js\n// ... existing code ...\n```",
    ],
    py=[
        "# Rest of the code\n",
        "# Copiar el resto del código\n",
        "# Other values remain unchanged\n",
        "# We patch the header only, so the\n# rest of the file stays the same\n",
        "# The rest of the file stays the same\n# when only the header is patched.\n",
        "# ... but the length remains the same ...\n",
        "# ... rest of the line is ignored\n",
        "# ... existing rows are kept\n",
        "# [existing users] get a token\n",
        "# [Port] remains unchanged (see [Host])\n",
        "# Long names are truncated due to length limits.\n",
        "# Like this:\n#\n#     # ... existing code ...\n",
        "# 如果校验失败，其余内容保持不变\n",
        "note = '# ... existing code ...'\n",
    ],
    go=["// Use it so:\n//\n//\t// ... existing code ...\npackage tides\n"],
)


@pytest.mark.parametrize(("name", "text", "notes"), NOTES + LOOK_ALIKES)
def test_notes(name, text, notes):
    assert found("elision", text, name) == notes


def test_no_break_spaces_read_as_spaces():
    note = "# ... rest of the code remains the same ...\n".replace(" ", "\xa0")
    assert [finding.rule for finding in check_text(note, "a.py")] == ["elision"]


def test_a_bare_order_to_keep_things_says_what_the_code_does():
    assert not found("elision", "# Keep all other routes unchanged\nkept.append(route)\n", "a.py")
    assert found("elision", "# (keep all other routes unchanged)\n", "a.py")
