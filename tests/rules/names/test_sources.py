"""`unknown-name` on the ways in which a package may define a thing. Findings are marked ⟦so⟧."""

import pytest
from residue import unmarked

from llm_residue import check_paths

CORE = """
def fit(order): ...
class Gauge:
    def __init__(self, port): ...
    def read(self, unit): ...
    def __enter__(self): return self
    async def __aenter__(self): return self
    @classmethod
    def open(cls, path):
        gauge = cls(path)
        return gauge
    def twin(self, other=None):
        if other is None:
            other = Gauge(1)
        return other
class Buoy(Gauge):
    def drift(self): ...
class Session:
    def __enter__(self): return connect()
"""


@pytest.fixture
def agree(project):
    def check(module, example, **more):
        files = {"tide/__init__.py": module, "tide/core.py": CORE}
        text, expected = unmarked(f"```python\nimport tide\n{example}\n```\n")
        project(files | more | {".llm-residue.toml": 'packages = ["tide"]', "a.md": text})
        result = check_paths(["a.md"])
        assert result.errors == []
        assert [finding.text for finding in result.findings] == expected
        return [finding.message for finding in result.findings]

    return check


@pytest.mark.parametrize(
    ("imported", "decorator"),
    [
        ("import attr", "attr.s"),
        ("import attr", "attr.s(auto_attribs=True)"),
        ("from attrs import define as record", "record"),
        ("from pydantic.dataclasses import dataclass", "dataclass(frozen=True)"),
    ],
)
def test_classes_made_from_fields(agree, imported, decorator):
    module = f"{imported}\n@{decorator}\nclass A:\n    _x: int = field()\n"
    module += f"@{decorator}\nclass B(A):\n    y = field(alias='z')\nclass C(B): ...\n"
    agree(module, "tide.C(x=1, y=1, z=1, ⟦w⟧=1).⟦load⟧()")


@pytest.mark.parametrize(
    ("body", "is_open"),
    [
        ("extra: dict = {}", False),
        ("model_config = ConfigDict(extra='forbid')", False),
        ("model_config = {'extra': 'allow'}", True),
        ("model_config: ConfigDict = SHARED", True),
        ("model_config = ConfigDict(**SHARED)", True),
        ("class Config:\n        extra = Extra.allow", True),
        ("@model_validator(mode='after')\n    def check(self): use(self)", False),
        ("@model_validator(mode='before')\n    def f(cls, d): d.pop('old'); return d", False),
        ("@model_validator(mode='before')\n    def f(cls, d): return renamed(d)", True),
    ],
)
def test_models(agree, body, is_open):
    module = f"from pydantic import BaseModel\nclass A(BaseModel):\n    x: int\n    {body}\n"
    example = "tide.A(x=1, ⟦y⟧=1).⟦load⟧()\ntide.A().model_dump()" + "\ntide.A(old=1)" * (
        "old" in body
    )
    agree(module, unmarked(example)[0] if is_open else example)


@pytest.mark.parametrize(
    "hook",
    [
        "if name in LAZY:\n        return load(name)\n    raise AttributeError",
        "if name not in LAZY:\n        raise AttributeError\n    return load(name)",
        "home = LAZY.get(name)\n    if home is None:\n        raise A\n    return load(home)",
        "if home := LAZY.get(name):\n        return load(home)\n    raise AttributeError",
        "try:\n        home = LAZY[name]\n    except KeyError:\n        raise A\n    return home",
    ],
)
@pytest.mark.parametrize("table", ["{'fit': '.core'}", "{'fit': ('tide.core', 'fit')}"])
def test_lazy_tables(agree, hook, table):
    module = f"LAZY = {table}\ndef __getattr__(name):\n    {hook}\n"
    module += "def __dir__(): return [*globals(), *LAZY]\n"
    agree(module, "tide.fit(order=1, ⟦degree⟧=1)\ntide.⟦fit_c⟧()")


@pytest.mark.parametrize(
    "hook",
    [
        "return load(LAZY.get(name, name))",
        "home = LAZY.get(name)\n    if home is None:\n        return find(name)\n    return home",
        "try:\n        return LAZY[name]\n    except KeyError:\n        return find(name)",
        "if name in LAZY:\n        return 1\n    else:\n        return find(name)",
    ],
)
def test_a_table_that_is_not_the_last_word(agree, hook):
    agree(f"LAZY = {{'fit': '.core'}}\ndef __getattr__(name):\n    {hook}\n", "tide.any()")


def test_a_table_that_is_filled_elsewhere(agree):
    hook = "try:\n        return LAZY[name]\n    except KeyError:\n        raise AttributeError"
    agree(f"LAZY = {{}}\ndef __getattr__(name):\n    {hook}\n", "tide.any()")


def test_an_import_inside_the_hook(agree):
    module = "def __getattr__(name):\n    if name == 'fit':\n        from .core import fit\n"
    module += "        return fit\n    raise AttributeError\n"
    agree(module, "tide.fit(⟦degree⟧=1)\ntide.⟦fit_c⟧()")


def test_a_lazy_module_with_a_stub(agree):
    module = "__getattr__, __dir__, __all__ = lazy.attach_stub(__name__, __file__)\n"
    stub = {"tide/__init__.pyi": "from .core import fit\n"}
    agree(module, "tide.fit(order=1, ⟦degree⟧=1)\ntide.⟦fit_c⟧()", **stub)


