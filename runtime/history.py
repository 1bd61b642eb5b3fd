"""How a game came to be where it is: its start, its actions and what each of them logged."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import attrs

from scnc.runtime.engine.state import Entry, State
from scnc.runtime.errors import trusts_rules
from scnc.runtime.records import Event

UNDO_DEPTH = 100
Dice = Literal["seed", "host"]


@attrs.frozen
class Start:
    """What it takes to play the game again from its set-up."""

    seed: int
    options: dict[str, object]
    dice: Dice


@attrs.define(eq=False)
class Moment:
    """One link of a game's past: an action and what it logged. The first has no action. Clones share their links."""

    earlier: Moment | None
    seat: int
    text: str
    entries: list[Entry]

    def from_the_start(self) -> list[Moment]:
        moments = [self]
        while (earlier := moments[-1].earlier) is not None:
            moments.append(earlier)
        return moments[::-1]


@trusts_rules
def seen_by(seat: int, entries: Iterable[Entry]) -> list[Entry]:
    return [(message, seats, values) for message, seats, values in entries if seats is None or seat in seats]


def as_events(state: State, entries: Iterable[Entry]) -> tuple[Event, ...]:
    writers, pieces = state.rules.event_writers, state.pieces
    return tuple([writers[message](pieces, values) for message, _, values in entries])
