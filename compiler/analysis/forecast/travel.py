"""Where a piece could get to in any number of moves, by the rule set's own movement."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from scnc.compiler import ir
from scnc.compiler.analysis.chart import Border, Patches, Spaces
from scnc.compiler.analysis.forecast import ground
from scnc.compiler.analysis.forecast.domain import BOTTOM, NO, YES, AbstractList, AbstractValue, bounds
from scnc.compiler.analysis.forecast.evaluator import Evaluator, frame_of
from scnc.compiler.analysis.forecast.record import Arguments
from scnc.compiler.analysis.forecast.world import General
from scnc.compiler.model import Movement
from scnc.runtime.engine.geometry import NOWHERE


class Obstacle(NamedTuple):
    """The part of a movement that surely stops a step, and what it was asked about."""

    part: str
    asked: Arguments


def _evaluate_part(evaluator: Evaluator, movement: Movement, name: str, arguments: Arguments) -> AbstractValue:
    return evaluator.evaluate(movement.parts.get(name, ir.YES), frame_of(arguments))


def _step_ends(
    evaluator: Evaluator, here: Spaces, there: Spaces, ahead: AbstractList, printed_back: tuple[int, ...]
) -> tuple[Spaces, Spaces]:
    start, end = ground.StepEnd(here), ground.StepEnd(there)
    start.other, end.other = end, start
    start.sides = ahead
    end.sides = ground.amended(evaluator.world, printed_back, there, here)
    return start, end


class Traveller:
    """One movement with its arguments. A step that was found open stays open, since the world only grows."""

    def __init__(self, evaluator: Evaluator, patches: Patches, movement: Movement, mover: Arguments) -> None:
        self._evaluator = evaluator
        self._world = evaluator.world
        self._patches = patches
        self._movement = movement
        self._mover = mover
        self._entered: set[int] = set()
        self._landed: set[int] = set()
        self._prices: dict[tuple[int, int, tuple[int, ...]], float] = {}
        self._allowance = 0.0
        self._dearest_step = 0.0

    def reach(self) -> tuple[Spaces, Spaces]:
        """The spaces that it could pass through, and those where it could end a move.

        This is a breadth-first search that goes on from where the last one ended. There is no graph to hand to a
        library: asking the rules whether a step is open is the cost, so only steps into new patches are asked about.
        """
        patches, entered, budget = self._patches, self._entered, self._evaluator.budget
        everywhere = self._world.chart.everywhere
        self._allowance = self.allowance
        self._dearest_step = bounds(self._part("step_cost", everywhere, everywhere)).high
        starts = {patches.of[space] for space in self._world.spaces(self._part("start")) if space != NOWHERE}
        frontier = sorted(starts | entered)
        for patch in frontier:
            budget.spend(1 + len(patches.spaces[patch]) // 32)
            for border in self._borders(patch):
                if border.patch not in entered and self.obstacle(patch, border) is None:
                    budget.spend(2)
                    entered.add(border.patch)
                    if border.patch not in starts:
                        frontier.append(border.patch)
        self._landed |= set(filter(self._may_end, entered - self._landed))
        return patches.spaces_of(entered), patches.spaces_of(self._landed)

    @property
    def allowance(self) -> float:
        return bounds(self._part("allowance")).high

    def price(self, here: int, there: int) -> float:
        """The least that one step can cost, which is infinite if it cannot be taken."""
        patch = self._patches.of[here]
        border = Border(self._patches.of[there], self._world.chart.board.sides.get((here, there), ()), here, there)
        if (step := (patch, border.patch, border.sides)) not in self._prices:
            cost = self._part("step_cost", *self._ends_of(patch, border, self._patches.look))
            self._prices[step] = math.inf if self.obstacle(patch, border) else max(0, bounds(cost).low)
        return self._prices[step]

    def obstacle(self, patch: int, border: Border) -> Obstacle | None:
        if refusal := self._refusal("may_enter", lambda looks: (looks[border.patch],)):
            return refusal
        if refusal := self._refusal("may_cross", functools.partial(self._ends_of, patch, border)):
            return refusal
        if self._allowance < self._dearest_step:
            ends = self._ends_of(patch, border, self._patches.look)
            if bounds(self._part("step_cost", *ends)).low > self._allowance:
                return Obstacle("step_cost", ends)
        return None

    def _may_end(self, patch: int) -> bool:
        return self._refusal("may_end", lambda looks: (looks[patch],)) is None

    def _part(self, name: str, *spaces: AbstractValue) -> AbstractValue:
        self._evaluator.thorough = True
        value = self._evaluator.remembered(_evaluate_part, self._movement, name, (*self._mover, *spaces))
        self._evaluator.thorough = False
        return value

    def _refusal(self, name: str, about: Callable[[list[Spaces]], Arguments]) -> Obstacle | None:
        """An obstacle if this part surely says no. Terrain alone usually settles it, in far fewer cases."""
        if name not in self._movement.parts:
            return None
        world = self._world
        for looks in (self._patches.ground, self._patches.look):
            asked = about(looks)
            read_before, world.read = world.read, 0
            answer = self._part(name, *asked)
            needs_detail = world.read & world.bit(General.DETAIL)
            world.read |= read_before
            if answer in (NO, BOTTOM):
                return Obstacle(name, asked)
            if answer == YES or not needs_detail:
                break
        return None

    def _borders(self, patch: int) -> Iterator[Border]:
        patches = self._patches
        yield from patches.borders[patch]
        for starts, ends in ground.new_links(self._world):
            inside = starts & patches.spaces[patch]
            if not inside:
                continue
            start = min(inside)
            self._evaluator.budget.spend(len(ends))
            for end in ends - {NOWHERE}:
                printed = self._world.chart.board.sides.get((start, end), ())
                yield Border(patches.of[end], printed, start, end)
                yield Border(patches.of[end], (), start, end)

    def _ends_of(self, patch: int, border: Border, looks: list[Spaces]) -> tuple[Spaces, Spaces]:
        spaces = self._patches.spaces
        ahead = ground.amended(self._world, border.sides, spaces[patch], spaces[border.patch])
        printed_back = self._world.chart.board.sides.get((border.there, border.here), ())
        return self._evaluator.remembered(_step_ends, looks[patch], looks[border.patch], ahead, printed_back)
