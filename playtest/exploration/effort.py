"""How long an exploration may go on: by the clock, by the actions that it tries, or by both."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

LOOKING_AHEAD = 4  # The work of a bot's decision, in actions.


class OutOfEffort(Exception):
    pass


class Effort:
    """Only `spend` looks at the clock, so without `seconds` every machine does exactly the same."""

    def __init__(self, seconds: float | None = None, work: int | None = None) -> None:
        self._started = time.monotonic()
        self._seconds, self._work = seconds or math.inf, work or math.inf
        self.spent = 0
        self._share, self._until = 1.0, math.inf

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    @contextmanager
    def up_to(self, share: float) -> Iterator[None]:
        """The block is left quietly once this share of the whole effort has been spent."""
        outer, self._share = self._share, share
        with suppress(OutOfEffort):
            yield
        self._share = outer

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        """The same, once the block has done so much work."""
        outer, self._until = self._until, self.spent + work
        with suppress(OutOfEffort):
            yield
        self._until = outer

    def spend(self, work: int = 1) -> None:
        allowed = min(self._work * self._share, self._until)
        if self.spent + work > allowed or self.elapsed > self._seconds * self._share:
            raise OutOfEffort
        self.spent += work
