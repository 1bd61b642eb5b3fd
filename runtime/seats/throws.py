"""The ways in which some dice can fall, and how likely each is: all of them, or few enough to try."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Hashable

Faces = tuple[int, ...]
Throws = dict[Faces, float]
_CHECKS = 12


def every_throw(count: int, sides: int) -> Throws:
    return dict.fromkeys(itertools.product(range(1, sides + 1), repeat=count), 1 / sides**count)


def some_throws(count: int, sides: int, how_many: int, chance: random.Random) -> Throws:
    thrown = Counter(_thrown(count, sides, chance) for _ in range(how_many))
    return {faces: times / how_many for faces, times in thrown.items()}


def pooled_throws(count: int, sides: int, most: int, result_of: Callable[[Faces], Hashable]) -> Throws | None:
    """For a handful in which it only matters how many dice show each sort of face, such as hits and misses.

    One throw stands for each mixture of the sorts, with its multinomial chance. The sorts are found by trying one die
    at each face while the rest stay still. None if a random throw belies them, or there are over `most` mixtures.
    """
    if sides * sides > most:
        return None
    faces, chance = range(1, sides + 1), random.Random(0)
    backgrounds = [(face,) * (count - 1) for face in faces] + [_thrown(count - 1, sides, chance) for _ in range(2)]
    alike: dict[Hashable, list[int]] = {}
    for face in faces:
        alike.setdefault(tuple(result_of((face, *rest)) for rest in backgrounds), []).append(face)
    shares = {first: (1 + len(others)) / sides for first, *others in alike.values()}
    if math.comb(count + len(shares) - 1, count) > most:
        return None
    stand_in = {face: sort[0] for sort in alike.values() for face in sort}
    for thrown in (_thrown(count, sides, chance) for _ in range(_CHECKS)):
        if result_of(thrown) != result_of(tuple(sorted(stand_in[face] for face in thrown))):
            return None
    mixtures = itertools.combinations_with_replacement(sorted(shares), count)
    return {mixture: _multinomial(mixture, shares) for mixture in mixtures}


def _thrown(count: int, sides: int, chance: random.Random) -> Faces:
    return tuple(chance.randint(1, sides) for _ in range(count))


def _multinomial(mixture: Faces, shares: dict[int, float]) -> float:
    logs = (times * math.log(shares[face]) - math.lgamma(times + 1) for face, times in Counter(mixture).items())
    return math.exp(math.lgamma(len(mixture) + 1) + sum(logs))
