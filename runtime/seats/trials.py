"""Tries an action out for a seat, on a position that holds nothing which that seat does not know."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from scnc.runtime.engine.machine import Machine
from scnc.runtime.engine.state import Entry, State
from scnc.runtime.engine.tracing import Trace
from scnc.runtime.errors import Concealed, Fault, FaultCode
from scnc.runtime.stored.tables import Message
from scnc.runtime.stored.values import PREVIEWING, Values

SPEECH = ("say", "tell")


class _Spoken(Exception):
    pass


class _UntilSpoken(list[Entry]):
    def __init__(self, messages: Sequence[Message], seat: int) -> None:
        self._messages, self._seat = messages, seat

    def append(self, entry: Entry) -> None:
        super().append(entry)
        message, seats, _ = entry
        if self._messages[message].kind in SPEECH and (seats is None or self._seat in seats):
            raise _Spoken


class Trial:
    """Play from one decision as far as the next, a roll, a secret, or the end of the rule that put the decision.

    One that `is_cut_short` came to a secret. What it logged until then holds whatever that secret is.
    """

    def __init__(self, machine: Machine, state: State, seat: int) -> None:
        self._machine, self.seat = machine, seat
        self.state = Trace(state, seat).state if state.rules.tables.has_secrets else state.copy()
        self.is_cut_short = False

    @classmethod
    def of_action(cls, machine: Machine, sample: State, seat: int, action: int | None, arguments: Values) -> Trial:
        """The scenario's `preview` lines run too."""
        if sample.rules.tables.has_secrets:
            traced, machine = machine.tracing, copy.copy(machine)
            machine.playing = traced
        trial = cls(machine, sample, seat)
        state = trial.state
        assert state.frame is not None
        procedure, point, values, _ = state.frame
        state.frame, state.host_dice = (procedure, point, values, None), True
        if (flag := previewing_flag(state)) is not None:
            state.variables[flag] = True
        with trial._to_its_end():
            machine.take(state, seat, "", action, arguments)
        return trial

    def after_rolling(self, faces: Values, is_brief: bool) -> Trial:
        """A brief one stops as soon as the scenario says something."""
        later = Trial(self._machine, self.state, self.seat)
        if is_brief:
            later.state.log = _UntilSpoken(self.state.rules.tables.messages, self.seat)
        with later._to_its_end():
            self._machine.take_roll(later.state, faces)
        return later

    @contextmanager
    def _to_its_end(self) -> Iterator[None]:
        try:
            yield
        except _Spoken:
            pass
        except Concealed:
            self.is_cut_short = True
        except Fault as fault:
            if fault.code != FaultCode.NO_ENDING:  # The frame has no caller, so play runs out where it ends.
                raise

    @property
    def dice(self) -> tuple[int, int] | None:
        """The number and the sides of the dice that it has stopped at."""
        state = self.state
        return cast("tuple[int, int]", state.context[:2]) if state.waiting == (state.rules.chance,) else None

    @property
    def seen(self) -> list[Entry]:
        return [
            (message, seats, given) for message, seats, given in self.state.log if seats is None or self.seat in seats
        ]

    @property
    def steps(self) -> int:
        """The work that it took."""
        return self.state.rules.limits.steps - self.state.fuel


def previewing_flag(state: State) -> int | None:
    """The variable that lets `preview` lines run, if the scenario has any."""
    variables = enumerate(state.rules.tables.variables)
    return next((index for index, variable in variables if variable.name == PREVIEWING), None)
