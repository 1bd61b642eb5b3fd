"""How a game came to be where it is: its start, its actions and what each of them logged."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

import attrs

from scnc.runtime.engine.state import Entry, State
from scnc.runtime.errors import trusts_rules
from scnc.runtime.records import Event

UNDO_DEPTH = 100
_MOMENTS_IN_A_BLOCK = 64
Dice = Literal["seed", "host"]


@attrs.frozen
class Start:
    """What it takes to play the game again from its set-up."""

    seed: int
    options: dict[str, object]
    dice: Dice


class _Block(NamedTuple):
    """The JSON text of a run of moments, and the moment before that run."""

    earlier: Moment | None
    text: str


@attrs.define(eq=False)
class Moment:
    """One link of a game's past: an action and what it logged. The first has no action. Clones share their links.

    A link and all before it never change, so it remembers what has been worked out about them. That way a host that
    saves and reads the news after each action does not walk the whole past each time.
    """

    earlier: Moment | None
    seat: int
    text: str
    entries: list[Entry]
    _counts: dict[int, int] | None = None  # For a seat, how many entries it has seen up to the end of this moment.
    _block: _Block | None = None  # A run that ends with this moment.

    def backwards(self) -> Iterator[Moment]:
        moment: Moment | None = self
        while moment is not None:
            yield moment
            moment = moment.earlier

    def from_the_start(self) -> list[Moment]:
        return list(self.backwards())[::-1]

    def seen_since(self, seat: int, skipped: int) -> list[Entry]:
        """The entries that a seat has seen, without the first `skipped`."""
        wanted = self._count_seen(seat) - skipped
        newest_first: list[Entry] = []
        for moment in self.backwards():
            if len(newest_first) >= wanted:
                break
            newest_first += reversed(seen_by(seat, moment.entries))
        return newest_first[: max(0, wanted)][::-1]

    def _count_seen(self, seat: int) -> int:
        uncounted, count = [], 0
        for moment in self.backwards():
            if moment._counts is not None and seat in moment._counts:
                count = moment._counts[seat]
                break
            uncounted.append(moment)
        # Those that undo can come back to keep their counts too.
        for age, moment in reversed(list(enumerate(uncounted))):
            count += len(seen_by(seat, moment.entries))
            if age <= UNDO_DEPTH:
                moment._counts = (moment._counts or {}) | {seat: count}
        return count

    def past_as_json(self) -> str:
        """A list of `[seat, text, entries]`, from the first moment to this one."""
        recent: list[Moment] = []
        moment: Moment | None = self
        while moment is not None and moment._block is None:
            recent.append(moment)
            moment = moment.earlier
        texts = []
        if recent:
            rows = [(each.seat, each.text, each.entries) for each in reversed(recent)]
            texts.append(compact_json(rows).removeprefix("[").removesuffix("]"))
        if len(recent) >= _MOMENTS_IN_A_BLOCK:
            self._block = _Block(moment, texts[0])
        while moment is not None and moment._block is not None:
            moment, text = moment._block
            texts.append(text)
        return f"[{','.join(reversed(texts))}]"


def compact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


@trusts_rules
def seen_by(seat: int, entries: Iterable[Entry]) -> list[Entry]:
    return [(message, seats, values) for message, seats, values in entries if seats is None or seat in seats]


def as_events(state: State, entries: Iterable[Entry]) -> tuple[Event, ...]:
    writers, pieces = state.rules.event_writers, state.pieces
    return tuple([writers[message](pieces, values) for message, _, values in entries])
