"""Which terms have any bearing on a game. Noise would move the others, and the advice would seem to mean something."""

import random
from collections.abc import Mapping, Set
from contextlib import suppress

from scnc.playtest.bots.greedy import GreedyBot
from scnc.runtime import Game, RuleError

_DECISIONS = 6


def terms_with_a_bearing(
    finished: Game, weights: Mapping[str, Mapping[str, int]], doubted: Set[str], seed: int
) -> set[str]:
    """Those of the doubted terms that change the score of some action, at a few of the game's decisions."""
    chance, game, history = random.Random(seed), finished.restarted(), finished.history
    chosen = set(chance.sample(range(len(history)), min(len(history), _DECISIONS)))
    found: set[str] = set()
    for place, (player, action) in enumerate(history[: max(chosen, default=-1) + 1]):
        if place in chosen and player in weights:
            with suppress(RuleError):
                found |= _at_a_decision(game, player, weights[player], doubted - found)
        game.apply(player, action)
    return found


def _at_a_decision(game: Game, player: str, weights: Mapping[str, int], doubted: Set[str]) -> set[str]:
    def scores(raised: Set[str]) -> object:
        # Each by another factor, so that no two changes cancel.
        changed = {term: weights[term] * factor for factor, term in enumerate(sorted(raised), 3)}
        return GreedyBot(0, {**weights, **changed}).options(game, player)

    if not doubted or (usual := scores(set())) == scores(doubted):
        return set()
    return {term for term in doubted if scores({term}) != usual}
