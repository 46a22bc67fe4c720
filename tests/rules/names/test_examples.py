"""`unknown-name` on what Python examples read and call. Findings are marked ⟦so⟧."""

import json

import pytest
from residue import unmarked

from llm_residue import check_paths

CORE = """
import enum
import functools
from dataclasses import dataclass, field
from typing import NamedTuple, overload
from pydantic import BaseModel, ConfigDict, Field
from elsewhere import Foreign, decorate

def logged(function):
    @functools.wraps(function)
    def wrapper(*args, quiet=False, **kwargs):
        return function(*args, **kwargs)
    return wrapper

def tagged(tag):
    def mark(function):
        function.tag = tag
        return logged(function)
    return mark

def renaming(function):
    def wrapper(*args, **kwargs):
        kwargs["order"] = kwargs.pop("degree", 1)
        return function(*args, **kwargs)
    return wrapper

def replacing(function):
    def other(series, window): ...
    return other

def sifting(function):
    def wrapper(*args, **kwargs):
        kwargs = {name: value for name, value in kwargs.items() if takes(function, name)}
        return function(*args, **kwargs)
    return wrapper

def record(cls):
    dataclass(cls)
    return cls

def fit(series, /, order=1, *, robust=False): ...
def plot(series, **style): ...
@logged
def load(path): ...
@tagged("io")
def save(path): ...
@renaming
def smooth(order): ...
@sifting
def trim(series): ...
@replacing
def roll(series): ...
@decorate
def shift(series): ...
def clip(series): ...
clip = decorate(clip)
@overload
def read(path): ...
@overload
def read(url): ...
def read(path=None, url=None): ...
if Foreign:
    def wait(seconds): ...
else:
    def wait(ticks): ...

class Gauge:
    def __init__(self, port): self.level = 0
    def read(self, unit): ...
    @classmethod
    def open(cls, path): ...
class Buoy(Gauge): ...
class Mixed(Foreign, Gauge): ...
class Proxy:
    def __getattr__(self, name): ...
class Factory:
    def __new__(cls, kind): ...
class AnyFactory:
    def __new__(cls, **options): ...
    def __init__(self): ...
class Level:
    def __new__(cls, metres):
        return super().__new__(cls)
class Tally:
    def __new__(cls, **counts):
        return super().__new__(cls)
@dataclass
class Score(Tally):
    points: int
class Shared(Gauge):
    def __new__(cls, *args, **kwargs):
        return super().__new__(cls)
class Radar(Buoy):
    def __init__(self, band, **kwargs):
        super().__init__(**kwargs)
class Mixin:
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
class Probe(Mixin, Gauge): ...
class Guest(Mixin, Foreign): ...
def refit(series, again=True, **kwargs):
    return fit(series, **kwargs) if again else Radar(**kwargs)
def peek(**kwargs):
    return fit(kwargs.pop("any"), **kwargs)
def apply(fit, **kwargs):
    return fit(**kwargs)
def attempt(**kwargs):
    try:
        return fit(**kwargs)
    except TypeError: ...
def later(**kwargs):
    return lambda **kwargs: fit(**kwargs)
def circle(**kwargs):
    return circle(**kwargs)
def draw(**kwargs):
    return plot(**kwargs)
class Phase(str, enum.Enum):
    EBB = "ebb"
class Checked:
    def __init_subclass__(cls):
        cls.key = cls.__name__
class Equipped:
    def __init_subclass__(cls):
        decorate(cls)
class Chart(Checked): ...
class Ship(Equipped): ...
@dataclass
class Point:
    x: int
@dataclass
class Peak(Point):
    height: int = field(default=0)
@record
class Row:
    cells: list
class Pair(NamedTuple):
    low: int
class Port(BaseModel):
    name: str = Field(alias="label")
class Loose(BaseModel):
    model_config = ConfigDict(extra="allow")

default = Gauge("a")
def equip(gauge): gauge.sensor = 1
"""
OLD = """
_MOVED = {"harmonics": "tide.core"}
def __getattr__(name):
    if name in _MOVED:
        globals()[name] = value = fetch(_MOVED[name], name)
        return value
    raise AttributeError(name)
"""
OWN_MODULE = '''
import tide as td
def mean(series, skip=0):
    """Average.

    >>> mean([1], skip=1, ⟦axis⟧=0)
    >>> td.⟦fit_c⟧(1), tide.⟦fit_d⟧(1)
    """
    return td.own_business()
'''
SCRIPT = """
# %%
from tide import core, ⟦nothing⟧
# %% [markdown]
# Now call `⟦tide.fit_c⟧`.
# %%
core.fit(1, ⟦degree⟧=2)
"""
PACKAGE = {
    ".llm-residue.toml": 'packages = ["tide"]',
    "tide/__init__.py": "from .core import *\nfrom .surge import surge\nfrom .nn import *\n",
    "tide/core.py": CORE,
    "tide/surge.py": "def surge(wind): ...\n",
    "tide/typed.py": "import typing\nif typing.TYPE_CHECKING:\n"
    "    from .core import *\ndef __getattr__(name): ...\n",
    "tide/old.py": OLD,
    "tide/forwarding.py": "def __getattr__(name):\n    return getattr(numpy, name)\n",
    "tide/nn/__init__.py": "from .hybrid import XTFT\n",
    "tide/nn/hybrid.py": "class XTFT: ...\n",
    "tide/nn/transformers.py": "class TFT: ...\n",
}


