"""Standard streams that are closed or full."""

import subprocess
import sys

import pytest

PAGE = "One [cite: 1].\n"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")


@linux
@pytest.mark.parametrize(
    "command",
    [
        *("check >&-", "labels >&-", "rules >/dev/full", "--version >/dev/full"),
        *("check no.md 2>&-", "check no.md 2>/dev/full", "draft no.md 2>/dev/full"),
        *("check - <&-", "draft - <&-", "labels ''"),
    ],
)
def test_broken_streams_exit_2(project, command):
    project({"a.md": PAGE})
    shell = ["sh", "-c", f'"$0" -m llm_residue {command}', sys.executable]
    run = subprocess.run(shell, capture_output=True, text=True)
    assert run.returncode == 2
    assert "Traceback" not in run.stderr


@linux
def test_a_full_standard_error_does_not_lose_the_report(project):
    project({"a.md": PAGE})
    shell = ["sh", "-c", '"$0" -m llm_residue check a.md no.md 2>/dev/full', sys.executable]
    run = subprocess.run(shell, capture_output=True, text=True)
    assert run.returncode == 2
    assert "Found 1 error in 2 files." in run.stdout
