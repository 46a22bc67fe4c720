"""`unknown-name` on flags and extras in shell examples. Findings are marked ⟦so⟧."""

import json

import pytest
from residue import unmarked

from llm_residue import check_paths

PYPROJECT = """
[project]
name = "Tide.Tools"
scripts = { tide = "tide.cli:main" }
optional-dependencies = { plot = [], net_cdf = [] }
[tool.llm-residue]
packages = ["tide"]
"""
ARGPARSE = """
import argparse
from .shared import add_common
def main():
    parser = argparse.ArgumentParser()
    add_common(parser)
    commands = parser.add_subparsers()
    fit = commands.add_parser("fit", aliases=["f"])
    fit.add_argument("--order")
    fit.add_argument("--robust", action=argparse.BooleanOptionalAction)
    for name in NAMES:
        fit.add_argument(f"--with-{name}")
    show = commands.add_parser("show")
    show.add_argument("--colour")
    run: Parser = commands.add_parser("run")
    run.add_argument("rest", nargs=argparse.REMAINDER)
    parser.parse_args()
"""
CLICK = """
import click
from .shared import common
@click.group()
@common
@click.version_option()
def main(verbose): ...
@main.command()
@click.option("--order")
@click.option("--robust/--no-robust")
def fit(order, robust): ...
@main.command("show")
@click.option("--colour")
def display(colour): ...
@main.command(context_settings={"ignore_unknown_options": True})
def run(): ...
"""
TYPER = """
import typer
main = typer.Typer()
@main.callback()
def options(verbose: bool = False): ...
@main.command()
def fit(order: int = 1, robust: bool = typer.Option(False)): ...
def display(shade: Annotated[str, typer.Option("--colour")]): ...
main.command("show")(display)
@main.command(context_settings=dict(ignore_unknown_options=True))
def run(): ...
"""
SHARED = """
import click
common = click.option("--verbose")
def add_common(parser): parser.add_argument("--verbose")
"""
SINGLE = "import click\n@click.command()\n@click.option('--order')\ndef main(order): ...\n"
PARSER = "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--order')\n"


@pytest.fixture
def found(project):
    def check(text, cli=ARGPARSE, path="page.md", pyproject=PYPROJECT):
        package = {"__init__.py": "", "cli.py": cli, "shared.py": SHARED}
        files = {f"src/tide/{name}": source for name, source in package.items()}
        project(files | {"pyproject.toml": pyproject, path: text})
        result = check_paths([path])
        assert result.errors == []
        return result.findings

    return check


def agree(found, commands, language="sh", **options):
    text, expected = unmarked(f"```{language}\n{commands}\n```\n")
    findings, lines = found(text, **options), text.splitlines()
    assert [lines[f.line - 1][f.column - 1 : f.end_column - 1] for f in findings] == expected


@pytest.mark.parametrize("cli", [ARGPARSE, CLICK, TYPER], ids=["argparse", "click", "typer"])
@pytest.mark.parametrize(
    "commands",
    [
        "tide --verbose fit a.csv --order=2 --robust --no-robust --help ⟦--fast⟧=1",
        "tide ⟦--fast⟧",
        "tide show --colour red ⟦--order⟧ 2",
        "tide run pytest --any",
        "tide plugin --any",
        "tide a.csv --order 2 ⟦--fast⟧",
    ],
)
def test_each_parser(found, cli, commands):
    agree(found, commands, cli=cli)


@pytest.mark.parametrize(
    "commands",
    [
        "tide f --ord 2 --with-moon ⟦--without⟧",
        "tide fit \\\n  --order 2 \\\n  ⟦--fast⟧  # --any",
        "A=1 uv run tide fit <your file> ⟦--fast⟧",
        "cat --any | tide fit ⟦--fast⟧ | sort --any && tide fit ⟦--slow⟧; ls --any",
        "$ tide fit ⟦--fast⟧\ntide fit --any is output",
        "tide fit 'a --any' -x -- --any",
        "tide fit --order=\"a --any --more\" --order='b | c' ⟦--fast⟧ a#b ⟦--slow⟧",
        'tide fit --order="a \\\n  --any"',
        "tide fit $(ls --any) `ls --any`",
        "cat <<EOF\ntide fit --any\nEOF\ntide fit ⟦--fast⟧",
        "tide fit ⟦--fast⟧ 'never closed",
        "docker run tide --any\npip install tide --any\ntide-other --any\ntide fit --my-flag",
        "$ tide fit --any\nerror: unrecognized arguments: --any",
        'pip install "tide-tools[plot,⟦gpu⟧]" other[any]',
        "uv add 'Tide_Tools[net-cdf, ⟦gpu⟧]>=2'\npython -m pip install -U tide.tools[⟦all⟧]",
        "pip install 'tide-tools[old]==1.0' tide-tools[extra1,extra2] 'tide-tools[<name>]'",
        "echo tide-tools[any]",
    ],
)
def test_shell_lines(found, commands):
    agree(found, commands)


def test_other_languages_are_no_commands(found):
    agree(found, "tide fit --any", language="yaml")


