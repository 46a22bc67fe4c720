"""Check and mend many files on several cores, where there is enough work to pay for them."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from llm_residue.commands.mend import Mended, Mender
from llm_residue.commands.scope import Scope
from llm_residue.formats.source import MAX_FILE_BYTES, read_source
from llm_residue.model.errors import FileError, Notice, reading
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.check import check_source

BATCH_BYTES = 250_000
BYTES_PER_FILE = 2_000  # opening a file costs about as much as screening this much text
BATCHES_TO_PAY = 12
MOST_WORKERS = 8
LONGEST_SENT = 2_000_000  # bytes. A worker mends no longer file, as its answers wait in memory


class Checked(NamedTuple):
    findings: list[Finding]
    notices: list[Notice]
    mended: Mended | None = None


Job = tuple[Path, Settings]
Answer = Checked | FileError


def checked(
    jobs: Iterable[Job], scope: Scope, mender: Mender | None = None
) -> Iterator[tuple[Job, Answer]]:
    """Each job with its answer, in the order given."""
    batches = _batches(jobs)
    first = list(islice(batches, BATCHES_TO_PAY))
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if len(first) == BATCHES_TO_PAY and cores > 1:
        work = partial(_answers, scope, mender, LONGEST_SENT)
        yield from _on_workers(work, chain(first, batches), min(cores, MOST_WORKERS))
        return
    for batch in chain(first, batches):
        yield from zip(batch, _answers(scope, mender, MAX_FILE_BYTES, batch), strict=True)


def _on_workers(
    work: Callable[[list[Job]], list[Answer]], batches: Iterator[list[Job]], workers: int
) -> Iterator[tuple[Job, Answer]]:
    from llm_residue.commands.pool import Pool

    with closing(Pool(workers, work)) as pool:
        submitted = ((batch, pool.submit(batch)) for batch in batches)
        # Only a few batches wait at a time, so memory does not grow with the files.
        waiting = deque(islice(submitted, 8 * workers))
        while waiting:
            batch, answers = waiting.popleft()
            waiting.extend(islice(submitted, 1))
            yield from zip(batch, answers(), strict=True)


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    size = 0
    for job in jobs:
        batch.append(job)
        size += BYTES_PER_FILE
        with suppress(OSError):  # reading the file will name the cause
            size += os.path.getsize(job[0])
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _answers(scope: Scope, mender: Mender | None, longest: int, batch: list[Job]) -> list[Answer]:
    """A file of more than `longest` bytes is not mended here."""
    answers: dict[int, Answer] = {}
    with_findings = []
    for number, (path, settings) in enumerate(batch):
        with _noting_error(answers, number, path):
            source = read_source(path, settings.format_for(path))
            answers[number] = answer = Checked(check_source(source, settings), source.notices)
            if answer.findings:
                with_findings.append((number, source, settings, answer))
    scope.expect([source.path for _, source, _, _ in with_findings])
    for number, source, settings, answer in with_findings:
        with _noting_error(answers, number, source.path):
            findings, mended = scope.marked(source, answer.findings), None
            # If mending fails the findings still count. The command retries, and names the cause.
            with suppress(FileError, MemoryError):
                if mender and mender.has_work(findings) and len(source.data) <= longest:
                    mended = mender.mended(source, settings, findings)
            answers[number] = Checked(findings, answer.notices, mended)
    return list(answers.values())


@contextmanager
def _noting_error(answers: dict[int, Answer], number: int, path: Path) -> Iterator[None]:
    try:
        with reading(path):
            yield
    except FileError as error:
        answers[number] = FileError(error.message, path)  # a traceback would keep the text alive
