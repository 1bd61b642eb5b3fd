"""Finds positions for boxes that were given none, from their links.

The method is stress majorization (Gansner, Koren and North, 2004): boxes move until the distances between them on
paper are as near as can be to their distances in steps. Of a few starts, the one with the fewest crossings is kept.
"""

from collections.abc import Collection, Sequence

import networkx
import numpy as np
import numpy.typing as npt
import shapely

from scnc.frontends.drawing.svg import Point

_Array = npt.NDArray[np.float64]
_ROUNDS, _MOST_STARTS, _WORK = 150, 8, 40_000


def laid_out(names: Sequence[str], links: Collection[tuple[str, str]]) -> list[Point]:
    graph: networkx.Graph[str] = networkx.Graph()
    graph.add_nodes_from(names)
    graph.add_edges_from(links)
    steps = networkx.floyd_warshall_numpy(graph)
    steps[np.isinf(steps)] = max(2, steps[np.isfinite(steps)].max() * 0.7)  # Parts that no link joins stand apart.
    place = {name: index for index, name in enumerate(names)}
    ends = np.array([(place[one], place[other]) for one, other in links])
    noise, start = np.random.RandomState(0), _scaled_classically(steps)
    starts = min(_MOST_STARTS, 1 + _WORK // len(names) ** 2)
    tries = [_relaxed(start + noise.normal(0, 0.1 + attempt, start.shape), steps) for attempt in range(starts)]
    best = min(tries, key=lambda points: _crossings(points[ends]))
    return [(x, y) for x, y in _lying_across(best).round(3).tolist()]


def _scaled_classically(steps: _Array) -> _Array:
    squares = steps**2
    values, vectors = np.linalg.eigh((squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean()) / 2)
    return np.asarray(vectors[:, -2:] * np.sqrt(np.abs(values[-2:])))


def _relaxed(points: _Array, steps: _Array) -> _Array:
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    solve = np.linalg.pinv(np.diag(weights.sum(1)) - weights, hermitian=True)
    for _ in range(_ROUNDS):
        x, y = points.T
        pulls = weights * steps / np.maximum(np.hypot(x[:, None] - x, y[:, None] - y), 1e-9)
        points = solve @ (pulls.sum(1)[:, None] * points - pulls @ points)
    return points


def _crossings(segments: _Array) -> int:
    lines = np.asarray(shapely.linestrings(segments))
    return int(shapely.STRtree(lines).query(lines, "crosses").shape[1])


def _lying_across(points: _Array) -> _Array:
    """With its length from left to right, and its first box toward the top left."""
    centred = points - points.mean(0)
    turned = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    return np.asarray(turned * np.where(turned[0] > 0, -1, 1))
