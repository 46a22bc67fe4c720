"""`unknown-name` on pages, against a package's source."""

import json
import subprocess
import sys

import griffe
import pytest

from llm_residue import check_paths
from llm_residue.commands.cli import main

CORE = """
from dataclasses import dataclass
from elsewhere import Foreign, decorate

class Base:
    def close(self): ...

class Queue(Base):
    __slots__ = ("slotted",)
    def __init__(self):
        self.size = 0
    def push(self):
        self.last = 1

@dataclass
class Job:
    name: str

class Failure(ValueError): ...
class Mixed(Foreign): ...
class Proxy:
    def __getattr__(self, name): ...
class Child(Proxy): ...
class Hooked:
    def __init_subclass__(cls): register(cls)
    def __setstate__(self, state): setattr(self, *state)
class Registered(Hooked): ...
@decorate
class Decorated: ...

def run_job(): ...
LOW, HIGH = 1, 2
default = Queue()
Queue.patched = 1
log = getLogger("jobs.audit")
"""
PACKAGE = {
    ".llm-residue.toml": 'packages = ["jobs"]',
    "src/jobs/__init__.py": "from .core import Queue, run_job\nfrom .tools import *\n"
    "from .app import app\nraise SystemExit('imported')\n",
    "src/jobs/core.py": CORE,
    "src/jobs/tools.py": '__all__ = ["retry"]\ndef retry(): ...\ndef hidden(): ...\n',
    "src/jobs/app.py": "app = make()\n",
    "src/jobs/lazy.py": "def __getattr__(name): ...\n",
    "src/jobs/filled.py": "globals().update(load())\n",
    "src/jobs/starred.py": "from elsewhere import *\n",
    "src/jobs/broken.py": "def (\n",
    "src/jobs/fast.cpython-311-x86_64-linux-gnu.so": "",
    "src/jobs/data/table.py": "",
}


@pytest.fixture
def found(project):
    def check(text, path="page.md", **files):
        project(PACKAGE | {path: text} | files)
        result = check_paths([path])
        assert result.errors == []
        return result.findings

    return check


@pytest.mark.parametrize(
    ("name", "nearest"),
    [
        ("jobs.run_jobs", "jobs.run_job"),
        ("jobs.Queue.psuh", "jobs.Queue.push"),
        ("jobs.Queue.clsoe", "jobs.Queue.close"),
        ("jobs.cores", "jobs.core"),
        ("jobs.core.Job.names", "jobs.core.Job.name"),
        ("jobs.Failure", "jobs.core.Failure"),
        ("jobs.hidden", "jobs.tools.hidden"),
        ("jobs.core.Failure.xyzzy", None),
        ("jobs.core.push", None),
        ("jobs.core.Job.last", None),
        ("jobs.core.Hooked.xyzzy", None),
    ],
)
def test_unknown_name_and_its_suggestion(found, name, nearest):
    [finding] = found(f"Call `{name}()`.")
    assert (finding.rule, finding.text, finding.column) == ("unknown-name", name, 7)
    assert finding.message.endswith(f'Did you mean "{nearest}"?' if nearest else "Look it up.")


def test_real_names(found):
    names = "run_job retry Queue.push Queue.size Queue.close core.Job.name core.Failure.args"
    assert found(", ".join(f"`jobs.{name}`" for name in names.split())) == []


@pytest.mark.parametrize(
    "name",
    [
        *("lazy.any", "filled.any", "starred.any", "broken.any", "fast.any", "data.table"),
        *("core.Mixed.any", "core.Proxy.any", "core.Child.any", "core.Decorated.any"),
        *("core.Foreign.any", "core.LOW.any", "run_job.any", "app.any", "core.HIGH"),
        *("Queue.last", "Queue.slotted", "Queue.patched", "__version__", "audit"),
        "core.Registered.any",
    ],
)
def test_what_cannot_be_known_statically(found, name):
    assert found(f"`jobs.{name}`") == []


@pytest.mark.parametrize(
    "text",
    [
        "jobs.made_up in prose",
        "`jobs.toml`, `jobs.example.org`, `src/jobs.made_up`, `jobs.egg-info`, `jobs.run_*`",
        "`my_jobs.made_up`, `self.jobs.made_up`, `other.made_up`",
        "`get('jobs.made_up')`, `git config jobs.made_up`",
        "`jobs.made_up` was removed in 2.0.",
        "Prior to Jobs v2.1, call `jobs.made_up`. Earlier versions had `jobs.other`.",
        "Add a new module `jobs.made_up`.",
        "```python\njobs.made_up()\n# from jobs import made_up\nfrom .jobs import made_up\n```",
        "```java\nimport jobs.MadeUp;\n```",
        "```python\ntry:\n    from jobs import made_up\nexcept ImportError:\n    pass\n```",
        "<!-- `jobs.made_up` -->",
        "In Typst, call `jobs.with()`.",
    ],
)
def test_not_a_claim_about_the_api(found, text):
    assert found(text) == []


def test_a_section_of_a_configuration_file_is_no_name(found):
    assert found("Use the `jobs.layout` section of your configuration file.") == []


def test_a_stand_in_for_any_function(found):
    assert found("Call each as `jobs.function_name`.") == []


def test_only_its_own_sentence_excuses_a_name(found):
    assert len(found("The old way was removed. Call `jobs.made_up`.")) == 1


