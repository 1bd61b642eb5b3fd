"""What one side faces: the enemy, the neutrals and the objectives."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import attrs

from scnc.playtest.bots.judgement.atlas import Atlas, Goal, Mover
from scnc.playtest.bots.judgement.ledger import Unit
from scnc.playtest.bots.judgement.lore import Lore
from scnc.runtime.inspection import Position
from scnc.runtime.stored.judgement import Gauge

# In points
A_STEP = 10
AN_OBJECTIVE = 100

# In steps between hexes
FAR = 1000
SAFE_DISTANCE = 12

_MOST_OBJECTIVES = 300
_MOST_DECISIONS_AHEAD = 24


@attrs.frozen
class Objective:
    space: int
    stake: float  # 1 for an average one among many.
    is_ours: bool
    threat: float  # From 1 with an enemy at hand, to 0.
    enemy_force: float


class Front:
    """It serves for as long as none of them changes."""

    def __init__(self, at: Position, lore: Lore, others: list[Unit], lead: int, atlas: Atlas) -> None:
        self.at, self.lore, self.others, self.lead, self.atlas = at, lore, others, lead, atlas
        self.board, self.ledger = at.board, lore.ledger
        self.enemies = enemies = [unit for unit in others if unit.force]
        is_on_an_errand = self.ledger.gauges.heading is not None
        # What lies about may be worth taking. On an errand, the heading knows better.
        self.things = [] if is_on_an_errand else [unit for unit in others if unit.side is None and not unit.force]
        # Neutrals are left alone, unless they are all that can be in the way of an errand.
        foes = [unit for unit in enemies if unit.side is not None] or (enemies if is_on_an_errand else [])
        self.forces = by_space(foes, lambda unit: unit.force)
        self.worths = by_space(foes, self.ledger.worth)
        self.spaces = tuple(sorted(self.forces))
        self.keys = [unit.space for unit in foes if unit.is_key and unit.space is not None]
        self._steps: dict[Goal, Mapping[int, int]] = {}
        self._bearings: dict[int, tuple[float, list[int]]] = {}
        self.objectives = {objective.space: objective for objective in self._objectives()}

    def _objectives(self) -> Iterable[Objective]:
        at, gauges = self.at, self.ledger.gauges
        stakes = {space: gauges.number(at, Gauge.STAKE, space) for space in gauges.objectives(at)[:_MOST_OBJECTIVES]}
        stakes = {space: stake for space, stake in stakes.items() if stake > 0}
        for space, stake in stakes.items():
            # The fewer there are, the more hangs on each.
            share = stake / sum(stakes.values()) * max(3, len(stakes))
            steps = self.board.steps_to[space]
            nearest = min([steps.get(enemy, FAR) for enemy in self.forces], default=FAR) * self.atlas.stride(space)
            threat = between(0, 1.5 * (1 - nearest / SAFE_DISTANCE), 1)
            is_ours = gauges.number(at, Gauge.KEEPER, space) == self.ledger.seat
            yield Objective(space, share, is_ours, threat, self.atlas.weight_near(space, self.forces))

    def bearing_on(self, space: int) -> tuple[float, list[int]]:
        """The enemy force that bears on a space, and the enemy's spaces that it is in contact with."""
        if space not in self._bearings:
            around, forces = self.atlas.around(space), self.forces
            near = [other for other in around if other in forces]
            pressure = sum([forces[other] * around[other] for other in near])
            self._bearings[space] = pressure, [other for other in near if around[other] == 1]
        return self._bearings[space]

    def steps_to(self, goal: Goal) -> Mapping[int, int]:
        if len(goal) == 1:
            return self.board.steps_to[goal[0]]
        if goal not in self._steps:
            self._steps[goal] = self.board.steps_to_any(goal)
        return self._steps[goal]

    def treacherous(self, mover: Mover) -> set[int]:
        """The spaces that will have changed by its next move, so that it could not stand there, as under a tide."""
        later = self._changed_map
        if later is None or mover.piece not in later.pieces:
            return set()
        changed = (space for space, terrain in enumerate(later.board.terrain) if terrain != self.board.terrain[space])
        return later.barred_to(mover.movement, mover.piece, changed)

    @functools.cached_property
    def _changed_map(self) -> Position | None:
        """Where play gets to if all do as little as they may, if the map changes before this decision comes again."""
        if not self.ledger.gauges.number(self.at, Gauge.MAP_CHANGES):
            return None
        at: Position | None = self.at.rolling_from(0)
        for _ in range(_MOST_DECISIONS_AHEAD):
            at = at and _idled(at)
            if at is None or at.board is not self.board:
                return at
            if (at.offer, at.waiting) == (self.at.offer, self.at.waiting):
                break
        return None

    def for_dislodging(self, origin: int, space: int) -> float:
        """What it is worth to send an enemy from one space to another: out of an objective, and away from them all."""
        if not self.objectives:
            return A_STEP / 2

        def hold(where: int) -> float:
            steps = min(self.board.steps_to[objective].get(where, FAR) for objective in self.objectives)
            return AN_OBJECTIVE * self.objectives[where].stake if steps == 0 else -min(steps, SAFE_DISTANCE)

        return A_STEP + self.ledger.weights["capturing"] * (hold(origin) - hold(space))


def _idled(at: Position) -> Position | None:
    if at.offer is None:
        return None
    seat, decline = at.waiting[0], at.offer.decline_word
    return (at.after(seat, decline) if decline else None) or at.after(seat, at.first_action(seat) or "")


def by_space(units: Iterable[Unit], amount: Callable[[Unit], float]) -> dict[int, float]:
    totals: defaultdict[int, float] = defaultdict(float)
    for unit in units:
        if unit.space is not None:
            totals[unit.space] += amount(unit)
    return dict(totals)


def between(low: float, number: float, high: float) -> float:
    return low if number < low else min(number, high)
