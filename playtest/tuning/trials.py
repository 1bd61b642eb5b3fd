"""The games that are learnt from."""

import random
import time
from collections.abc import Mapping, Set

import attrs

from scnc.playtest.bots.judgement.gauges import gauges_of
from scnc.playtest.bots.terms import TERMS, USUAL, weighted
from scnc.playtest.simulation.games import Match, play
from scnc.playtest.tuning.bearing import terms_with_a_bearing
from scnc.playtest.tuning.margins import Margins, margins_of
from scnc.playtest.tuning.surface import Octaves
from scnc.runtime.inspection import position

Weights = Mapping[str, Mapping[str, int]]  # By player and term.

_SCATTER = (-1.5, -1.5, 0.0, 1.5, 1.5)  # In octaves. The middle one is what shows a curve.
_GAMES_ALL_PROBED, _THEN_ONE_IN = 8, 3


@attrs.frozen
class Trial:
    octaves: Octaves
    margins: Mapping[str, Margins] | None  # None if a rule failed.
    bearing: Set[str]  # Those of the doubted terms that were seen to have one.
    seconds: float


def starting_weights(match: Match) -> Weights:
    """Those that the scenario gives. Raises ValueError if it cannot be played so, and RuleError if its set-up fails."""
    game = match.start(1)
    if (gauges := gauges_of(game)) is None:
        raise ValueError(
            f"{match.program.title} gives a bot nothing to judge a position by, so there is nothing to tune"
        )
    return {
        player: {term: round(USUAL * weight) for term, weight in gauges.weights(position(game), seat, {}).items()}
        for seat, player in enumerate(game.players)
    }


def weights_at(start: Weights, octaves: Octaves) -> Weights:
    """Those that move are rounded to fives, since no game tells finer differences."""
    return {
        player: {
            term.name: 5 * round(own[term.name] * 2**x / 5) if x else own[term.name]
            for term, x in zip(TERMS, octaves[player], strict=True)
        }
        for player, own in start.items()
    }


def scattered(centre: Octaves, seed: int, mirrored: bool) -> Octaves:
    chance, sign = random.Random(seed), -1 if mirrored else 1
    return {player: [x + sign * chance.choice(_SCATTER) for x in own] for player, own in centre.items()}


def trial(match: Match, start: Weights, centre: Octaves, doubted: Set[str], number: int) -> Trial:
    began, players = time.thread_time(), match.program.players
    pair = (number + 1) // 2
    octaves = scattered(centre, match.seed_for(pair, "the weights"), mirrored=number % 2 == 0)
    weights = weights_at(start, octaves)
    played, game = play(attrs.evolve(match, bots=tuple(map(weighted, weights.values()))), pair, sketched=True)
    if game is None or played.failure:
        return Trial(octaves, None, set(), time.thread_time() - began)
    bearing: set[str] = set()
    if doubted and (number <= _GAMES_ALL_PROBED or number % _THEN_ONE_IN == 0):
        bearing = terms_with_a_bearing(game, weights, doubted, match.seed_for(number, "the probe"))
    margins = {player: margins_of(played, player, players) for player in players}
    return Trial(octaves, margins, bearing, time.thread_time() - began)
