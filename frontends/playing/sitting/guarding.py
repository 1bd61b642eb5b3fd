"""Lets a sitting save its game and free its lock, whatever cuts it short."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from scnc.frontends.playing.sitting.names import Refusal
from scnc.frontends.playing.sitting.saving import SaveFile


def closing_signals() -> list[signal.Signals]:
    """Those of a closed window and of a polite kill, if this thread can handle them."""
    if threading.current_thread() is not threading.main_thread():
        return []
    return [number for number in signal.Signals if number.name in ("SIGHUP", "SIGTERM")]  # Windows lacks one.


@contextmanager
def guarding(saves: SaveFile) -> Iterator[None]:
    """Saves after a closed window, a polite kill, a broken pipe or a bug."""
    numbers = closing_signals()
    before = {number: signal.signal(number, lambda caught, _: sys.exit(128 + caught)) for number in numbers}
    try:
        yield
    except BaseException:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)  # A closing window may signal twice.
        with suppress(Refusal):
            saves.catch_up()
        if saves.latest and not saves.unsaved:
            with suppress(OSError):
                print(f"The game is saved in {saves.latest}", file=sys.stderr)
        raise
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