@pytest.mark.parametrize("path", ["CHANGELOG.md", "docs/releases/1.0.md", "docs/upgrading.md"])
def test_history_pages_name_earlier_apis(found, path):
    assert found("`jobs.made_up`", path) == []


CELL = json.dumps({"cells": [{"cell_type": "code", "source": "%time x\nfrom jobs import Pool"}]})


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.md", "```python\nfrom jobs import (\n  Queue,\n  Pool as P,\n)\n```", ("Pool", 4, 3)),
        ("a.md", "```py\nimport os, jobs.pool\n```", ("jobs.pool", 2, 12)),
        ("a.md", "```\nfrom jobs.pool import A, B\n```", ("jobs.pool", 2, 6)),
        ("a.md", "```{code-cell} ipython3\nfrom jobs import Pool\n```", ("Pool", 2, 18)),
        ("a.md", "Write `from jobs import Pool`.", ("Pool", 1, 25)),
        ("a.rst", ">>> from jobs import Pool\n", ("Pool", 1, 22)),
        ("a.rst", ".. code-block:: python\n\n   from jobs import Pool\n", ("Pool", 3, 21)),
        ("a.rst", "See :class:`~jobs.Pool` and :file:`jobs.x`.", ("jobs.Pool", 1, 14)),
        ("a.html", "<p><code>jobs.Pool</code></p>", ("jobs.Pool", 1, 10)),
        ("a.html", "<pre><b>from</b> jobs import Pool</pre>", ("Pool", 1, 30)),
        ("a.ipynb", CELL, ("Pool", 2, 18)),
    ],
)
def test_imports_and_formats(found, path, text, expected):
    assert [(f.text, f.line, f.column) for f in found(text, path)] == [expected]


def test_reference_to_what_another_page_declares(found):
    files = {"api.rst": ".. currentmodule:: jobs\n\n.. class:: Plugin\n"}
    files["more.rst"] = ".. module:: jobs.core\n\n.. class:: Other\n"
    text = ":class:`jobs.Plugin`, :class:`jobs.Other`, ``jobs.Plugin``"
    assert [f.column for f in found(text, "a.rst", **files)] == [31, 46]


def test_installed_package(project):
    project({"mdurl/notes.md": "A folder of the same name is not the package."})
    project({".llm-residue.toml": 'packages = ["mdurl"]', "a.md": "`mdurl.parse`, `mdurl.prase`"})
    assert [finding.text for finding in check_paths(["a.md"]).findings] == ["mdurl.prase"]


def test_only_needed_modules_are_read_once_in_a_run_and_anew_in_the_next(project, monkeypatch):
    loads = []
    visit = griffe.visit
    monkeypatch.setattr(griffe, "visit", lambda *a, **k: loads.append(a[0]) or visit(*a, **k))
    project(PACKAGE | {"docs/a.md": "`jobs.Pool`", "docs/deep/b.md": "`jobs.Pool`"})
    assert (len(check_paths(["docs"]).findings), loads) == (2, ["jobs", "tools"])
    project({"src/jobs/__init__.py": "class Pool: ..."})
    assert check_paths(["docs"]).findings == []


def test_griffe_is_not_imported_until_a_page_names_something(project):
    project(PACKAGE | {"a.md": "Run your jobs."})
    code = "import sys, llm_residue; llm_residue.check_paths(['a.md']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "llm_residue.rules.names.unknown" in modules
    assert not {"griffe", "markdown_it"} & set(modules)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({".llm-residue.toml": 'packages = ["jbos"]'}, '"jbos" is not installed'),
        ({"src/jobs/__init__.py": "def ("}, 'the source of "jobs" cannot be read'),
    ],
)
def test_package_that_cannot_be_read(project, capsys, files, cause):
    project(PACKAGE | {"a.md": "`jobs.Queue`"} | files)
    assert main(["check", "a.md"]) == 2
    assert capsys.readouterr().err.startswith(f"error: .llm-residue.toml: packages: {cause}")


def test_missing_extra(project, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "griffe", None)
    project(PACKAGE | {"a.md": "Hello."})
    assert main(["check", "a.md"]) == 2
    assert "pip install griffe" in capsys.readouterr().err


def test_stub_that_overloads_a_name_from_another_package(found):
    files = {
        "src/jobs/__init__.py": "from mdurl import parse\n",
        "src/jobs/__init__.pyi": "from typing import overload\n@overload\ndef parse(): ...\n",
    }
    assert [f.text for f in found("`jobs.parse`, `jobs.prase`", **files)] == ["jobs.prase"]


def test_name_from_a_script_that_the_package_ships(found):
    files = {"src/jobs/static/init.js": "jobs.jQuery = jQuery.noConflict();"}
    assert [f.text for f in found("`jobs.jQuery.ajax`, `jobs.jQ`", **files)] == ["jobs.jQ"]


def test_name_that_the_page_itself_adds(found):
    text = "Add `jobs.toast`, not `jobs.roast`:\n\n```python\ndef toast(): ...\n```"
    assert [finding.text for finding in found(text)] == ["jobs.roast"]


def test_stand_in_for_part_of_a_name(found):
    text = "`jobs.RemovedInXXWarning`, `jobs.get_xxx`, `jobs.XXHash`, `jobs.XXHASH`"
    assert [finding.text for finding in found(text)] == ["jobs.XXHash", "jobs.XXHASH"]
