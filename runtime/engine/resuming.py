"""Asks "is any action legal?" among very many pieces, by taking up each search where the last one succeeded.

A phase uses its pieces up one by one, so to start from the first each time would cost the square of their number.
The bookmark is only a hint, and never changes an answer: a rule that fails is reported only if nothing is legal.
"""

from collections.abc import Callable

from scnc.runtime.engine.budget import Subject
from scnc.runtime.engine.rounds import rounds
from scnc.runtime.engine.state import State
from scnc.runtime.errors import MISFITS
from scnc.runtime.stored.values import Value, Values

MANY_PIECES = 300
_STEPS_EACH = 3
Test = Callable[[Value], bool]


class Bookmark:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._untried: Values = ()

    def resume(self, state: State, passes: Test) -> bool:
        """Whether one passes, of the candidate that last did and those after it. They may be candidates no longer."""
        return self._scan(state, "resume", self._untried, passes, [])

    def search(self, state: State, candidates: Values, passes: Test) -> bool:
        failures: list[Exception] = []
        if self._scan(state, "search", candidates, passes, failures):
            return True
        if failures:
            raise failures[0]
        return False

    def _scan(self, state: State, loop: str, candidates: Values, passes: Test, failures: list[Exception]) -> bool:
        if not candidates:
            return False
        for place, candidate in enumerate(rounds(state, (self, loop), self._subject, candidates, _STEPS_EACH)):
            try:
                if passes(candidate):
                    self._untried = candidates[place:]
                    return True
            except MISFITS as failure:
                if state.fuel < 0:
                    raise
                failures.append(failure)
        self._untried = ()
        return False
