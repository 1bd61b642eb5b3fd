"""How long an exploration may go on: by the clock, by the actions that it tries, or by both."""

import math
import time

LOOKING_AHEAD = 4  # The work of a bot's decision, in actions.


class OutOfEffort(Exception):
    pass


class Effort:
    """Only `spend` looks at the clock, so without `seconds` every machine does exactly the same."""

    def __init__(self, seconds: float | None = None, work: int | None = None) -> None:
        self._started = time.monotonic()
        self._seconds, self._work = seconds or math.inf, work or math.inf
        self.spent = 0
        self.share = 1.0  # How much of the whole may be used so far.

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def spend(self, work: int = 1) -> None:
        if self.spent + work > self._work * self.share or self.elapsed > self._seconds * self.share:
            raise OutOfEffort
        self.spent += work
