"""Spreads games over processes or a Dask cluster, and hands them back in order."""

import concurrent.futures as futures
import functools
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import attrs

from scnc.playtest.bots import BotError
from scnc.playtest.simulation.games import Match, Played, play
from scnc.runtime import Program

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

    def games(self, match: Match, total: int) -> Generator[Played]:
        """Games 1 to `total`. Only a few batches are ever under way, so memory does not grow with `total`."""
        if self.executor is None:
            yield from (play(match, number)[0] for number in range(1, total + 1))
            return
        text, settings = match.program.dumps(), (match.bots, match.seed, dict(match.options), match.max_decisions)
        under_way: deque[futures.Future[tuple[list[Played], float]]] = deque()
        sent, received, spent, size = 0, 0, 0.0, 1
        try:
            while received < total:
                while sent < total and len(under_way) < _BATCHES_AHEAD * self.count:
                    # Batches shrink toward the end, so that the workers finish together.
                    batch = max(1, min(size, (total - sent) // (4 * self.count)))
                    with _children_ignoring_ctrl_c():
                        under_way.append(self.executor.submit(_play_batch, text, settings, sent + 1, batch))
                    sent += batch
                games, seconds = under_way.popleft().result()
                received, spent = received + len(games), spent + seconds
                size = min(_LARGEST_BATCH, int(_BATCH_SECONDS * received / max(spent, 1e-6)))
                yield from games
        except BotError:
            raise
        except self.losses as loss:
            raise WorkersLost(f"The workers were lost: {type(loss).__name__}: {loss}") from None


@functools.lru_cache(maxsize=2)
def _loaded(text: str) -> Program:
    return Program.loads(text)


def _play_batch(text: str, settings: tuple[Any, ...], first: int, count: int) -> tuple[list[Played], float]:
    match, start = Match(_loaded(text), *settings), time.perf_counter()
    return [play(match, number)[0] for number in range(first, first + count)], time.perf_counter() - start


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
def local(jobs: int | None = None) -> Iterator[Workers]:
    """Processes on this machine, one for each core unless told otherwise."""
    count = jobs or cores()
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
    try:
        import distributed
    except ImportError:
        raise WorkersLost("A cluster needs Dask. Install it with: pip install 'scnc[cluster]'") from None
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
