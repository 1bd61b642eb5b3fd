"""A progress bar with the time left. It shows only on a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import click

_SECONDS_BEFORE_A_GUESS = 2


class _Bar(Protocol):
    """What is used of click's bar, whose class is private."""

    length: int | None
    pos: int
    finished: bool

    def update(self, n_steps: int, current_item: str | None = None) -> None: ...


class Progress:
    def __init__(self, bar: _Bar, timed: bool) -> None:
        self._bar, self._timed, self._start = bar, timed, time.monotonic()

    def expect(self, more: int) -> None:
        self._bar.length = (self._bar.length or 0) + more
        self._bar.finished = False

    def advance(self, steps: int = 1) -> None:
        """The time left is reckoned from the whole run so far, since workers hand in their games in bursts."""
        done, spent = self._bar.pos + steps, time.monotonic() - self._start
        left = (self._bar.length or 0) - done
        known = self._timed and done > 0 and left > 0 and spent >= _SECONDS_BEFORE_A_GUESS
        self._bar.update(steps, f"about {duration(spent * left / done)} left" if known else "")


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(1, round(seconds))} s"
    if seconds < 6000:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:,.1f} h"


@contextmanager
def progress(label: str, total: int, timed: bool = True) -> Iterator[Progress]:
    with click.progressbar(
        iter(tuple[str, ...]()),
        length=total,
        label=label,
        show_pos=True,
        show_eta=False,
        item_show_func=lambda remark: remark,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    ) as bar:
        yield Progress(bar, timed)
