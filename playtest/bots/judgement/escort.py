"""How a side looks after its key units, such as a king.

One is *sheltered* while others can do its fighting. If no clock runs, it stays where it can raise more of them, and
sets out on its errand only when they have cleared the way. Then they stand aside.
"""

import random
from collections.abc import Callable

from scnc.playtest.bots.judgement.atlas import Goal
from scnc.playtest.bots.judgement.front import FAR, Front
from scnc.playtest.bots.judgement.ledger import Unit
from scnc.runtime.inspection import Position
from scnc.runtime.stored.judgement import Gauge

# In points
_IN_REACH = 12
_A_STEP_ASIDE = 6

_BERTH = 6  # In steps between hexes.
_WARY_ZEAL = 1 / 64
_LAST_CHANCE = 0.7  # The urgency at which there is no more use in staying safe.
_STALEMATE = 8  # The boldness at which waiting has plainly come to nothing.


class Escort:
    def __init__(
        self, now: Position, front: Front, friends: list[Unit], boldness: float, chance: random.Random
    ) -> None:
        self.now, self.front, self.atlas, self.boldness, self.chance = now, front, front.atlas, boldness, chance
        self.gauges = front.ledger.gauges
        self.keys = [unit for unit in friends if unit.is_key]
        self.has_fighters = any(unit.force and not (unit.is_key or unit.is_neutral) for unit in friends)
        self.has_a_clock = bool(self.keys and self.gauges.number(now, Gauge.ELAPSED))

    def is_sheltered(self, unit: Unit) -> bool:
        if not unit.is_key or self.front.ledger.urgency > _LAST_CHANCE:
            return False
        return self.has_fighters or bool(self.recruiting_grounds(unit))

    def has_foes(self, unit: Unit) -> bool:
        """On an errand, those that it could never get at are no matter."""
        foes = self.front.spaces
        return bool(foes) and (self.gauges.heading is None or not self._is_on_the_map(unit) or self._meets(unit, foes))

    def recruiting_grounds(self, unit: Unit) -> Goal:
        """Where a key unit should wait and raise an army, if it should."""
        if self.has_a_clock or self.boldness > _STALEMATE or not self._is_on_the_map(unit) or not self.has_foes(unit):
            return ()
        return self.front.lore.recruiting_grounds(self.now, unit)

    def zeal(self, unit: Unit) -> float:
        """How much an errand counts for it."""
        if self.gauges.heading is None or not self.front.lore.may_run_errands(unit):
            return 0
        if self.has_a_clock or not self.is_sheltered(unit) or not self.has_foes(unit):
            return 1
        return 0 if self.recruiting_grounds(unit) else min(1, _WARY_ZEAL * (self.boldness + (not self.front.keys)))

    def peril(self, unit: Unit) -> Callable[[int], float]:
        """What gives the danger of each space near a key unit. A neutral counts only if it could come there."""
        board, origin = self.front.board, unit.space
        assert origin is not None
        stalkers = [
            (board.steps_from[enemy.space], enemy.force)
            for enemy in self.front.enemies
            if enemy.space is not None
            and board.steps_from[origin].get(enemy.space, FAR) < 2 * _BERTH
            and (not enemy.is_neutral or self._meets(enemy, (origin,)))
        ]

        def of(space: int) -> float:
            stride = self.atlas.stride(space)
            closeness = (force * max(0, 1 - steps.get(space, FAR) * stride / _BERTH) for steps, force in stalkers)
            return _IN_REACH * sum(closeness)

        return of

    def room_left(self, unit: Unit, space: int) -> float:
        """What it is worth for an idle unit to be out of a key unit's way. In a long jam it also shuffles about."""
        if self.gauges.heading is None:
            return 0
        ways = (self.front.board.steps_from[key.space] for key in self.keys if key != unit and key.space is not None)
        gap = min((steps.get(space, FAR) for steps in ways), default=FAR)
        if gap >= _BERTH:
            return _A_STEP_ASIDE * _BERTH
        return _A_STEP_ASIDE * (gap + min(3, self.boldness) * self.chance.uniform(-1, 1) / 2)

    def _is_on_the_map(self, unit: Unit) -> bool:
        """A piece that is only being thought of has no rules to try."""
        return self.front.ledger.unit(self.now, unit.piece) == unit

    def _meets(self, unit: Unit, goal: Goal) -> bool:
        return self.atlas.can_reach(self.now, unit, goal)
