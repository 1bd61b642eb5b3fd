"""What it is worth to a unit to stand in a space: nearer its goal, in an objective, ready to attack, or in danger.

This looks only at the pieces near the space, and tries no rule, so every space within a unit's reach can be priced.
"""

import functools
import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import attrs

from scnc.playtest.bots.judgement.atlas import Atlas, Goal, Mover
from scnc.playtest.bots.judgement.ledger import UNIT, Ledger, Unit
from scnc.runtime.inspection import Position
from scnc.runtime.stored.judgement import Gauge

# In points
_A_STEP = 10
_AN_OBJECTIVE = 100
_GOOD_ODDS = 25
_BAD_ODDS = 40
_EXPOSURE = 8
_A_KEY_UNIT_IN_REACH = 12

# In steps between hexes
_FAR = 1000
_PULL = 6  # How much further a unit will go for an objective than for an enemy.
_KEY_PULL = 4
_SAFE_DISTANCE = 12
_KEY_UNITS_BERTH = 6

_ODDS_WORTH_TAKING = 1.3
_ODDS_ENOUGH = 5
_WARY_ZEAL = 1 / 64
_MOST_OBJECTIVES = 300
_MOST_GOALS_COMPARED = 6


@attrs.frozen
class _Objective:
    space: int
    stake: float  # 1 for an average one among many.
    is_ours: bool
    threat: float  # From 1 with an enemy at hand, to 0.
    enemy_force: float


class Front:
    """Where the enemy, the neutrals and the objectives are. It serves for as long as neither changes."""

    def __init__(self, at: Position, ledger: Ledger, enemies: list[Unit], lead: int, atlas: Atlas) -> None:
        self.at, self.ledger, self.enemies, self.lead, self.atlas = at, ledger, enemies, lead, atlas
        self.board = at.board
        self.dangers = _by_space(enemies, lambda unit: unit.force)
        # Neutrals are left alone, unless they are all that can be in the way of an errand.
        foes = [unit for unit in enemies if unit.side is not None] or ([] if ledger.gauges.heading is None else enemies)
        self.forces = _by_space(foes, lambda unit: unit.force)
        self.worths = _by_space(foes, ledger.worth)
        self.spaces = tuple(sorted(self.forces))
        self.keys = [unit.space for unit in foes if unit.is_key and unit.space is not None]
        self._bearings: dict[int, tuple[float, list[int]]] = {}
        self.objectives = {objective.space: objective for objective in self._objectives()}

    def _objectives(self) -> Iterable[_Objective]:
        at, gauges = self.at, self.ledger.gauges
        stakes = {space: gauges.number(at, Gauge.STAKE, space) for space in gauges.objectives(at)[:_MOST_OBJECTIVES]}
        stakes = {space: stake for space, stake in stakes.items() if stake > 0}
        for space, stake in stakes.items():
            # The fewer there are, the more hangs on each.
            share = stake / sum(stakes.values()) * max(3, len(stakes))
            steps = self.board.steps_to[space]
            nearest = min([steps.get(enemy, _FAR) for enemy in self.forces], default=_FAR) * self.atlas.stride(space)
            threat = _between(0, 1.5 * (1 - nearest / _SAFE_DISTANCE), 1)
            is_ours = gauges.number(at, Gauge.KEEPER, space) == self.ledger.seat
            yield _Objective(space, share, is_ours, threat, self.atlas.weight_near(space, self.forces))

    def bearing_on(self, space: int) -> tuple[float, list[int]]:
        """The enemy force that bears on a space, and the enemy's spaces that it is in contact with."""
        if space not in self._bearings:
            around, forces = self.atlas.around(space), self.forces
            near = [other for other in around if other in forces]
            pressure = sum([forces[other] * around[other] for other in near])
            self._bearings[space] = pressure, [other for other in near if around[other] == 1]
        return self._bearings[space]

    @functools.cached_property
    def _steps_to_the_enemy(self) -> Mapping[int, int]:
        return self.board.steps_to_any(self.spaces)

    def steps_to(self, goal: Goal) -> Mapping[int, int]:
        return self.board.steps_to[goal[0]] if len(goal) == 1 else self._steps_to_the_enemy

    def for_dislodging(self, origin: int, space: int) -> float:
        """What it is worth to send an enemy from one space to another: out of an objective, and away from them all."""
        if not self.objectives:
            return _A_STEP / 2

        def hold(where: int) -> float:
            steps = min(self.board.steps_to[objective].get(where, _FAR) for objective in self.objectives)
            return _AN_OBJECTIVE * self.objectives[where].stake if steps == 0 else -min(steps, _SAFE_DISTANCE)

        return _A_STEP + self.ledger.weights["capturing"] * (hold(origin) - hold(space))