@pytest.fixture
def found(project):
    def check(text, path="page.md"):
        project(PACKAGE | {path: text})
        result = check_paths([path])
        assert result.errors == []
        return result.findings

    return check


def agree(found, example, path="page.md"):
    text, expected = unmarked(example)
    findings = found(text, path)
    assert [finding.text for finding in findings] == expected
    lines = text.splitlines()
    assert [lines[f.line - 1][f.column - 1 : f.end_column - 1] for f in findings] == expected


@pytest.mark.parametrize(
    "code",
    [
        # Names.
        "td.⟦fit_c⟧(1)",
        "print('é', td.core.⟦fit_c⟧.x)",
        "import tide.core\ntide.core.⟦fit_c⟧()",
        "from tide import core as c\nc.⟦fit_c⟧()",
        "from tide import ⟦nothing⟧\nnothing.more(a=1)",
        "td.Gauge.⟦close⟧()\ntd.Proxy.⟦close⟧()\ntd.Port.⟦load⟧()\ntd.Port.model_validate({})",
        "g = td.Buoy(1)\ng.level, g.sensor, g.⟦depth⟧\ntd.default.⟦depth⟧",
        "td.old.harmonics\ntd.old.⟦harmonic⟧",
        "def main():\n    return [td.⟦fit_c⟧(x) for x in y]",
        "td.Phase.EBB.value, td.Phase('ebb').name, td.Phase.upper, td.Phase.⟦FLOOD⟧",
        "td.Chart.key, td.Chart.⟦scale⟧, td.Ship.any",
        # Keywords.
        "td.Level(metres=1, ⟦feet⟧=1)\ntd.Factory(kind=1, ⟦sort⟧=1).any",
        "td.Shared(port=1, ⟦host⟧=1)\ntd.Tally(any=1)\ntd.AnyFactory(any=1)",
        "td.Score(points=1, ⟦goals⟧=1)",
        "td.Radar(band=1, port=1, ⟦host⟧=1)\ntd.Probe(port=1, ⟦host⟧=1)",
        "td.refit(again=1, order=1, band=1, port=1, ⟦degree⟧=1)",
        "td.fit(1, order=2, robust=True, ⟦degree⟧=3, **more)",
        "td.fit(⟦series⟧=1)",
        "td.fit(\n    1,\n    ⟦degree⟧=dict(any=1),\n    ...\n)",
        "from tide import fit\nfit(1, ⟦degree⟧=3)",
        "td.surge(wind=1, ⟦rain⟧=1)",
        "td.load(path=1, quiet=True, ⟦mode⟧=1)\ntd.save(quiet=True, ⟦mode⟧=1)",
        "td.smooth(degree=1, ⟦kernel⟧=1)",
        "td.read(url=1, ⟦uri⟧=1)\ntd.wait(seconds=1)\ntd.wait(ticks=1)",
        "td.Buoy(port=1, ⟦host⟧=1).read(unit=1, ⟦units⟧=1)\ntd.Gauge.open(⟦file⟧=1)",
        "td.Peak(x=1, height=1, ⟦y⟧=1)\ntd.Pair(low=1, ⟦high⟧=1)",
        "td.Port(name=1, label=1, ⟦title⟧=1)",
        # Fragments and magics.
        "<your data>\ntd.fit(1, ⟦degree⟧=3)\nif x:",
        "%matplotlib inline\n!ls td.nothing\n%time td.⟦fit_c⟧()",
        # What cannot be known.
        "td.plot(1, colour=1)\ntd.draw(any=1)\ntd.Guest(any=1)\ntd.Mixin(any=1)",
        "td.peek(any=1)\ntd.apply(any=1)\ntd.attempt(any=1)\ntd.circle(any=1)",
        "td.later(any=1)",
        "td.smooth(degree=1)\ntd.roll(window=1)\ntd.shift(by=1)\ntd.clip(at=1)\ntd.Row(cells=1)",
        "td.Mixed(any=1).read(any=1)\ntd.Loose(any=1)",
        "td.trim(any=1)\ntd.typed.fit(any=1)\ntd.nn.hybrid, td.hybrid",
        "td.Proxy().any\ntd.fit(1).any\ntd.forwarding.any",
        "td = other()\ntd.any",
        "td, x = pair\ntd.any",
        "for td in cells:\n    td.any",
        "with open(x) as td:\n    td.any",
        "import other as td\ntd.any",
        "def f(td):\n    td.any\ng = lambda td: td.any\n[td.any for td in cells]",
        "td = <yours>\ntd.any",
        "if x:\n    g = other()\nelse:\n    g = td.Gauge(1)\ng.any",
        "from tide import fit\nfrom other import *\nfit(any=1)",
        "from tide import fit\ndef fit(any): ...\nfit(any=1)",
        "td.mine = 1\ntd.mine\nif hasattr(td, 'newer'):\n    td.newer()",
        "'td.any'  # td.any\nother.td.any",
        "with pytest.raises(TypeError):\n    td.fit(any=1)",
        "# Don't do this\ntd.fit(any=1)",
        "# Don't smooth the series\ntd.fit(⟦smooth⟧=False)",
        "# Wrong:\ntd.fit(any=1)",
    ],
)
def test_code_after_an_earlier_import(found, code):
    agree(found, f"```python\nimport tide as td\n```\n\nThen:\n\n```python\n{code}\n```\n")


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("a.md", "- ```py\n  import tide\n  if x:\n      tide.⟦fit_c⟧()\n  ```\n"),
        ("a.md", "> ```pycon\n> >>> import tide\n> >>> tide.⟦fit_c⟧()\n> tide.output\n> ```\n"),
        ("a.md", "\ufeffA\r\n\r\n```py\r\nimport tide\r\ntide.fit(⟦a⟧=1)\r\n```\r\n"),
        ("a.md", "```{code-cell} ipython3\n:tags: [a]\nimport tide\ntide.⟦fit_c⟧()\n```\n"),
        ("a.rst", "So::\n\n    import tide\n    if x:\n        tide.⟦fit_c⟧()\n"),
        ("a.rst", ">>> import tide\n\nThen\n\n>>> tide.fit(1,\n...     ⟦a⟧=1)\n...\ntide.x\n"),
        ("a.rst", ".. ipython::\n\n   In [1]: import tide\n\n   In [2]: tide.⟦fit_c⟧()\n"),
        ("a.md", "```python\ntide.any()\n```\n"),
        ("a.md", "```python\nimport tide\n```\n\n```js\ntide.any()\n```\n"),
        ("a.md", "# Migrating from 1.0\n\n## A\n\n```py\nimport tide\ntide.old_name()\n```\n"),
        ("a.md", "## Deprecated\n\n## Now\n\n```py\nimport tide\ntide.⟦fit_c⟧()\n```\n"),
        ("a.md", "`{{ tide.name }}` gives `tide.name`.\n"),
        ("a.md", "```py\nfrom tide import Gauge\nGauge(⟦a⟧=1)\n```\n\n```\nGauge(level=0)\n```\n"),
        ("a.md", "```\nfrom tide import Gauge\n```\n\n```\ng = Gauge(⟦level⟧=0)\n```\n"),
        ("a.md", "Set `[tide.remote]` or `[[tide.job]]` to `[⟦tide.fit_c⟧, 1]`.\n"),
        ("tide/own.py", OWN_MODULE),
        ("tools/script.py", '"""A script."""\nimport tide\ntide.any()\n'),
        ("gallery/plot_a.py", '"""\nTitle\n=====\n"""\nimport tide\ntide.⟦fit_c⟧()\n'),
        ("gallery/a.py", SCRIPT),
        ("roadmap.md", "```py\nimport tide\ntide.planned()\n```\n"),
        ("a.md", "```py\nimport tide\nx = " + "1 + " * 5000 + "1\ntide.⟦fit_c⟧()\n```\n"),
    ],
    ids=lambda value: value[:30],
)
def test_pages(found, path, page):
    agree(found, page, path)


