"""A progress bar that appears only on a terminal, and only once a run has become long."""

import sys
from collections.abc import Iterator
from time import monotonic
from typing import TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 0.5


def with_progress(items: Iterator[Item], wanted: bool = True) -> Iterator[Item]:
    if not (wanted and sys.stderr.isatty()):
        yield from items
        return
    deadline = monotonic() + QUIET_SECONDS
    for done, item in enumerate(items, 1):
        yield item
        if monotonic() > deadline and (rest := list(items)):
            yield from _under_bar(rest, done)


def _under_bar(rest: list[Item], done: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("Checking", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=done + len(rest), completed=done)
        for item in rest:
            yield item
            progress.advance(task)
