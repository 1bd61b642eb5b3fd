"""Worker processes on this machine, each with a pipe of its own.

The standard library's pools share one pipe for results, and wait for ever if a worker is stopped halfway through
sending one. Here that ends the worker's pipe. This side has no thread or lock for Ctrl-C to leave in disorder.
"""

import itertools
import multiprocessing
import os
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import connection
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING, TypeVar, cast

if TYPE_CHECKING:
    # On Windows it is another class, with the same methods.
    Pipe = connection.Connection[Callable[[], object], "_Answer"]

T = TypeVar("T")
_Answer = tuple[object, Exception | None]


class WorkersLost(Exception):
    """The workers cannot be reached, or died and cannot be replaced."""


class Processes:
    def __init__(self) -> None:
        self._processes: dict[Pipe, BaseProcess] = {}
        self._busy: dict[Pipe, int] = {}
        self._waiting: deque[tuple[int, Callable[[], object]]] = deque()
        self._answers: dict[int, _Answer] = {}
        self._tickets = itertools.count()

    def start(self, count: int) -> None:
        context = multiprocessing.get_context("spawn")
        try:
            for _ in range(count):
                ours, theirs = context.Pipe()
                with theirs, _children_ignoring_ctrl_c():
                    process = context.Process(target=_serve, args=(theirs,))
                    process.start()
                    self._processes[ours] = process
        except OSError as error:
            raise WorkersLost(f"This machine cannot start {count} workers: {error.strerror}") from None

    def stop(self) -> None:
        for process in self._processes.values():
            process.kill()
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()

    def submit(self, task: Callable[[], T]) -> Callable[[], T]:
        """Returns a function that waits for the task's result, and meanwhile keeps every worker busy."""
        ticket = next(self._tickets)
        self._waiting.append((ticket, task))

        def result() -> T:
            self._exchange(timeout=0)
            while ticket not in self._answers:
                self._exchange(timeout=None)
            value, error = self._answers.pop(ticket)
            if error:
                raise error
            return cast(T, value)

        return result

    def _exchange(self, timeout: float | None) -> None:
        """Only an idle worker is written to, so the two ends of a full pipe never wait for each other."""
        try:
            ready = connection.wait(list(self._busy), timeout)
            for pipe in list(self._busy):
                if pipe in ready:
                    self._answers[self._busy.pop(pipe)] = pipe.recv()
            for pipe in self._processes:
                if self._waiting and pipe not in self._busy:
                    self._busy[pipe], task = self._waiting.popleft()
                    pipe.send(task)
        except (EOFError, OSError):
            raise WorkersLost("A worker process died. It may have run out of memory, or a bot ended it") from None


@contextmanager
def _children_ignoring_ctrl_c() -> Iterator[None]:
    """A process inherits blocked signals, so even one that is still starting up prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker  # Pyodide, which starts no processes, cannot import it.

    resource_tracker.ensure_running()  # Else the first worker's start would start it, which unblocks the signal.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: "connection.Connection[_Answer, Callable[[], object]]") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_answer(pipe.recv()))


def _answer(task: Callable[[], object]) -> _Answer:
    try:
        return task(), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # A traceback does not survive the pipe.
        return None, error


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
