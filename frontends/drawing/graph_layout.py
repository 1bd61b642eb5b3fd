"""Finds positions for boxes that were given none, from their links.

The method is stress minimization by stochastic gradient descent (Zheng, Pawar and Goodman, 2018): boxes move, a pair at
a time, until the distances between them on paper are as near as can be to their distances in steps. Of a few starts,
the one with the fewest crossings is kept. A position is a complex number.
"""

import cmath
import itertools
import random
from collections.abc import Collection, Sequence

from scnc.frontends.drawing.svg import Point

_ROUNDS, _LAST_RATE = 24, 0.02
_MOST_STARTS, _WORK = 8, 40_000
_Pair = tuple[int, int, float]


def laid_out(names: Sequence[str], links: Collection[tuple[str, str]]) -> list[Point]:
    place = {name: index for index, name in enumerate(names)}
    ends = [(place[one], place[other]) for one, other in links]
    pairs, chance = _steps_between(len(names), ends), random.Random(0)
    starts = min(_MOST_STARTS, 1 + _WORK // len(names) ** 2)
    tries = [_relaxed(len(names), pairs, chance) for _ in range(starts)]
    return _lying_across(min(tries, key=lambda points: _crossings(points, ends)) if starts > 1 else tries[0])


def _steps_between(count: int, ends: list[tuple[int, int]]) -> list[_Pair]:
    neighbours: list[set[int]] = [set() for _ in range(count)]
    for one, other in ends:
        neighbours[one].add(other)
        neighbours[other].add(one)
    steps = {start: _breadth_first(start, neighbours) for start in range(count)}
    unlinked = max(2, 0.7 * max(max(row.values()) for row in steps.values()))  # Parts that no link joins stand apart.
    return [(one, other, steps[one].get(other, unlinked)) for one, other in itertools.combinations(range(count), 2)]


def _breadth_first(start: int, neighbours: list[set[int]]) -> dict[int, int]:
    """An exported page draws maps too, and networkx would take it longer to import than all of scnc."""
    steps, reached = {start: 0}, [start]
    for box in reached:
        for neighbour in neighbours[box] - steps.keys():
            steps[neighbour] = steps[box] + 1
            reached.append(neighbour)
    return steps


def _relaxed(count: int, pairs: list[_Pair], chance: random.Random) -> list[complex]:
    points = [complex(chance.random(), chance.random()) for _ in range(count)]
    first_rate = max(steps for _, _, steps in pairs) ** 2
    chance.shuffle(pairs)
    for done in range(_ROUNDS):
        rate = first_rate * (_LAST_RATE / first_rate) ** (done / (_ROUNDS - 1))
        for one, other, steps in pairs:
            gap = points[one] - points[other] or 1e-9
            pull = gap * (1 - steps / abs(gap)) * min(1, rate / steps**2) / 2
            points[one] -= pull
            points[other] += pull
    return points


def _crossings(points: list[complex], ends: list[tuple[int, int]]) -> int:
    def straddles(line: tuple[int, int], other: tuple[int, int]) -> bool:
        start, end = points[line[0]], points[line[1]]
        first, second = (((points[at] - start) * (end - start).conjugate()).imag for at in other)
        return first * second < 0

    apart = ((one, other) for one, other in itertools.combinations(ends, 2) if set(one).isdisjoint(other))
    return sum(straddles(one, other) and straddles(other, one) for one, other in apart)


def _lying_across(points: list[complex]) -> list[Point]:
    """With its length, the principal axis, from left to right, and its first box toward the top left."""
    middle = sum(points) / len(points)
    axis = cmath.phase(sum((point - middle) ** 2 for point in points)) / 2
    turned = [(point - middle) * cmath.rect(1, -axis) for point in points]
    across, down = (-1 if part > 0 else 1 for part in (turned[0].real, turned[0].imag))
    return [(round(point.real * across, 3), round(point.imag * down, 3)) for point in turned]
