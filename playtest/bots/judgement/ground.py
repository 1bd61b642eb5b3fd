"""What it is worth to a unit to stand in a space: nearer its goal, in an objective, ready to attack, or in danger.

This looks only at the pieces near the space, and tries no rule, so every space within a unit's reach can be priced.
"""

import heapq
import math
import random

from scnc.playtest.bots.judgement.atlas import Goal, Mover
from scnc.playtest.bots.judgement.escort import Escort
from scnc.playtest.bots.judgement.front import (
    A_STEP,
    AN_OBJECTIVE,
    FAR,
    SAFE_DISTANCE,
    Front,
    Objective,
    between,
    by_space,
)
from scnc.playtest.bots.judgement.ledger import UNIT, VICTORY, Unit
from scnc.runtime.inspection import Position

# In points
_GOOD_ODDS = 25
_BAD_ODDS = 40
_EXPOSURE = 8
_A_SHOT = 15
_COVER = 8
_BEING_CAUGHT = 60

# In steps between hexes
_PULL = 6  # How much further a unit will go for an objective than for an enemy.
_KEY_PULL = 4
_FIND_PULL = 12

_ODDS_WORTH_TAKING = 1.3
_ODDS_ENOUGH = 5
_MOST_GOALS_COMPARED = 6


class Ground:
    """The front, and where the player's own units are now. `boldness` grows while nothing happens."""

    def __init__(
        self, now: Position, front: Front, friends: list[Unit], boldness: float, chance: random.Random
    ) -> None:
        self.front, self.ledger, self.atlas = front, front.ledger, front.atlas
        self.weights, self.escort = front.ledger.weights, Escort(now, front, friends, boldness, chance)
        self.odds_wanted = _ODDS_WORTH_TAKING * (1 + self.weights["good_odds"]) / 2
        self.forces = by_space(friends, lambda unit: unit.force)
        self.caution = self.weights["caution"] * self.ledger.prudence / (1 + boldness)
        self.eagerness = 2 * (1 + self.ledger.urgency + boldness)
        spared = (unit.space for unit in (*friends, *front.enemies) if unit.is_spared and unit.space is not None)
        self.beside_the_spared = {space for at in spared for space, near in self.atlas.around(at).items() if near == 1}
        self._pricings: dict[tuple[Unit, Mover | None], Pricing] = {}

    def goal(self, unit: Unit, origin: int) -> tuple[float, Goal]:
        """The least remote of the objectives and the enemies, after how remote it is. It is empty if there are none."""
        front, stride = self.front, self.atlas.stride(origin)
        goals: list[tuple[float, Goal]] = []
        if self.escort.is_sheltered(unit):
            if grounds := self.escort.recruiting_grounds(unit):
                goals.append((front.steps_to(grounds).get(origin, FAR), grounds))
        elif unit.force and self.escort.has_foes(unit):
            pursuit = _KEY_PULL * (self.weights["pursuing"] - 1) - 1
            for goal, pull in [(front.spaces, pursuit), *(((key,), pursuit + _KEY_PULL) for key in front.keys)]:
                if origin in (steps := front.steps_to(goal)):
                    goals.append((steps[origin] * stride - pull, goal))
        if (finds := self.finds(unit)) and origin in (steps := front.steps_to(finds)):
            goals.append((steps[origin] * stride - _FIND_PULL * self.weights["capturing"], finds))
        distances = ((front.board.steps_to[space].get(origin, FAR), space) for space in front.objectives)
        for distance, space in heapq.nsmallest(_MOST_GOALS_COMPARED, distances):
            objective = front.objectives[space]
            remoteness = distance * stride - self._pull(objective, distance)
            if distance < FAR:
                # One that is still to be taken draws units from afar, and all the more as time goes by.
                goals.append(
                    (remoteness if objective.is_ours else min(remoteness, remoteness / self.eagerness), (space,))
                )
        return min(goals, default=(FAR, ()))

    def finds(self, unit: Unit) -> Goal:
        """The spaces of the things that it could take."""
        things, takes = self.front.things, self.front.lore.takes
        return tuple(thing.space for thing in things if thing.space is not None and takes(unit, thing))

    def _pull(self, objective: Objective, distance: int) -> float:
        """It is weaker for a unit that has enough friends ahead of it."""
        steps = self.front.board.steps_to[objective.space]
        ahead = sum([force for space, force in self.forces.items() if steps.get(space, FAR) < distance])
        surplus = between(0, ahead - 2.5 * objective.enemy_force, 4)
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
        self.detour = self.costs.get(unit.space, 0) + SAFE_DISTANCE * parts
        keenness = weights["advancing"] * (1 + ledger.urgency)
        self.step = A_STEP * keenness * math.sqrt(ground.atlas.stride(unit.space)) / parts
        self.others = ground.forces | {unit.space: max(0, ground.forces.get(unit.space, 0) - unit.force)}
        self.at_risk = ground.caution * ledger.worth(unit) / UNIT
        self.peril = ground.escort.peril(unit) if ground.escort.is_sheltered(unit) else None
        self.is_idle, self.finds = not goal, ground.finds(unit)
        self.treacherous = self.front.treacherous(mover) if mover else set()
        self.range = self.front.lore.ranges.get(unit.kind, 0)
        self._prospects: dict[int, float] = {}

    def footing(self, space: int) -> float:
        """By the goal and the objectives alone."""
        value = -self.step * self.costs.get(space, self.detour)
        return value + self._prize(self.front.objectives[space]) if space in self.front.objectives else value

    def value(self, space: int) -> float:
        value = self.footing(space)
        if space in self.finds:
            value += AN_OBJECTIVE * self.ground.weights["capturing"]
        if space in self.treacherous:
            value -= _BEING_CAUGHT * self.at_risk
        if self.is_idle:
            value += self.ground.escort.room_left(self.unit, space)
        pressure, contacts = self.front.bearing_on(space)
        force = self.unit.force
        if space in self.ground.beside_the_spared and not self.unit.is_spared:
            value -= VICTORY  # It might be made to fight.
        if self.peril:
            return value - self.at_risk * self.peril(space)
        if not force:
            return value - _EXPOSURE * self.at_risk * min(3, pressure)
        value += max(map(self._prospect, contacts)) if contacts else self.shot(space)
        if pressure:
            value += _COVER * self.ground.weights["cover"] * self.ground.atlas.cover(self.front.at, space)
        if pressure > force:
            backing = force + self.ground.atlas.weight_near(space, self.others) / 2
            value -= _EXPOSURE * self.at_risk * between(0, pressure / backing - 1, 3)
        return value

    def shot(self, space: int) -> float:
        """What it is worth to have an enemy within range, for a unit that need not close."""
        is_in_range = self.range > 1 and self.front.steps_to(self.front.spaces).get(space, FAR) <= self.range
        return _A_SHOT * self.ground.weights["shooting"] if is_in_range else 0

    def _prize(self, objective: Objective) -> float:
        weights, stake = self.ground.weights, AN_OBJECTIVE * objective.stake
        friends, enemies = self.others.get(objective.space, 0), self.front.forces.get(objective.space, 0)
        if enemies:
            edge = self._odds(objective.space) - self.ground.odds_wanted
            return stake * weights["capturing"] * between(0, edge + 0.5, 1)
        if friends > 1e-9:
            return stake * weights["guarding"] * between(0, objective.enemy_force / friends - 0.5, 1) / 2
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
            edge = between(-1, odds - self.ground.odds_wanted, 1.5)
            if edge < 0:
                self._prospects[target] = _BAD_ODDS * self.at_risk * edge
            else:
                objective = self.front.objectives.get(target)
                prize = self.front.worths[target] / UNIT + (objective.stake if objective else 0)
                is_needed = odds - self.unit.force / self.front.forces[target] < _ODDS_ENOUGH
                share = 1 if is_needed else 0.3
                self._prospects[target] = _GOOD_ODDS * self.ground.weights["massing"] * edge * prize * share
        return self._prospects[target]
