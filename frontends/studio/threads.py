"""Work that is kept off the server's own event loop. Its threads are daemons, so Ctrl-C need not wait for them."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

_PATIENCE = 0.5  # Seconds.


class Closed(Exception):
    """The side loop was closed before it had an answer."""


async def in_a_thread(work: Callable[[], T]) -> T:
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class SideLoop:
    """A second event loop, whose work may hold it for seconds without holding the first."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._ending: asyncio.Future[None] = self._loop.create_future()
        self._closed = asyncio.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop):  # At the end, it cancels the tasks that are left.
            self._loop.run_until_complete(self._ending)

    async def run(self, work: Callable[[], Coroutine[object, object, T]]) -> T:
        """Raises Closed."""
        if self._closed.is_set():
            raise Closed
        answer = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work(), self._loop))
        closing = asyncio.ensure_future(self._closed.wait())
        await asyncio.wait((answer, closing), return_when=asyncio.FIRST_COMPLETED)
        closing.cancel()
        if answer.cancel() or answer.cancelled():
            raise Closed
        return answer.result()

    async def close(self) -> None:
        """Those who wait are let go at once. The loop gets a moment to end its jobs' processes."""
        self._closed.set()
        self._loop.call_soon_threadsafe(self._ending.set_result, None)
        await asyncio.to_thread(self._thread.join, _PATIENCE)
