"""What a player has, apart from where it stands: units and their steps, cards, and the lead."""

import math
from collections.abc import Iterator
from typing import NamedTuple, cast

from scnc.playtest.bots.judgement.gauges import Gauges, Weights
from scnc.runtime.inspection import Position
from scnc.runtime.stored.judgement import Gauge
from scnc.runtime.stored.values import CONTROLLER, GONE, IN_PLAY, KIND, OWNER, SPACE, STATUS, Piece

UNIT = 100
CARD = 10
VICTORY = 10_000
_A_POINT_OF_LEAD = 30
_A_TROOP = 25  # One of those that a variable counts in each space.
_A_LEG = 320  # Of an errand. Further legs count for less and less, since the heading's own scale runs to millions.
_A_LEG_OF_THE_HEADING = 80
_MOST_FAILED_HEADINGS = 3
_KEY_UNITS = 4  # How many more of its kind a key unit is worth.
_A_NEUTRAL = 0.5  # That may be in the way of an errand, beside an enemy of its kind.


class Unit(NamedTuple):
    """`side` is None if nobody controls it, and `space` off the map. An average unit has a `force` of 1."""

    side: int | None
    space: int | None
    force: float
    worth: float
    piece: int = -1
    kind: int = -1
    is_key: bool = False
    is_card: bool = False
    is_neutral: bool = False  # It has no owner, though it may fight for a side.
    is_spared: bool = False


ABSENT = Unit(None, None, 0, 0)


class Ledger:
    """Prices positions for one seat of one game."""

    def __init__(self, gauges: Gauges, seat: int, weights: Weights) -> None:
        self.gauges, self.seat, self.weights = gauges, seat, weights
        self.urgency = 0.0  # From 0 to about 1, as time runs out for a player who is not ahead.
        self._units: dict[tuple[int, Piece], Unit] = {}
        self._failed_headings = 0

    def mind_the_clock(self, now: Position, lead: int) -> None:
        elapsed = min(1, self.gauges.number(now, Gauge.ELAPSED) / 100)
        self.urgency = 0 if lead > 0 else min(1.5, self.weights["haste"] * elapsed**2)

    @property
    def prudence(self) -> float:
        """How much the player's own losses count."""
        return 1 - self.urgency / 2

    def lead(self, at: Position) -> int:
        return self.gauges.number(at, Gauge.LEAD, self.seat)

    def heading(self, at: Position) -> int | None:
        """It is given up after a few failures, since one that runs out of steps takes seconds to do so."""
        if self.gauges.heading is None or self._failed_headings >= _MOST_FAILED_HEADINGS:
            return None
        heading = cast("int | None", at.evaluate(self.gauges.heading, self.seat))
        self._failed_headings += heading is None
        return heading

    def unit(self, at: Position, piece: int) -> Unit:
        row = at.pieces.get(piece)
        if row is None:
            return ABSENT
        if (unit := self._units.get((piece, row))) is None:
            unit = self._units[piece, row] = self._appraised(at, piece, row)
        return unit

    def units(self, at: Position) -> list[Unit]:
        known = self._units
        return [known.get(entry) or self.unit(at, entry[0]) for entry in at.pieces.items()]

    def _appraised(self, at: Position, piece: int, row: Piece) -> Unit:
        kind, players = row[KIND], range(at.rules.nobody)
        side = row[CONTROLLER] if row[CONTROLLER] in players else None
        if kind in self.gauges.cards:
            return Unit(side, None, 0, CARD * (row[STATUS] != GONE), is_card=True)
        if row[STATUS] != IN_PLAY:
            return ABSENT
        strength = self.gauges.strengths[kind]
        condition = self.gauges.number(at, Gauge.CONDITION, piece) / 100
        worth = UNIT * (0.4 + 0.6 * strength if any(self.gauges.strengths) else 1)
        # Part of its worth goes only with its last step, so that a bot finishes off the wounded.
        worth *= 0.3 + 0.7 * condition if condition > 0 else 0
        force = strength * (0.3 + 0.7 * max(0, condition))
        is_spared = bool(self.gauges.number(at, Gauge.IS_SPARED, piece))
        unit = Unit(side, row[SPACE], force, worth, piece, kind, is_spared=is_spared)
        if row[OWNER] in players:
            return unit._replace(is_key=bool(self.gauges.number(at, Gauge.IS_KEY, piece)))
        is_in_the_way = force and side != self.seat and self.gauges.heading is not None
        return unit._replace(worth=worth * _A_NEUTRAL if is_in_the_way else 0, is_neutral=True)

    def worth(self, unit: Unit) -> float:
        return unit.worth * (1 + _KEY_UNITS * self.weights["key_units"]) if unit.is_key else unit.worth

    def credit(self, unit: Unit) -> float:
        """What a unit adds to this player's position, which is less than nothing for an enemy's."""
        if unit.side is None and not unit.is_neutral:
            return 0
        if unit.is_card:
            return unit.worth * self.weights["cards"] * (1 if unit.side == self.seat else -1)
        if unit.side == self.seat:
            return self.worth(unit) * self.weights["own_units"] * self.prudence
        return -self.worth(unit) * self.weights["enemy_units"]

    def for_a_change(self, was: Unit, now: Unit) -> float:
        if was.is_spared and now.force < was.force:
            return -VICTORY * (1 - now.force / was.force)
        return self.credit(now) - self.credit(was)

    def changes(self, before: Position, after: Position) -> Iterator[tuple[int, Unit, Unit]]:
        """Each piece that differs, as it was and as it is."""
        earlier, later = before.pieces, after.pieces
        changed = [piece for piece, row in later.items() if row is not earlier.get(piece)]
        for piece in (*changed, *(earlier.keys() - later.keys())):
            yield piece, self.unit(before, piece), self.unit(after, piece)

    def troops(self, at: Position) -> float:
        """Where forces are no pieces but a number in each space, they count for whoever holds the space."""
        if self.gauges.rulers is None:
            return 0
        rulers, players = at.entries(self.gauges.rulers), range(at.rules.nobody)
        counts = {True: 0, False: 0}
        for variable in self.gauges.troops:
            for space, count in at.entries(variable).items():
                if (ruler := rulers.get(space, at.rules.defaults[self.gauges.rulers])) in players:
                    counts[ruler == self.seat] += count - cast("int", at.rules.defaults[variable])
        own = counts[True] * self.weights["own_units"] * self.prudence
        return _A_TROOP * (own - counts[False] * self.weights["enemy_units"])

    def for_lead(self, points: int) -> float:
        return _A_POINT_OF_LEAD * self.weights["scoring"] * points

    def for_heading(self, nearer: int) -> float:
        legs = math.log2(1 + abs(nearer) / _A_LEG_OF_THE_HEADING)
        return math.copysign(_A_LEG * self.weights["errands"] * legs, nearer)

    def for_result(self, end: Position) -> float:
        assert end.outcome is not None
        ending, winners = end.outcome
        if self.seat in winners:
            return VICTORY
        return 0 if not winners and end.rules.tables.endings[ending].result != "defeat" else -VICTORY

    def standing(self, at: Position) -> float:
        """The whole position. Only differences between two of these mean anything."""
        forces = sum(map(self.credit, self.units(at))) + self.troops(at)
        return forces + self.for_lead(self.lead(at)) + (self.heading(at) or 0)
