"""A response surface: how a seat's fortunes depend on its weights.

A weight is measured in *octaves*, or doublings from where it began. A term at x octaves adds `slope x + curve x²` to
its seat's standard score, and takes as much from the rivals'. The slope is one that all seats share, plus the seat's
own, since an attacker and a defender may need different things but mostly do not.
"""

import math
import operator
from array import array
from collections.abc import Mapping, Sequence, Set

Octaves = Mapping[str, Sequence[float]]  # By player, one for each term.

# The priors' means and standard deviations, in standard scores.
_SHARED_SLOPE = (0.0, 0.08)
_OWN_SLOPE = (0.0, 0.05)
_CURVE = (-0.03, 0.03)
_NOTHING = (0.0, 1e-6)
_NOISE = 0.9
_LEAST_GAIN = 0.01  # For less, a weight is left as it was, so that the advice shows what matters.
_STEPS = tuple(half / 2 for half in range(-6, 5))


class Surface:
    def __init__(self, players: Sequence[str], terms: int) -> None:
        self.players, self.terms = players, terms
        self.priors = [prior for prior in (_SHARED_SLOPE, _CURVE, *[_OWN_SLOPE] * len(players)) for _ in range(terms)]
        self.rows: list[array[float]] = []
        self.products = [[0.0] * len(self.priors) for _ in self.priors]  # Of the rows' columns, two by two.

    def add(self, octaves: Octaves, player: str) -> None:
        """One seat's view of a game."""
        rival = -1 / max(1, len(self.players) - 1)
        own = [[(1 if one == player else rival) * x for x in octaves[one]] for one in self.players]
        squares = [list(map(operator.mul, signed, octaves[one])) for signed, one in zip(own, self.players, strict=True)]
        row = [math.fsum(seats) for part in (own, squares) for seats in zip(*part, strict=True)]
        row += [x for signed in own for x in signed]
        self.rows.append(array("d", row))
        for place, x in enumerate(row):
            self.products[place] = [total + x * y for total, y in zip(self.products[place], row, strict=True)]

    def best(self, scores: Sequence[float], idle: Set[int]) -> Octaves:
        """`scores` has one for each row, and each seat's average 0. The `idle` terms are known to do nothing."""
        terms = self.terms
        priors = [_NOTHING if place % terms in idle else prior for place, prior in enumerate(self.priors)]
        fitted = self._posterior_mean(scores, priors)
        return {
            player: [_top(fitted[term] + fitted[seat * terms + term], fitted[terms + term]) for term in range(terms)]
            for seat, player in enumerate(self.players, 2)
        }

    def _posterior_mean(self, scores: Sequence[float], priors: Sequence[tuple[float, float]]) -> list[float]:
        """Ridge regression toward the priors. Each seat has an intercept, so its columns are centred too."""
        seats = len(self.players)
        games = len(self.rows) // seats
        # The rows of one game are not independent: if one seat did well, the others did badly.
        trust = max(1, seats - 1) / seats / _NOISE**2
        sums = [[math.fsum(column) for column in zip(*self.rows[seat::seats], strict=True)] for seat in range(seats)]
        equations = []
        for place, (column, (mean, deviation)) in enumerate(zip(zip(*self.rows, strict=True), priors, strict=True)):
            equation = [
                trust * (product - math.fsum(totals[place] * totals[other] for totals in sums) / games)
                for other, product in enumerate(self.products[place])
            ]
            equation[place] += 1 / deviation**2
            equations.append([*equation, trust * math.fsum(map(operator.mul, column, scores)) + mean / deviation**2])
        return _solved(equations)


def _top(slope: float, curve: float) -> float:
    """No curve is believed to be flatter than the prior's, or a slope that is only noise would lead to an extreme."""
    curve = min(curve, _CURVE[0])
    gain, octaves = max((slope * x + curve * x * x, x) for x in _STEPS)
    return octaves if gain >= _LEAST_GAIN else 0.0


def _solved(equations: list[list[float]]) -> list[float]:
    """Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting."""
    for place in range(len(equations)):
        pivot = [entry / equations[place][place] for entry in equations[place]]
        equations = [[x - row[place] * y for x, y in zip(row, pivot, strict=True)] for row in equations]
        equations[place] = pivot
    return [row[-1] for row in equations]
