"""Where a piece could get to in any number of moves, by the rule set's own movement."""

import functools
from collections.abc import Callable, Iterator

from scnc.compiler.analysis.chart import Border, Patches, Spaces
from scnc.compiler.analysis.forecast import ground
from scnc.compiler.analysis.forecast.conditions import Reasoner
from scnc.compiler.analysis.forecast.guesses import NO, NOTHING, YES, Guess, Listing, bounds
from scnc.compiler.analysis.forecast.world import DETAIL
from scnc.compiler.model import Movement


def _part(reasoner: Reasoner, movement: Movement, name: str, given: tuple[Guess, ...]) -> Guess:
    return reasoner.guess(movement.parts.get(name, True), dict(enumerate(given)))


def _step_ends(
    reasoner: Reasoner, here: Spaces, there: Spaces, ahead: Listing, printed_back: tuple[int, ...]
) -> tuple[Spaces, Spaces]:
    start, end = ground.StepEnd(here), ground.StepEnd(there)
    start.other, start.sides = end, ahead
    end.other, end.sides = start, ground.amended(reasoner.world, printed_back, there, here)
    return start, end


class Traveller:
    """One movement with its arguments. A step that was found open stays open, since the world only grows."""

    def __init__(self, reasoner: Reasoner, patches: Patches, movement: Movement, mover: tuple[Guess, ...]) -> None:
        self.reasoner, self.patches, self.movement, self.mover = reasoner, patches, movement, mover
        self.entered: set[int] = set()
        self.points = self.dearest_step = 0.0
        self.landed: set[int] = set()

    def part(self, name: str, *more: Guess) -> Guess:
        self.reasoner.thorough = True
        found = self.reasoner.remembered(_part, self.movement, name, (*self.mover, *more))
        self.reasoner.thorough = False
        return found

    def refuses(self, name: str, about: Callable[[list[Spaces]], tuple[Guess, ...]]) -> tuple[Guess, ...] | None:
        """What a part was asked about, if it surely says no. Terrain alone usually settles it, in far fewer cases."""
        world = self.reasoner.world
        for looks in (self.patches.ground, self.patches.look) if name in self.movement.parts else ():
            asked, outer, world.read = about(looks), world.read, 0
            found, detailed = self.part(name, *asked), world.read & world.bit(DETAIL)
            world.read |= outer
            if found in (NO, NOTHING):
                return asked
            if found == YES or not detailed:
                break
        return None

    def borders(self, patch: int) -> Iterator[Border]:
        patches = self.patches
        yield from patches.borders[patch]
        for starts, ends in ground.new_links(self.reasoner.world):
            for start in sorted(starts & patches.spaces[patch])[:1]:
                self.reasoner.budget.spend(len(ends))
                for end in ends - {0}:
                    printed = self.reasoner.chart.board.sides.get((start, end), ())
                    yield Border(patches.of[end], printed, (start, end))
                    yield Border(patches.of[end], (), (start, end))

    def ends_of(self, patch: int, border: Border, looks: list[Spaces]) -> tuple[Spaces, Spaces]:
        patches, world = self.patches, self.reasoner.world
        here, there = looks[patch], looks[border.patch]
        sides: Listing = ground.amended(world, border.sides, patches.spaces[patch], patches.spaces[border.patch])
        back = self.reasoner.chart.board.sides.get(border.step[::-1], ())
        return self.reasoner.remembered(_step_ends, here, there, sides, back)

    def obstacle(self, patch: int, border: Border) -> tuple[str, tuple[Guess, ...]] | None:
        """The part of the movement that surely stops this step, and what it was asked about."""
        if asked := self.refuses("may_enter", lambda looks: (looks[border.patch],)):
            return "may_enter", asked
        if asked := self.refuses("may_cross", functools.partial(self.ends_of, patch, border)):
            return "may_cross", asked
        if (points := self.points) < self.dearest_step:
            asked = self.ends_of(patch, border, self.patches.look)
            return ("step_cost", asked) if bounds(self.part("step_cost", *asked)).low > points else None
        return None

    def may_end(self, patch: int) -> bool:
        return not self.refuses("may_end", lambda looks: (looks[patch],))

    def reach(self) -> tuple[Spaces, Spaces]:
        """The spaces that it could pass through, and those where it could end a move."""
        patches, entered = self.patches, self.entered
        everywhere = self.reasoner.chart.everywhere
        self.points = bounds(self.part("allowance")).high
        self.dearest_step = bounds(self.part("step_cost", everywhere, everywhere)).high
        starts = {patches.of[space] for space in self.reasoner.world.spaces(self.part("start")) if space}
        frontier = sorted(starts | entered)
        for patch in frontier:
            self.reasoner.budget.spend(1 + len(patches.spaces[patch]) // 32)
            for border in self.borders(patch):
                if border.patch not in entered and self.obstacle(patch, border) is None:
                    self.reasoner.budget.spend(2)
                    entered.add(border.patch)
                    frontier += [border.patch] * (border.patch not in starts)
        self.landed |= set(filter(self.may_end, entered - self.landed))
        return self.spaces(entered), self.spaces(self.landed)

    def spaces(self, patches: set[int]) -> Spaces:
        return NOTHING.union(*(self.patches.spaces[patch] for patch in patches))
