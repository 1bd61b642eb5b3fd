"""How well a seat did in a game. A wide win says more than a narrow one, and so saves games."""

import math
import statistics
from collections.abc import Sequence

from scnc.playtest.simulation.games import Played
from scnc.playtest.simulation.sketches import MEASURES

Margins = tuple[float, ...]  # The result; the result for each game turn; and the final lead by each of MEASURES.

_FIRST_LEAD = 2
_PRIOR_GAMES = 10
_PRIOR_CORRELATION = 0.5


def margins_of(played: Played, player: str, players: Sequence[str]) -> Margins:
    """Each is the player's own figure, less the average rival's."""
    winners = played.outcome.winners if played.outcome else ()
    standings = played.sketch.standings if played.sketch else {}

    def lead(figures: dict[str, int]) -> float:
        rivals = [figure for other, figure in figures.items() if other != player]
        return figures.get(player, 0) - (statistics.fmean(rivals) if rivals else 0)

    result = lead({one: int(one in winners) for one in players})
    return (result, result / max(1, played.turns), *(lead(standings.get(measure, {})) for measure in MEASURES))


def blended(results: Sequence[Margins], seats: Sequence[str]) -> list[float]:
    """One standard score for each result, against its own seat's average.

    A margin counts by the square of its correlation with the result. Of the leads only the best counts, or the first
    that varies where one side always wins: a bot can better its losses, which go with winning, by never fighting.
    """
    columns = [_standardised(column, seats) for column in zip(*results, strict=True)]
    weights = [_relevance(column, columns[0]) for column in columns]
    best_lead = max(range(_FIRST_LEAD, len(columns)), key=weights.__getitem__, default=None)
    weights = [weight if place < _FIRST_LEAD or place == best_lead else 0 for place, weight in enumerate(weights)]
    totals = [math.fsum(map(math.prod, zip(row, weights, strict=True))) for row in zip(*columns, strict=True)]
    return _standardised(totals, seats)


def _relevance(margin: Sequence[float], result: Sequence[float]) -> float:
    if not any(margin):
        return 0
    games = len(result) if any(result) else 0
    agreement = math.fsum(map(math.prod, zip(margin, result, strict=True)))
    return max(0.0, (agreement + _PRIOR_GAMES * _PRIOR_CORRELATION) / (games + _PRIOR_GAMES)) ** 2


def _standardised(figures: Sequence[float], seats: Sequence[str]) -> list[float]:
    pairs = list(zip(figures, seats, strict=True))
    means = {seat: statistics.fmean(figure for figure, whose in pairs if whose == seat) for seat in set(seats)}
    centred = [figure - means[seat] for figure, seat in pairs]
    deviation = math.sqrt(statistics.fmean(figure * figure for figure in centred))
    return [figure / deviation if deviation > 1e-9 else 0.0 for figure in centred]
