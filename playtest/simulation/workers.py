"""Spreads games over workers, and hands them back in order."""

import functools
import io
import os
import pickle
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from types import NotImplementedType
from typing import Protocol, TypeVar

import attrs

from scnc.playtest.bots import BotError
from scnc.playtest.simulation import ctrl_c
from scnc.playtest.simulation.processes import Processes, WorkersLost
from scnc.runtime import Program

T = TypeVar("T")
# Called, it gives some games' results and the seconds that they took.
Batch = Callable[[], tuple[list[T], float]]
_BATCH_SECONDS = 0.5
_LARGEST_BATCH = 200
# Enough to keep every worker busy while one of them is held up by a long game.
_BATCHES_AHEAD = 16
_MOST_ON_WINDOWS = 60  # It cannot wait for many more pipes at once.


class Submit(Protocol):
    def __call__(self, batch: Batch[T], /) -> Batch[T]: ...


@attrs.frozen
class Workers:
    """`submit` sends a batch out, and returns the wait for it. With none, games are played in this process."""

    submit: Submit | None = None
    count: int = 1

    def results(self, job: Callable[[int], T], total: int, first: int = 1) -> Generator[T]:
        """`total` results, from `job(first)` on. Only a few batches are ever under way, so memory does not grow."""
        if self.submit is None:
            yield from map(job, range(first, first + total))
            return
        packed = io.BytesIO()
        _Packer(packed).dump(job)
        under_way: deque[Batch[T]] = deque()
        sent, received, spent, size = 0, 0, 0.0, 1
        while received < total:
            while sent < total and len(under_way) < _BATCHES_AHEAD * self.count:
                # Batches shrink toward the end, so that the workers finish together.
                batch = max(1, min(size, (total - sent) // (4 * self.count)))
                under_way.append(self.submit(functools.partial(_run_batch, packed.getvalue(), first + sent, batch)))
                sent += batch
            results, seconds = under_way.popleft()()
            received, spent = received + len(results), spent + seconds
            size = min(_LARGEST_BATCH, int(_BATCH_SECONDS * received / max(spent, 1e-6)))
            yield from results

    def gather(
        self, job: Callable[[int], T], total: int, count: Callable[[T], None], first: int = 1
    ) -> BaseException | None:
        """Count the results in order, so that a run cut short equals a shorter run. Returns what cut it short."""
        results = self.results(job, total, first)
        try:
            with ctrl_c.held():
                for _ in range(total):
                    with ctrl_c.allowed():
                        result = next(results)
                    count(result)
        except (KeyboardInterrupt, WorkersLost, BotError) as reason:
            return reason
        return None


class _Packer(pickle.Pickler):
    """A Program travels as its text, so that a worker checks its format, whichever release the worker runs."""

    def reducer_override(self, part: object) -> tuple[Callable[[str], Program], tuple[str]] | NotImplementedType:
        if isinstance(part, Program):
            return _program, (part.dumps(pictures=False),)
        return NotImplemented  # type: ignore[no-any-return, unused-ignore]


def _program(text: str) -> Program:
    return Program.loads(text)


# A worker keeps the job, and so the functions that its Programs have generated, from one batch to the next.
_unpacked = functools.lru_cache(maxsize=2)(pickle.loads)


def _run_batch(packed: bytes, first: int, count: int) -> tuple[list[T], float]:
    job, start = _unpacked(packed), time.perf_counter()
    return list(map(job, range(first, first + count))), time.perf_counter() - start


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local(count: int) -> Iterator[Workers]:
    """Processes on this machine."""
    if count == 1:
        yield Workers()
        return
    if sys.platform == "win32":
        count = min(count, _MOST_ON_WINDOWS)
    processes = Processes()
    try:
        processes.start(count)
        yield Workers(processes.submit, count)
    finally:
        processes.stop()
