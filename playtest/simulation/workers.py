"""Spreads games over processes or a Dask cluster, and hands them back in order."""

import concurrent.futures as futures
import functools
import io
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import attrs

from scnc.playtest.bots import BotError
from scnc.runtime import Program

T = TypeVar("T")
_BATCH_SECONDS = 0.5
_LARGEST_BATCH = 200
# Enough to keep every worker busy while one of them is held up by a long game.
_BATCHES_AHEAD = 16
_CONNECT_SECONDS = 10


class WorkersLost(Exception):
    """The workers cannot be reached, or died and cannot be replaced."""


@attrs.frozen
class Workers:
    """With no `executor`, games are played in this process. `losses` are what it raises when workers are gone."""

    executor: futures.Executor | None = None
    count: int = 1
    losses: tuple[type[BaseException], ...] = ()

    def results(self, job: Callable[[int], T], total: int) -> Generator[T]:
        """`job(1)` to `job(total)`. Only a few batches are ever under way, so memory does not grow with `total`."""
        if self.executor is None:
            yield from map(job, range(1, total + 1))
            return
        packed = io.BytesIO()
        _Packer(packed).dump(job)
        under_way: deque[futures.Future[tuple[list[T], float]]] = deque()
        sent, received, spent, size = 0, 0, 0.0, 1
        try:
            while received < total:
                while sent < total and len(under_way) < _BATCHES_AHEAD * self.count:
                    # Batches shrink toward the end, so that the workers finish together.
                    batch = max(1, min(size, (total - sent) // (4 * self.count)))
                    with _children_ignoring_ctrl_c():
                        under_way.append(self.executor.submit(_run_batch, packed.getvalue(), sent + 1, batch))
                    sent += batch
                results, seconds = under_way.popleft().result()
                received, spent = received + len(results), spent + seconds
                size = min(_LARGEST_BATCH, int(_BATCH_SECONDS * received / max(spent, 1e-6)))
                yield from results
        except BotError:
            raise
        except self.losses as loss:
            raise WorkersLost(f"The workers were lost: {type(loss).__name__}: {loss}") from None

    def gather(self, job: Callable[[int], T], total: int, count: Callable[[T], None]) -> BaseException | None:
        """Count the results in order, so that a run cut short equals a shorter run. Returns what cut it short."""
        try:
            for result in self.results(job, total):
                with _uninterrupted():
                    count(result)
        except (KeyboardInterrupt, WorkersLost, BotError) as reason:
            return reason
        return None


class _Packer(pickle.Pickler):
    """A Program travels as its text, so that a worker checks its format, whichever release the worker runs."""

    def reducer_override(self, part: object) -> Any:
        return (_program, (part.dumps(),)) if isinstance(part, Program) else NotImplemented


def _program(text: str) -> Program:
    return Program.loads(text)


# A worker keeps the job, and so the functions that its Programs have generated, from one batch to the next.
_unpacked = functools.lru_cache(maxsize=2)(pickle.loads)


def _run_batch(packed: bytes, first: int, count: int) -> tuple[list[Any], float]:
    job, start = _unpacked(packed), time.perf_counter()
    return list(map(job, range(first, first + count))), time.perf_counter() - start


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C waits for the end of the block, so that no game is half counted."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    pressed: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if pressed:
        signal.raise_signal(signal.SIGINT)


@contextmanager
def _children_ignoring_ctrl_c() -> Iterator[None]:
    """A process inherits blocked signals, so even one that is still starting up prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def local(count: int) -> Iterator[Workers]:
    """Processes on this machine."""
    if count == 1:
        yield Workers()
        return
    others = set(multiprocessing.active_children())
    executor = futures.ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield Workers(executor, count, (futures.BrokenExecutor,))
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        executor.shutdown()


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which plays a dead worker's games again on another."""
    import distributed  # An extra, which the command asks for first.

    dask: Any = distributed
    try:
        dask.comm.get_address_host_port(address)
    except ValueError:
        raise WorkersLost(f"'{address}' is not a scheduler's address, such as tcp://HOST:8786") from None
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkersLost(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise WorkersLost(f"The scheduler at {address} has no workers") from None
        # Anything can come back from a remote worker, such as a failure to import scnc.
        yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()) or 1, (Exception,))
    finally:
        client.close()
