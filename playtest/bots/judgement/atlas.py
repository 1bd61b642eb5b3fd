"""What a bot learns about one board: the surroundings of each space, and the journeys to its goals."""

import functools
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from scnc.playtest.bots.judgement.gauges import Gauges
from scnc.playtest.bots.judgement.ledger import Unit
from scnc.runtime.engine.board import Board
from scnc.runtime.inspection import Position
from scnc.runtime.stored.judgement import Gauge

Goal = tuple[int, ...]  # Any of these spaces will do.

_BOX_STRIDE = 3  # A step between boxes counts for more than one between hexes.
_NEARNESS = (1, 0.5, 0.25)  # What a unit counts for in contact, a step short of it, and two steps short.
_MOST_REMEMBERED = 32
_MOST_COVER = 3


class Mover(NamedTuple):
    at: Position
    piece: int
    movement: int


class Atlas:
    """Pieces fight in the same box, or from neighbouring hexes."""

    def __init__(self, board: Board, gauges: Gauges) -> None:
        self._neighbours, self._layers = board.neighbours, board.geometry.layer_of
        self.board, self.gauges = board, gauges
        self._surveyors: dict[Hashable, Callable[[Goal], Mapping[int, int]]] = {}
        self._gaits: dict[Hashable, Hashable] = {}
        self._covers: dict[int, int] = {}
        self._around: dict[int, dict[int, float]] = {}

    def is_box(self, space: int) -> bool:
        return self._layers[space].shape == "boxes"

    def stride(self, space: int) -> int:
        return _BOX_STRIDE if self.is_box(space) else 1

    def around(self, centre: int) -> Mapping[int, float]:
        """The nearby spaces, each with its nearness."""
        if centre not in self._around:
            found: dict[int, float] = {centre: 1}
            for nearness in _NEARNESS[1:2] if self.is_box(centre) else _NEARNESS:
                ring = [other for space in found for other in self._neighbours[space] if other not in found]
                found |= dict.fromkeys(ring, nearness)
            self._around[centre] = found
        return self._around[centre]

    def weight_near(self, centre: int, forces: Mapping[int, float]) -> float:
        around = self.around(centre)
        return sum([forces[space] * around[space] for space in around if space in forces])

    def journeys_to(self, goal: Goal, mover: Mover) -> Mapping[int, int]:
        """The cost from every space, worked out once for all the pieces that move alike."""
        gait = self._gait(mover)
        if gait not in self._surveyors:
            if len(self._surveyors) >= _MOST_REMEMBERED:
                self._surveyors.clear()
            surveyor = mover.at.surveyor(mover.movement, mover.piece)
            self._surveyors[gait] = functools.lru_cache(_MOST_REMEMBERED)(surveyor)
        return self._surveyors[gait](goal)

    def _gait(self, mover: Mover) -> Hashable:
        """Pieces that the rules tell apart, by their kind or the turn, mostly take every sort of step alike."""
        at, piece, movement = mover
        profile = at.gait(movement, piece)
        if profile not in self._gaits:
            self._gaits[profile] = movement, at.trial_steps(movement, piece, self._sorts_of_step)
        return self._gaits[profile]

    @functools.cached_property
    def _sorts_of_step(self) -> list[tuple[int, int]]:
        """One step of each sort, by the ground that it enters and what it crosses."""
        board = self.board
        sorts = {
            (board.terrain[there], board.marks.get(there), board.sides.get((here, there))): (here, there)
            for here in board.geometry.spaces()
            for there in board.neighbours[here]
        }
        return list(sorts.values())

    def can_reach(self, at: Position, unit: Unit, goal: Goal) -> bool:
        """By any of the game's movements, in any number of turns. It is taken to if none applies to it."""
        surveys = [self.journeys_to(goal, Mover(at, unit.piece, movement)) for movement in self.gauges.movements]
        return not any(surveys) or any(unit.space in journeys for journeys in surveys)

    def cover(self, at: Position, space: int) -> int:
        if space not in self._covers:
            self._covers[space] = min(_MOST_COVER, self.gauges.number(at, Gauge.COVER, space))
        return self._covers[space]
