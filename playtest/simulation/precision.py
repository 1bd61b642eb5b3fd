"""How many games it takes for a report's intervals to be as narrow as was asked."""

import math

from scnc.playtest.simulation.comparison import headline_rates
from scnc.playtest.simulation.estimates import z_score
from scnc.runtime.records import Json

_FIRST_GAMES = 30
_GROWTH = 3  # The rates of a few games are too rough to plan many more by.


def games_for(share: float, margin: float) -> int:
    """The fewest games at which Wilson's interval about this share reaches no more than `margin` from its middle."""
    z, variance = z_score(), share * (1 - share)
    # Its half-width is z sqrt(n variance + z²/4) / (n + z²), which makes a quadratic in n.
    linear = variance - 2 * margin**2
    root = linear + math.sqrt(linear**2 + 4 * margin**2 * (0.25 - margin**2))
    return max(1, math.ceil(z * z * root / (2 * margin**2)))


def widest_margin(report: Json) -> float:
    return float(max((entry["high"] - entry["low"]) / 2 for entry in headline_rates(report, with_order=False).values()))


def games_needed(report: Json, margin: float) -> int:
    """The games in all that the least certain rate needs, if it stays as it is."""
    if not report["games"]:
        return games_for(0.5, margin)
    rates = headline_rates(report, with_order=False).values()
    return max(games_for(entry["count"] / entry["of"], margin) for entry in rates)


def next_look(played: int, needed: int) -> int:
    """It depends only on the games so far, and so not on how many workers play them."""
    return min(needed, max(_FIRST_GAMES, _GROWTH * played))