class Ground:
    """The front, and where the player's own units are now. `boldness` grows while nothing happens."""

    def __init__(self, front: Front, friends: list[Unit], boldness: float) -> None:
        self.front, self.ledger, self.atlas = front, front.ledger, front.atlas
        self.weights, self.friends, self.boldness = front.ledger.weights, friends, boldness
        self.forces = _by_space(friends, lambda unit: unit.force)
        self.caution = self.weights["caution"] * self.ledger.prudence / (1 + boldness)
        self.eagerness = 2 * (1 + self.ledger.urgency + boldness)
        self._pricings: dict[tuple[Unit, Mover | None], Pricing] = {}

    def goal(self, unit: Unit, origin: int) -> tuple[float, Goal]:
        """The least remote of the objectives and the enemies, after how remote it is. It is empty if there are none."""
        front, stride = self.front, self.atlas.stride(origin)
        goals: list[tuple[float, Goal]] = []
        if unit.force and front.spaces and not self.is_sheltered(unit):
            pursuit = _KEY_PULL * (self.weights["pursuing"] - 1) - 1
            for goal, pull in [(front.spaces, pursuit), *(((key,), pursuit + _KEY_PULL) for key in front.keys)]:
                if origin in (steps := front.steps_to(goal)):
                    goals.append((steps[origin] * stride - pull, goal))
        distances = ((front.board.steps_to[space].get(origin, _FAR), space) for space in front.objectives)
        for distance, space in heapq.nsmallest(_MOST_GOALS_COMPARED, distances):
            objective = front.objectives[space]
            remoteness = distance * stride - self._pull(objective, distance)
            if distance < _FAR:
                # One that is still to be taken draws units from afar, and all the more as time goes by.
                goals.append(
                    (remoteness if objective.is_ours else min(remoteness, remoteness / self.eagerness), (space,))
                )
        return min(goals, default=(_FAR, ()))

    def is_sheltered(self, unit: Unit) -> bool:
        """A key unit lets the others fight, while there are any."""
        return unit.is_key and any(friend.force and not friend.is_key for friend in self.friends)

    def zeal(self, unit: Unit) -> float:
        """How much an errand counts for it. A key unit waits for others to clear the way, if there is no clock."""
        front = self.front
        if not front.dangers or not self.is_sheltered(unit) or self.ledger.gauges.number(front.at, Gauge.ELAPSED):
            return 1
        return min(1, _WARY_ZEAL * (self.boldness + (not front.keys)))

    def _pull(self, objective: _Objective, distance: int) -> float:
        """It is weaker for a unit that has enough friends ahead of it."""
        steps = self.front.board.steps_to[objective.space]
        ahead = sum([force for space, force in self.forces.items() if steps.get(space, _FAR) < distance])
        surplus = _between(0, ahead - 2.5 * objective.enemy_force, 4)
        need = self.weights["guarding"] * (2 * objective.threat - 1) if objective.is_ours else self.weights["capturing"]
        return _PULL * math.sqrt(objective.stake) * need - 1.5 * surplus

    def pricing(self, unit: Unit, mover: Mover | None = None) -> "Pricing":
        if (unit, mover) not in self._pricings:
            self._pricings[unit, mover] = Pricing(self, unit, mover)
        return self._pricings[unit, mover]


