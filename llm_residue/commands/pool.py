"""Worker processes that only save time: what they cannot do is done in this process."""

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import active_children, get_context, parent_process
from threading import Thread
from typing import Any, Generic, TypeVar

Task = TypeVar("Task")
Value = TypeVar("Value")

_work: Callable[[Any], Any]  # in a worker


class Pool(Generic[Task, Value]):
    def __init__(self, workers: int, work: Callable[[Task], Value]) -> None:
        """Each worker gets `work` once, so it may hold much."""
        self._work = work
        self._others = set(active_children())
        self._executor: ProcessPoolExecutor | None = None
        context = get_context("fork" if sys.platform == "linux" else "spawn")
        with suppress(OSError, NotImplementedError):  # no shared memory, as without /dev/shm
            self._executor = ProcessPoolExecutor(workers, context, _start_worker, (work,))
        with suppress(ValueError):  # only the main thread hears Ctrl-C
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, _interrupt_once)

    def submit(self, task: Task) -> Callable[[], Value]:
        """Start the work, and give a function that waits for its value."""
        work = partial(self._work, task)
        if not self._executor:
            return work
        try:
            future: Future[Value] = self._executor.submit(_do, task)
        except (OSError, RuntimeError):  # a worker was killed, or no more may be started
            self._executor = None
            for worker in set(active_children()) - self._others:
                worker.kill()
            return work

        def value() -> Value:
            with suppress(BrokenExecutor, MemoryError):
                if self._executor:
                    return future.result()
            return work()

        return value

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
        if signal.getsignal(signal.SIGINT) is _interrupt_once:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _interrupt_once(*_: object) -> None:
    """A second Ctrl-C ends the process. As an exception it would leave the shutdown hanging."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


def _do(task: object) -> Any:
    return _work(task)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to handle
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would wait for work forever, and hold the command's output open."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
