"""Workers on a Dask cluster."""

import concurrent.futures as futures
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Protocol, TypeVar, cast

import attrs

from scnc.playtest.bots import BotError
from scnc.playtest.simulation import ctrl_c
from scnc.playtest.simulation.processes import WorkersLost
from scnc.playtest.simulation.workers import Batch, Workers

T = TypeVar("T")
_CONNECT_SECONDS = 10
_GLANCE_SECONDS = 0.1
_PARTING_SECONDS = 3


class _Client(Protocol):
    """What is used of `distributed.Client`, which has few annotations of its own."""

    status: str

    def wait_for_workers(self, n_workers: int, timeout: float) -> None: ...
    def nthreads(self) -> dict[str, int]: ...
    def get_executor(self, pure: bool) -> futures.Executor: ...
    def close(self) -> None: ...


@contextmanager
def cluster(address: str) -> Iterator[Workers]:
    """The workers of a Dask scheduler, which plays a dead worker's games again on another."""
    with _without_logs(), _connect(address) as client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            threads = sum(client.nthreads().values())
        except OSError:
            raise WorkersLost(f"The scheduler at {address} has no workers") from None
        scheduler = _Scheduler(address, client, client.get_executor(pure=False))
        try:
            yield Workers(scheduler.submit, threads or 1)
        finally:
            scheduler.cancel_the_rest()


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask and its event loop log tracebacks for a lost connection, which `WorkersLost` puts in words."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)


@contextmanager
def _connect(address: str) -> Iterator[_Client]:
    # An extra, which the command asks for first.
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    try:
        get_address_host_port(address)
    except ValueError:
        raise WorkersLost(f"'{address}' is not a scheduler's address, such as tcp://HOST:8786") from None
    try:
        client = cast(_Client, Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))  # type: ignore[no-untyped-call, unused-ignore]
    except (OSError, ValueError) as error:
        raise WorkersLost(f"No Dask scheduler answers at {address}: {error}") from None
    try:
        yield client
    finally:
        client.close()


@attrs.frozen
class _Scheduler:
    address: str
    client: _Client
    executor: futures.Executor
    unread: set[futures.Future[object]] = attrs.Factory(set)

    def submit(self, batch: Batch[T]) -> Batch[T]:
        with self._calling():
            future: futures.Future[object] = self.executor.submit(batch)
            self.unread.add(future)

        def result() -> tuple[list[T], float]:
            while True:
                with self._calling():
                    if futures.wait([future], _GLANCE_SECONDS).done:
                        self.unread.remove(future)
                        return cast(tuple[list[T], float], future.result())

        return result

    def cancel_the_rest(self) -> None:
        """A client that closes while a result is on its way prints a traceback."""
        with suppress(WorkersLost), self._calling():
            self.executor.shutdown(wait=False)
            futures.wait(self.unread, _PARTING_SECONDS)

    @contextmanager
    def _calling(self) -> Iterator[None]:
        """Ctrl-C in a call of Dask could leave a lock taken that the client's own thread needs."""
        self._check_connection()
        try:
            with ctrl_c.held():
                yield
        except BotError:
            raise
        except Exception as loss:  # Anything can come back from a remote worker, such as a failure to import scnc.
            self._check_connection()
            raise WorkersLost(f"The workers were lost: {type(loss).__name__}: {loss}") from None

    def _check_connection(self) -> None:
        """A result that was being fetched when the scheduler went may never be settled."""
        if self.client.status != "running":
            raise WorkersLost(f"The scheduler at {self.address} stopped answering") from None
