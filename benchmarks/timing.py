"""Time whole processes side by side."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]
TOOLS = Path(sys.executable).parent
# Vale and nbQA look for their helpers on the path.
ENVIRONMENT = {**os.environ, "PATH": f"{TOOLS}{os.pathsep}{os.environ['PATH']}"}


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    exit_code: int

    def __str__(self) -> str:
        return f"{self.seconds * 1000:.0f} ms" if self.seconds < 1 else f"{self.seconds:.2f} s"


def ours(*arguments: str | Path) -> Command:
    return [TOOLS / "llm-residue", *arguments]


def run_once(command: Command, folder: Path | None = None) -> Timing:
    return _launcher().submit(_timed, command, folder).result()


@cache
def _launcher() -> ProcessPoolExecutor:
    """A child's peak memory starts at its parent's, so commands start from a small process."""
    return ProcessPoolExecutor(1, get_context("spawn"))


def _timed(command: Command, folder: Path | None) -> Timing:
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024, process.returncode)


def compare(*commands: Command, folder: Path | None = None, seconds: float = 4) -> list[Timing]:
    """Each command's median over turns taken in rotation, after one run to warm the caches."""
    warm_up = [run_once(command, folder) for command in commands]
    for command, timing in zip(commands, warm_up, strict=True):
        if timing.exit_code not in (0, 1):
            sys.exit(f"exit {timing.exit_code}: {' '.join(map(str, command))[:300]}")
    turns = min(31, max(3, int(seconds / sum(timing.seconds for timing in warm_up)) | 1))
    rounds = [[run_once(command, folder) for command in commands] for _ in range(turns)]
    return [statistics.median_low(runs) for runs in zip(*rounds, strict=True)]


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
