"""Turns a grid of cells into outlines that look drawn by hand.

Every corner of the grid is moved once, whichever outlines pass through it, so neighbours share their border exactly.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import TypeVar

Owner = TypeVar("Owner", bound=Hashable)
Cell = tuple[int, int]
_Corner = tuple[int, int]  # In half cells, so that the middle of a side is one too.
_ROUNDS, _ROUGHNESS = 3, 0.11
# Clockwise round a cell: the step to the cell beyond a side, and the side's start, middle and end.
_SIDES = (
    ((0, -1), ((0, 0), (1, 0), (2, 0))),
    ((1, 0), ((2, 0), (2, 1), (2, 2))),
    ((0, 1), ((2, 2), (1, 2), (0, 2))),
    ((-1, 0), ((0, 2), (0, 1), (0, 0))),
)


def traced(cells: Mapping[Cell, Owner], columns: int, rows: int) -> dict[Owner, list[list[complex]]]:
    """The rings round each owner's cells, in units of a cell."""
    onward: dict[Owner, dict[_Corner, list[_Corner]]] = defaultdict(lambda: defaultdict(list))
    joined: dict[_Corner, set[_Corner]] = defaultdict(set)
    for (x, y), owner in cells.items():
        for (across, down), side in _SIDES:
            if cells.get((x + across, y + down)) != owner:
                for start, end in itertools.pairwise((2 * x + a, 2 * y + b) for a, b in side):
                    onward[owner][start].append(end)
                    joined[start].add(end)
                    joined[end].add(start)
    moved = _smoothed(joined, columns, rows)
    return {owner: [[moved[corner] for corner in ring] for ring in _rings(steps)] for owner, steps in onward.items()}


def shared_sides(cells: Mapping[Cell, Owner]) -> set[tuple[Owner, Owner]]:
    """Cells that meet only at a corner share none."""
    pairs = ((owner, cells.get(other)) for (x, y), owner in cells.items() for other in ((x + 1, y), (x, y + 1)))
    return {(owner, other) for owner, other in pairs if other is not None and other != owner}


def _rings(onward: dict[_Corner, list[_Corner]]) -> list[list[_Corner]]:
    rings = []
    for corner in list(onward):
        ring = []
        while onward[corner]:
            ring.append(corner)
            corner = onward[corner].pop()
        if ring:
            rings.append(ring)
    return rings


def _smoothed(joined: Mapping[_Corner, set[_Corner]], columns: int, rows: int) -> dict[_Corner, complex]:
    """Laplacian smoothing, and then a little noise. The sheet's edge stays, as does a corner where four sides meet."""
    points = {corner: complex(*corner) / 2 for corner in joined}
    free = [(x, y) for x, y in joined if 0 < x < 2 * columns and 0 < y < 2 * rows and len(joined[x, y]) < 4]
    around = {corner: [corner, *sorted(joined[corner])] for corner in free}
    for _ in range(_ROUNDS):
        points |= {corner: sum(points[other] for other in near) / len(near) for corner, near in around.items()}
    noise = random.Random(0).random
    return points | {corner: points[corner] + complex(noise() - 0.5, noise() - 0.5) * 2 * _ROUGHNESS for corner in free}