@pytest.mark.parametrize(
    "module",
    [
        "from .core import fit as _fit\nfit = _fit\n",
        "from _tide.impl import fit\n",
        "from .listed import *\n",
        "def fit(degree): ...\nfrom .core import *\n",
        "from .core import *\nfrom .circle import *\n",
    ],
)
def test_second_names(agree, module):
    more = {"_tide/__init__.py": "", "_tide/impl.py": CORE, "tide/circle.py": "from . import *\n"}
    more["tide/listed.py"] = CORE + "__all__ = [f.__name__ for f in (fit,)]\n"
    agree(module, "tide.fit(order=1, ⟦degree⟧=1)", **more)


def test_a_function_with_the_name_of_its_module(agree):
    more = {"tide/surge.py": "def surge(wind): ...\ndef ebb(hours): ...\n"}
    example = "tide.surge(⟦a⟧=1)\nfrom tide.surge import ebb\nebb(hours=1, ⟦b⟧=1)"
    agree("from .surge import surge\n", example, **more)


MAKERS = """
from contextlib import contextmanager
from .core import Buoy, Gauge, Session
def connect(): return Gauge(1)
def either(x): return Gauge(1) if x else other()
async def later(): return Gauge(1)
@contextmanager
def opened(): yield Gauge(1)
"""


@pytest.mark.parametrize(
    "example",
    [
        "g = tide.connect()\ng.read(⟦units⟧=1)\ng.⟦drift⟧()",
        "b = tide.Buoy.open(1)\nb.drift()\nb.⟦sink⟧()",
        "with tide.Buoy(1) as b:\n    b.drift(⟦far⟧=1)",
        "async with tide.Buoy(1) as b:\n    b.⟦sink⟧()",
        "with tide.Session() as s, tide.opened() as g:\n    s.any, g.any",
        "tide.either(1).any, tide.later().any, tide.connect().twin().any, tide.Gauge(1)().any",
    ],
)
def test_what_a_call_gives(agree, example):
    agree(MAKERS, example)


def test_messages_say_where_an_instance_came_from(agree):
    example = "tide.connect().⟦reed⟧()\nwith tide.Buoy(1) as b:\n    b.read(⟦units⟧=1)"
    assert agree(MAKERS, example) == [
        '"tide.connect().reed" is not in the API of tide. Did you mean "tide.connect().read"?',
        '"units" is not an argument of tide.Buoy.read. Did you mean "unit"?',
    ]


CLASSES = """
from collections.abc import Mapping
class Documented:
    def __init__(self, **words): ...
    def __call__(self, cls):
        cls.label = "a"
        return cls
def typed(cls):
    same = cast(Helpful, cls)
    return cast(T, same)
def warned(cls):
    def init(self, *args, **kwargs): old(self, *args, **kwargs)
    setattr(cls, "__init__", init)
    return cls
def filled(cls):
    for name in NAMES: setattr(cls, name, 1)
    return cls
class Registry(type):
    def __new__(mcs, name, bases, body): return super().__new__(mcs, name, bases, body)
class Factory(type):
    def __call__(cls, **options): ...
class Base:
    def __init__(self, x): ...
@Documented(a="b")
@typed
@warned
class Marked(Base): ...
@filled
class Filled(Base): ...
class Listed(Base, metaclass=Registry): ...
class Made(Base, metaclass=Factory): ...
class Table(Mapping, Base): ...
"""


@pytest.mark.parametrize(
    "example",
    [
        "tide.Marked(x=1, ⟦y⟧=1)\ntide.Marked.label, tide.Marked.⟦load⟧, tide.Filled.any",
        "tide.Listed(x=1, ⟦y⟧=1)\ntide.Listed.any\ntide.Made(any=1)",
        "tide.Table(x=1, ⟦y⟧=1)\ntide.Table.items, tide.Table.⟦load⟧",
    ],
)
def test_decorated_classes_and_metaclasses(agree, example):
    agree(CLASSES, example)


@pytest.mark.parametrize(
    "example",
    [
        "tide.core.fit(<your order>, ⟦degree⟧=<a number>)",
        "def f():\n    ... = 1\n    x = tide.core.fit(\n        ')', ⟦degree⟧=1)",
        "options.core = 1\ntide.core.fit(⟦degree⟧=1)",
        "@tide.core.fit(⟦degree⟧=1)\ndef f(tide): tide.any",
        "from tide.core import Gauge\nGauge(level=<Level.LOW: 1>)",
        "from tide import MyGauge, submodule\nfrom tide.your_plugin import a",
    ],
)
def test_rough_examples(agree, example):
    agree("", example)


def test_only_a_doctest_knows_the_imports_of_its_module(project):
    text = """from .core import fit
def mean(skip):
    '''
    ```{python}
    fit(theirs=1), mean(axis=1)
    ```

    >>> fit(degree=1)
    '''
"""
    files = {"tide/__init__.py": "", "tide/core.py": CORE, "tide/a.py": text}
    project(files | {".llm-residue.toml": 'packages = ["tide"]'})
    assert [finding.text for finding in check_paths(["tide/a.py"]).findings] == ["axis", "degree"]


def test_a_name_that_the_module_hands_to_a_helper(agree):
    agree("moved('Gauge', 'tide.core.Gauge')\n", "tide.Gauge(1), tide.⟦Buoy⟧(1)")


def test_a_method_as_a_function_of_the_module(agree):
    module = "from .core import Gauge\n_gauge = Gauge(1)\nread = _gauge.read\n"
    agree(module, "tide.read(unit=1, ⟦units⟧=1)")


def test_a_decorator_whose_inner_function_has_defaults(agree):
    module = """
def renamed(old, new):
    def decorate(function, old=old):
        def wrapper(*args, **kwargs):
            if old in kwargs: warn(old)
            return function(*args, **kwargs)
        return wrapper
    return decorate
@renamed("degree", "order")
def fit(order): ...
"""
    agree(module, "tide.fit(degree=1, ⟦rank⟧=1)")
