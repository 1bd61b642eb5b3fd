"""What a bot learns about one board: the surroundings of each space, and the journeys to its goals."""

import functools
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from scnc.runtime.engine.board import Board
from scnc.runtime.inspection import Position

Goal = tuple[int, ...]  # One space, or all of the enemy's.

_BOX_STRIDE = 3  # A step between boxes counts for more than one between hexes.
_NEARNESS = (1, 0.5, 0.25)  # What a unit counts for in contact, a step short of it, and two steps short.
_MOST_REMEMBERED = 32


class Mover(NamedTuple):
    at: Position
    piece: int
    movement: int


class Atlas:
    """Pieces fight in the same box, or from neighbouring hexes."""

    def __init__(self, board: Board) -> None:
        self._neighbours, self._layers = board.neighbours, board.geometry.layer_of
        self.board = board
        self._surveyors: dict[Hashable, Callable[[Goal], Mapping[int, int]]] = {}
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
        gait = mover.at.gait(mover.movement, mover.piece)
        if gait not in self._surveyors:
            if len(self._surveyors) >= _MOST_REMEMBERED:
                self._surveyors.clear()
            surveyor = mover.at.surveyor(mover.movement, mover.piece)
            self._surveyors[gait] = functools.lru_cache(_MOST_REMEMBERED)(surveyor)
        return self._surveyors[gait](goal)