@pytest.mark.parametrize("cli", [SINGLE, PARSER, "from .shared import x\n"])
def test_a_command_without_subcommands(found, cli):
    agree(found, "tide a.csv ⟦--fast⟧", cli=cli)


@pytest.mark.parametrize(
    "cli",
    [
        PARSER + "for name in load(): parser.add_argument('--' + name)",
        PARSER + "parser.add_argument(*load())",
        PARSER + "known, rest = parser.parse_known_args()",
        PARSER + "import other\nother.add_options(parser)",
        PARSER + "from other import Serve\nclass Ours(Serve):\n    flags = ['--more']",
        PARSER + "import fire",
        PARSER + "def (",
        SINGLE.replace("def ", "@options\ndef ") + "from other import options",
        "import sys\ndef main(): print(sys.argv)",
    ],
)
def test_flags_that_cannot_be_known(found, cli):
    agree(found, "tide --any", cli=cli)


def test_a_subcommand_that_is_loaded_by_the_name_of_its_module(project, found):
    project({"src/tide/fit_all.py": SINGLE, "src/tide/show.py": SINGLE.replace("order", "colour")})
    cli = "TABLE = ['tide.fit_all', 'tide.show']\ndef main(): dispatch(TABLE)\n"
    agree(found, "tide fit-all --order 1 ⟦--colour⟧", cli=cli)


def test_extras_that_the_build_works_out(found):
    pyproject = PYPROJECT.replace(
        "optional-dependencies = {", 'dynamic = ["optional-dependencies"] #'
    )
    agree(found, "pip install tide-tools[any]", pyproject=pyproject)


def test_a_cell_hands_lines_to_the_shell(found):
    sources = ["!tide fit --ordr 2", "# %pip install tide-tools[plots]", "%%bash\ntide --fast"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    assert [(f.form, f.message) for f in found(json.dumps({"cells": cells}), path="a.ipynb")] == [
        ("flag", '"--ordr" is not a flag of this tide command. Did you mean "--order"?'),
        ("extra", '"plots" is not an extra of tide-tools. Did you mean "plot"?'),
        ("flag", '"--fast" is not a flag of this tide command. Look it up.'),
    ]


STRICT = """
class Parser(argparse.ArgumentParser):
    def parse_args(self):
        known, rest = self.parse_known_args()
        return self.error(suggestions(rest)) if rest else known
"""
GROUPED = """
from click_option_group import optgroup, RequiredAnyOptionGroup
class Lazy(click.Group): ...
@click.command(cls=Lazy)
def main(): ...
@click.command()
@optgroup.group("Output", cls=RequiredAnyOptionGroup)
@optgroup.option("--png")
def draw(png): ...
"""
WRAPPED = """
def flag(*names, **settings): return click.option(*names, is_flag=True, **settings)
@main.command()
@flag("--dry")
@click.argument("files", nargs=-1, type=click.UNPROCESSED)
def copy(dry, files): ...
"""
PLUGINS = f"""{ARGPARSE}
    for plugin in load_plugins(): commands.add_parser(plugin.name, help="theirs")
class Ours:
    name = "ours"
"""
PLUGGED = CLICK.replace("@click.group", "from other import plugins\n@plugins\n@click.group")


@pytest.mark.parametrize(
    ("cli", "commands"),
    [
        (PARSER + STRICT, "tide --order 1 ⟦--fast⟧"),
        (PARSER + "parser.add_argument(f'--{x}-time')", "tide --wait-time ⟦--fast⟧"),
        (PARSER + "parser.add_argument('--no-%s-check' % x)", "tide --no-a-check ⟦--no-a⟧"),
        (PARSER + "parser.add_argument('--with-' + x)", "tide --with-a ⟦--fast⟧"),
        ("import click" + GROUPED, "tide draw --png ⟦--svg⟧\ntide unread --any"),
        (CLICK + WRAPPED, "tide copy --dry ⟦--fast⟧"),
        (CLICK + WRAPPED + "more = flag(name)", "tide copy --any"),
        (PLUGGED, "tide --any fit ⟦--fast⟧"),
        (CLICK, "tide plugin fit --any\ntide --order low ⟦--fast⟧\ntide --robust plugin --any"),
        (TYPER, "tide --colour red ⟦--fast⟧\ntide --verbose plugin --any"),
        (PLUGINS, "tide ours fit ⟦--fast⟧\ntide -v theirs fit --any"),
        (ARGPARSE, "tide --order run ⟦--fast⟧\ntide plugin fit --any"),
    ],
    ids=lambda value: value[-30:],
)
def test_ways_to_declare_flags(found, cli, commands):
    agree(found, commands, cli=cli)


@pytest.mark.parametrize(
    "table", ["[tool.setuptools.dynamic.optional-dependencies]", "[tool.poetry.extras]"]
)
def test_extras_in_the_table_of_a_build_tool(found, table):
    pyproject = PYPROJECT.replace(
        "optional-dependencies = {", 'dynamic = ["optional-dependencies"] #'
    )
    agree(found, "pip install tide-tools[a,⟦b⟧]", pyproject=f"{pyproject}{table}\na = []\n")
