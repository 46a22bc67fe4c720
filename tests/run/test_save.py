"""What a saved file keeps, and when it is left as it is."""

import errno
import os
import sys
from pathlib import Path

import pytest

from llm_residue import FileError
from llm_residue.run.fix.save import save

PAGE = "One [cite: 1].\n"
T = "[cite: 1]"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs xattrs")


@linux
def test_a_fixed_file_keeps_its_attributes_and_gets_a_new_time(project, check_json):
    page = project({"a.md": PAGE}) / "a.md"
    try:
        os.setxattr(page, "user.note", b"kept")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    os.utime(page, (1, 1))
    assert check_json("--fix")[0] == 0
    assert os.getxattr(page, "user.note") == b"kept"
    assert page.stat().st_mtime > 1


def test_a_file_that_changed_is_left(project):
    project({"a.md": "Theirs"})
    with pytest.raises(FileError, match="changed"):
        save(Path("a.md"), "Ours", "Old")
    assert Path("a.md").read_text() == "Theirs"


def test_a_full_disk_loses_nothing(project, check_json, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    project({"a.md": f"One {T}"})
    monkeypatch.setattr(os, "fsync", full)
    code, report = check_json("--fix")
    assert (code, len(report["findings"])) == (2, 1)
    assert "No space" in report["errors"][0]["message"]
    assert (os.listdir(), Path("a.md").read_text()) == (["a.md"], f"One {T}")
