"""Check on a second core while the host goes on, so that a build need not wait for us.

A pool of processes would need threads, which slow the host by as much as it saves.
"""

import gc
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from llm_residue.model.finding import Finding

Checker = TypeVar("Checker")
FindingsAndFiles = tuple[list[Finding], set[Path]]  # with the files that the findings depend on

_THREADS = "/proc/self/task"  # also those that Python does not know of
_PIPE_BYTES = 1 << 20  # holds the pages that come while the worker warms up


class Beside(Generic[Checker]):
    """The worker only saves time. If it gives no answer, its tasks are done in this process."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._worker: _Worker | None = None
        self._sent: list[Callable[[Checker], FindingsAndFiles]] = []
        self._done: list[FindingsAndFiles] = []

    def start(self) -> None:
        """The worker is a fork, so it has the checker and the host's settings as they are now."""
        if not self._worker and _can_fork():
            with suppress(OSError):  # no more processes may be started
                self._worker = _Worker(self._checker)

    def add(self, task: Callable[[Checker], FindingsAndFiles], here: bool = False) -> None:
        """A task must be fit to pickle, unless it is to be done `here` and now."""
        if self._worker and not here:
            self._sent.append(task)
            self._worker.send(task)
        else:
            self._done.append(task(self._checker))

    def finish(self) -> list[FindingsAndFiles]:
        """What the tasks so far have given. Later ones are done in this process."""
        sent, done = self._sent, self._done
        answers = self.stop()
        return (answers or [task(self._checker) for task in sent]) + done

    def stop(self) -> list[FindingsAndFiles]:
        """Ends the worker, and gives its answers if it has any."""
        worker, self._worker, self._sent, self._done = self._worker, None, [], []
        return worker.end() if worker else []


class _Worker:
    def __init__(self, checker: object) -> None:
        import fcntl

        (tasks_in, tasks_out), (answers_in, answers_out) = os.pipe(), os.pipe()
        with suppress(OSError):
            fcntl.fcntl(tasks_out, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        if not (pid := os.fork()):
            try:
                os.close(tasks_out)  # so that the worker ends if the host does
                os.close(answers_in)
                _serve(checker, tasks_in, answers_out)
            finally:  # none of the host's code may run here, and no error is ours to show
                os._exit(0)
        os.close(tasks_in)
        os.close(answers_out)
        self._pid, self._tasks, self._answers = pid, os.fdopen(tasks_out, "wb"), answers_in

    def send(self, task: object) -> None:
        with suppress(BrokenPipeError):
            pickle.dump(task, self._tasks)
            self._tasks.flush()

    def end(self) -> list[FindingsAndFiles]:
        self.send(None)  # a process that the host has forked since may hold the pipe open
        with suppress(BrokenPipeError):
            self._tasks.close()
        answers: list[FindingsAndFiles] = []
        with open(self._answers, "rb") as pipe, suppress(EOFError, pickle.UnpicklingError):
            answers = pickle.load(pipe)
        with suppress(ChildProcessError):  # the host may have waited for all its children
            os.waitpid(self._pid, 0)
        return answers


def _serve(checker: object, tasks_in: int, answers_out: int) -> None:
    gc.freeze()  # the host's garbage, such as a temporary file, is not ours to clear
    with open(tasks_in, "rb") as tasks, open(answers_out, "wb") as answers:
        pickle.dump([task(checker) for task in iter(lambda: pickle.load(tasks), None)], answers)


def _can_fork() -> bool:
    """Elsewhere a fork is unsafe, as it is while another thread may hold a lock."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return False
    return os.path.isdir(_THREADS) and len(os.listdir(_THREADS)) == 1
