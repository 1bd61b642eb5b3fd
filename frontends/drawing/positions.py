"""Where boxes stand that have no outlines, in columns and rows such that no two overlap."""

import itertools
import math
from collections.abc import Collection

from scnc.runtime.records import Json
from scnc.runtime.stored.tables import BOXES_IN_A_ROW

_MOST_LAID_OUT = 600
_WIDEST_SPREAD = 60

Cell = tuple[float, float]


def box_cells(boxes: list[Json], links: Collection[tuple[str, str]]) -> list[Cell]:
    """Boxes keep the arrangement that they were given, at whatever scale leaves the nearest two a gap."""
    given: list[Cell] = [(box["column"], box["row"]) for box in boxes]
    if len(boxes) <= _MOST_LAID_OUT and _is_tangle_of_rows(boxes, links):
        from scnc.frontends.drawing.graph_layout import laid_out

        given = laid_out([box["name"] for box in boxes], links)
    placed: dict[Cell, int] = {}
    for index, cell in enumerate(given):
        placed.setdefault(cell, index)
    nearest = _least_gap(sorted(placed))
    columns, rows = (_closed_up({cell[axis] / nearest for cell in placed}) for axis in (0, 1))
    cells = {index: (columns[x / nearest], rows[y / nearest]) for (x, y), index in placed.items()}
    rest = [index for index in range(len(boxes)) if index not in cells]
    cells |= zip(rest, _free_cells(len(rest), max(rows.values(), default=-1) + 1), strict=True)
    return [cells[index] for index in range(len(boxes))]


def _is_tangle_of_rows(boxes: list[Json], links: Collection[tuple[str, str]]) -> bool:
    """Whether they stand in the rows that the compiler gives to boxes with no position, and some link jumps a box."""
    cells = {box["name"]: (box["row"], box["column"]) for box in boxes}
    if any(cell != divmod(place, BOXES_IN_A_ROW) for place, cell in enumerate(cells.values())):
        return False
    return any(math.dist(cells[one], cells[other]) >= 2 for one, other in links)


def _least_gap(from_the_left: list[Cell]) -> float:
    least = math.inf
    for place, (x, y) in enumerate(from_the_left):
        for later in range(place + 1, len(from_the_left)):
            across, down = from_the_left[later][0] - x, abs(from_the_left[later][1] - y)
            if across >= least:
                break
            least = min(least, max(across, down))
    return 1 if math.isinf(least) else least


def _closed_up(positions: set[float]) -> dict[float, float]:
    """Positions from 0, with vast gaps narrowed so that one stray box cannot shrink the rest to specks."""
    ordered = sorted(positions)
    gaps = [later - earlier for earlier, later in itertools.pairwise(ordered)]
    if sum(gaps) > _WIDEST_SPREAD:
        gaps = [min(gap, 2) for gap in gaps]
    return dict(zip(ordered, itertools.accumulate(gaps, initial=0.0), strict=False))


def _free_cells(count: int, top: float) -> list[Cell]:
    """Boxes whose position is taken stand in a ring, where no link passes behind a box, or in rows if they are many."""
    if 3 <= count <= 16:
        radius = 0.71 / math.sin(math.pi / count)
        angles = (2 * math.pi * index / count for index in range(count))
        return [(radius * (1 + math.sin(angle)), top + radius * (1 - math.cos(angle))) for angle in angles]
    across = math.isqrt(count) + 1
    return [(index % across, top + index // across) for index in range(count)]
