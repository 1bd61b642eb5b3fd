"""Which of many outlines a point lies in."""

import math
from collections.abc import Mapping, Sequence

Ring = Sequence[Sequence[float]]


class Outlines:
    """Each is filed under the cells of a grid that it may touch, so a point is tried against only a few."""

    def __init__(self, outlines: Mapping[str, Sequence[Ring]], width: float, height: float) -> None:
        self._outlines, self._width, self._height = outlines, width, height
        self._pitch = max(1.0, math.sqrt(width * height / max(1, len(outlines))))
        self._cells: dict[tuple[int, int], list[str]] = {}
        for name, rings in outlines.items():
            xs, ys = ([point[axis] for ring in rings for point in ring] for axis in (0, 1))
            for column in self._span(xs):
                for row in self._span(ys):
                    self._cells.setdefault((column, row), []).append(name)

    def _span(self, places: Sequence[float]) -> range:
        return range(int(min(places) // self._pitch), int(max(places) // self._pitch) + 1) if places else range(0)

    def at(self, x: float, y: float) -> str | None:
        """Where two overlap, the later is on top."""
        if not (0 <= x <= self._width and 0 <= y <= self._height):
            return None
        near = self._cells.get((int(x // self._pitch), int(y // self._pitch)), ())
        return next((name for name in reversed(near) if _encloses(self._outlines[name], x, y)), None)


def _encloses(rings: Sequence[Ring], x: float, y: float) -> bool:
    """By the even-odd rule: a ray to the right crosses the edge an odd number of times."""
    crossings = 0
    for ring in rings:
        for (x1, y1), (x2, y2) in zip(ring, [*ring[1:], *ring[:1]], strict=True):
            if (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1):
                crossings += 1
    return crossings % 2 == 1