@pytest.mark.parametrize(
    ("version", "path", "is_checked"),
    [
        ("3.1.0", "docs/v2/a.md", False),
        ("3.1.0", "docs/3.0/a.md", False),
        ("3.10.0", "versioned_docs/version-3.1/a.md", False),
        ("3.1.0", "2.x/a.md", False),
        ("", "docs/v3/a.md", True),
        ("3.1.0", "docs/v3/a.md", True),
        ("3.1", "docs/3.1.x/a.md", True),
        ("3.1.0", "docs/02/a.md", True),
        ("3.1.0", "docs/ipv6/a.md", True),
        ("3.1.0", "tide/v1/a.py", True),
    ],
)
def test_the_manual_of_another_version(project, found, version, path, is_checked):
    project({"pyproject.toml": f'[project]\nversion = "{version}"' if version else ""})
    page = '"""\n```\n>>> import tide\n>>> tide.fit_c()\n\n```\n"""\n'
    assert len(found(page, path)) == is_checked


@pytest.mark.parametrize("other", ["docs/v10/b.md", "docs/b.md", "docs/latest/b.md"])
def test_without_a_version_other_pages_may_be_the_current_ones(project, found, other):
    project({other: "Hello."})
    assert found("`tide.fit_c`", "docs/v3/a.md") == []


def test_names_carry_across_cells(found):
    sources = ["import tide as td", "%%bash\ntd.any", "%%time\ntd.fit(1, ordr=2)"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    [finding] = found(json.dumps({"cells": cells}), "a.ipynb")
    assert (finding.cell, finding.line, finding.column, finding.form) == (3, 2, 11, "keyword")
    assert finding.message == '"ordr" is not an argument of tide.fit. Did you mean "order"?'


def test_the_same_name_elsewhere_comes_before_a_similar_one(found):
    [finding] = found("```py\nfrom tide import nn\nnn.transformers.XTFT()\n```\n")
    assert finding.form == "name"
    assert finding.message == (
        '"tide.nn.transformers.XTFT" is not in the API of tide. Did you mean "tide.nn.XTFT"?'
    )
