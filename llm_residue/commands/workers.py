"""Check many files on several cores, where there is enough work to pay for starting them."""

import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from llm_residue.formats.source import read_source
from llm_residue.model.errors import FileError, Notice, reading
from llm_residue.model.finding import Finding
from llm_residue.model.settings import Settings
from llm_residue.run.check import check_source

Job = tuple[Path, Settings]
Answer = tuple[list[Finding], list[Notice]] | FileError

BATCH_BYTES = 250_000
BYTES_PER_FILE = 2_000  # opening a file costs about as much as screening this much text
BATCHES_TO_PAY = 12
MOST_WORKERS = 8


def checked(jobs: Iterable[Job]) -> Iterator[tuple[Job, Answer]]:
    """Each job with its answer, in the order given."""
    batches = _batches(jobs)
    first = list(islice(batches, BATCHES_TO_PAY))
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    if len(first) == BATCHES_TO_PAY and cores > 1:
        yield from _on_workers(chain(first, batches), min(cores, MOST_WORKERS))
    else:
        yield from ((job, _answer(*job)) for batch in chain(first, batches) for job in batch)


def _on_workers(batches: Iterator[list[Job]], workers: int) -> Iterator[tuple[Job, Answer]]:
    from llm_residue.commands.pool import Pool

    with closing(Pool(workers)) as pool:
        submitted = ((batch, pool.submit(partial(_answers, batch))) for batch in batches)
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


def _answers(batch: list[Job]) -> list[Answer]:
    return [_answer(*job) for job in batch]


def _answer(path: Path, settings: Settings) -> Answer:
    try:
        with reading(path):
            source = read_source(path, settings.format_for(path))
            return check_source(source, settings), source.notices
    except FileError as error:
        return FileError(error.message, path)  # a traceback would keep the file's text alive