class Pricing:
    """Prices spaces for one unit. With a `mover`, the way to its goal is measured by its own movement."""

    def __init__(self, ground: Ground, unit: Unit, mover: Mover | None) -> None:
        assert unit.space is not None
        self.ground, self.front, self.unit, self.origin = ground, ground.front, unit, unit.space
        weights, ledger = ground.weights, ground.ledger
        _, goal = ground.goal(unit, unit.space)
        self.costs = self.front.steps_to(goal) if goal else {}
        parts = 1  # Of a movement point.
        if (
            mover
            and goal
            and unit.space not in goal
            and unit.space in (journeys := ground.atlas.journeys_to(goal, mover))
        ):
            self.costs, parts = journeys, self.front.at.rules.tables.movements[mover.movement].point
        self.detour = self.costs.get(unit.space, 0) + _SAFE_DISTANCE * parts
        keenness = weights["advancing"] * (1 + ledger.urgency)
        self.step = _A_STEP * keenness * math.sqrt(ground.atlas.stride(unit.space)) / parts
        self.others = ground.forces | {unit.space: max(0, ground.forces.get(unit.space, 0) - unit.force)}
        self.at_risk = ground.caution * ledger.worth(unit) / UNIT
        self.stalkers = self._stalkers() if ground.is_sheltered(unit) else None
        self._prospects: dict[int, float] = {}

    def footing(self, space: int) -> float:
        """By the goal and the objectives alone."""
        value = -self.step * self.costs.get(space, self.detour)
        return value + self._prize(self.front.objectives[space]) if space in self.front.objectives else value

    def value(self, space: int) -> float:
        value = self.footing(space)
        if self.stalkers is not None:
            return value - self._peril(space, self.stalkers)
        pressure, contacts = self.front.bearing_on(space)
        force = self.unit.force
        if not force:
            return value - _EXPOSURE * self.at_risk * min(3, pressure)
        if contacts:
            value += max(map(self._prospect, contacts))
        if pressure > force:
            backing = force + self.ground.atlas.weight_near(space, self.others) / 2
            value -= _EXPOSURE * self.at_risk * _between(0, pressure / backing - 1, 3)
        return value

    def _prize(self, objective: _Objective) -> float:
        weights, stake = self.ground.weights, _AN_OBJECTIVE * objective.stake
        friends, enemies = self.others.get(objective.space, 0), self.front.forces.get(objective.space, 0)
        if enemies:
            return stake * weights["capturing"] * _between(0, self._odds(objective.space) - 0.8, 1)
        if friends > 1e-9:
            return stake * weights["guarding"] * _between(0, objective.enemy_force / friends - 0.5, 1) / 2
        if objective.is_ours:
            return stake * weights["guarding"] * max(0.2, objective.threat)
        return stake * weights["capturing"]

    def _odds(self, target: int) -> float:
        """With the friends that are there, and a share of those that may yet come."""
        return (self.unit.force + self.ground.atlas.weight_near(target, self.others)) / self.front.forces[target]

    def _prospect(self, target: int) -> float:
        """What it is worth to be in contact with the enemies in a space."""
        if target not in self._prospects:
            odds = self._odds(target)
            edge = _between(-1, odds - _ODDS_WORTH_TAKING, 1.5)
            if edge < 0:
                self._prospects[target] = _BAD_ODDS * self.at_risk * edge
            else:
                objective = self.front.objectives.get(target)
                prize = self.front.worths[target] / UNIT + (objective.stake if objective else 0)
                is_needed = odds - self.unit.force / self.front.forces[target] < _ODDS_ENOUGH
                share = 1 if is_needed else 0.3
                self._prospects[target] = _GOOD_ODDS * self.ground.weights["massing"] * edge * prize * share
        return self._prospects[target]

    def _stalkers(self) -> list[tuple[Mapping[int, int], float]]:
        """The enemies that could soon reach a key unit: how far each is from every space, and its force."""
        board = self.front.board
        steps = board.steps_from[self.origin]
        near = [space for space in self.front.dangers if steps.get(space, _FAR) < 2 * _KEY_UNITS_BERTH]
        return [(board.steps_from[space], self.front.dangers[space]) for space in near]

    def _peril(self, space: int, stalkers: list[tuple[Mapping[int, int], float]]) -> float:
        stride = self.ground.atlas.stride(space)
        closeness = (
            force * max(0, 1 - steps.get(space, _FAR) * stride / _KEY_UNITS_BERTH) for steps, force in stalkers
        )
        return _A_KEY_UNIT_IN_REACH * self.at_risk * sum(closeness)


def _by_space(units: Iterable[Unit], amount: Callable[[Unit], float]) -> dict[int, float]:
    totals: defaultdict[int, float] = defaultdict(float)
    for unit in units:
        if unit.space is not None:
            totals[unit.space] += amount(unit)
    return dict(totals)


def _between(low: float, number: float, high: float) -> float:
    return low if number < low else min(number, high)
