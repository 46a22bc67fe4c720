"""The short cuts through source code find the comments that the plain lexer finds."""

import random

import pytest

from llm_residue import Settings, check_text, fix_text
from llm_residue.formats import lexing, long_lines
from llm_residue.formats.table import SOURCE_FILES

TOKEN = "[cite: 7]"
ANYWHERE = "\ue200cite\ue202turn0search1\ue201"
IN_CODE = Settings(code_blocks=True)
LANGUAGES = sorted({format.removeprefix("code:") for format in SOURCE_FILES.values()})
PIECES = (
    *("a", "if", "return", "int f(a) {", "1", "=", "+", "-", "*", "<", ">", ":", ",", ";", "$"),
    *("(", ")", "[", "]", "{", "}", " ", " ", "\n", "\n", "\n  ", "\\", "@", "%", "?"),
    *('"', "'", "`", '"b"', "'b'", '"""', "${", "#{", "$(", 'r#"', '"#', 'R"x(', ')x"'),
    *("/", "//", "/*", "*/", "#", "# ", "--", "<#", "#>", "#=", "=#", "[[", "]]", "/[/]/"),
    *("<<END\n", "\nEND\n", "<?php ", "?>", "<a b=", "/>", "#if 0\n", "#endif\n"),
)
SCRIPT = (
    'f(a,"b",[1,2]);',
    "x=/[,/\"'`;]\\/\\*/g,y=a/b,z=c/2;",
    "t=`a,//b;${g(1,`/*,${h(2,3)};`)},'`;",
    'u="https://example.org/a,b;",v=\'it\\\'s, "so";\';',
    "/* a, 'b; */",
    "if(a<b){c--;d=e?1:2}",
    'o={k:"//",l:"/*",m:["*/",")"]};',
)


def plainly(text, language):
    return list(lexing._comments(text, lexing._lexer(language)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_strides_find_the_same_comments(language):
    choices = random.Random(language).choices
    for _ in range(150):
        text = "".join(choices(PIECES, k=60))
        found = lexing._comments(text, lexing._striding_lexer(language))
        assert list(found) == plainly(text, language), text


@pytest.mark.parametrize("language", ["c", "go", "java", "javascript", "rust", "typescript"])
def test_a_stride_takes_many_tokens(language):
    code = "a = b + 1; " * 100
    lexers = lexing._striding_lexer(language), lexing._lexer(language)
    strides, tokens = (len(list(lexer.get_tokens_unprocessed(code))) for lexer in lexers)
    assert strides < tokens / 2


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("above", "opening"), [("", ""), ("s=`\n", "it's, so`;"), ("/*\n", '"*/')])
def test_a_minified_script_keeps_its_comments(above, opening, seed):
    code = "".join(random.Random(seed).choices(SCRIPT, k=200))
    text = f"{above}{opening}{code}// a, b,  \n/* c */"
    assert len(long_lines.shortened(text).text) < len(text)
    assert list(lexing.lexed_comments(text, "typescript")) == plainly(text, "typescript")


@pytest.mark.parametrize(
    ("name", "leader"), [("a.rb", "#"), ("a.sql", "--"), ("a.yml", "#"), ("a.go", "//")]
)
def test_strings_in_a_line_of_data_hide_no_comment_and_make_none(name, leader):
    rows = "".join(f'[{n}, "it\'s # -- // {n}"], ' for n in range(10_000))
    text = f"[{rows}0] {leader} Kept {TOKEN}.\n"
    assert len(long_lines.shortened(text).text) < 200
    assert [(f.column, f.place) for f in check_text(text, name)] == [
        (text.index(TOKEN) + 1, "comment")
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_slash_is_cut_only_where_it_opens_nothing(language):
    pieces = ["a = b/c;", "d = /e,f;g/;", "/* h, i; */", "j(k, l);"]
    code = "".join(random.Random(language).choices(pieces, k=400))
    text = f"{'<?php ' * (language == 'php')}{code} # m // n\n"
    assert list(lexing.lexed_comments(text, language)) == plainly(text, language)


@pytest.mark.parametrize("unit", ["[", "`", '"', "'a", "<!--", "/", "a b ", 'f("//");'])
@pytest.mark.parametrize("times", [24_000, 24_001])
def test_a_repeated_unit_leaves_the_lexer_where_it_would_be(unit, times):
    text = f"{unit * times} /* a */ b // c\n"
    assert len(long_lines.shortened(text).text) < 5_000
    found = lexing.lexed_comments(text, "typescript")
    assert list(found) == plainly(text, "typescript")


@pytest.mark.parametrize("middle", ["/* Kept{}. */", 'g("Kept{}.");'])
def test_a_token_amid_a_huge_line_is_fixed(middle):
    code = 'f(a,"b");' * 40_000
    text = f"{code}{middle.format(' ' + ANYWHERE)}{code}\n"
    is_fixed = fix_text(text, "a.js", IN_CODE) == f"{code}{middle.format('')}{code}\n"
    assert is_fixed  # a diff of such lines would take minutes


@pytest.mark.parametrize("above", ["", "t = `\n`;", 'f(a,"b");' * 400], ids=["no", "open", "long"])
@pytest.mark.parametrize("string", ["`b`", "b"])
def test_no_fix_ends_a_comment_early(above, string):
    text = f"{above}g({string}/* a *{ANYWHERE}/ b */);\n"
    assert fix_text(text, "a.js") == text
    assert fix_text(text.replace("a *", "a"), "a.js") == f"{above}g({string}/* a/ b */);\n"


@pytest.mark.parametrize("code", ["// a\nf();\n", 'f(a,"b");' * 70_000], ids=["short", "huge"])
def test_no_fix_turns_code_into_a_comment(code):
    text = f"{code}a /{ANYWHERE}/ b;\n// c\n"
    assert [finding.edits for finding in check_text(text, "a.go", IN_CODE)] == [()]
