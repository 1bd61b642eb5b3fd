"""Says where Ctrl-C may strike, so that it never leaves a game half counted, a lock taken or a report unwritten."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

import attrs


@attrs.define
class _Gate:
    """Stands in front of the signal's own handler, and keeps a press until it is open."""

    handler: Callable[[int, FrameType | None], object]
    is_open: bool = False
    pressed: bool = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        self.pressed = True
        self.turn(self.is_open)

    def turn(self, is_open: bool) -> None:
        self.is_open = is_open
        if is_open and self.pressed:
            self.is_open = False  # A second press waits while the first one's exception is handled.
            self.handler(signal.SIGINT, None)
            self.is_open, self.pressed = True, False

    @contextmanager
    def turned(self, is_open: bool) -> Iterator[None]:
        before = self.is_open
        try:
            self.turn(is_open)
            yield
        except KeyboardInterrupt:
            self.pressed = False  # Only now, since Python discards an exception that strikes in a finaliser.
            raise
        finally:
            self.turn(before)


def _handler() -> object:
    """Only the main thread is ever interrupted."""
    return signal.getsignal(signal.SIGINT) if threading.current_thread() is threading.main_thread() else None


@contextmanager
def held() -> Iterator[None]:
    """Ctrl-C waits for an `allowed` block inside this one, or for its end. It is dropped if the block raises."""
    handler = _handler()
    if isinstance(handler, _Gate):
        with handler.turned(False):
            yield
    elif callable(handler):
        gate = _Gate(handler)
        signal.signal(signal.SIGINT, gate)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)
        gate.turn(True)
    else:
        yield


@contextmanager
def allowed() -> Iterator[None]:
    handler = _handler()
    if isinstance(handler, _Gate):
        with handler.turned(True):
            yield
    else:
        yield
