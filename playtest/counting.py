"""How many pieces of each kind some short trial games come to, in which the players make all that they can."""

import itertools
import random
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import suppress

from scnc.playtest.bots.base import DECLINING, first_words, random_action
from scnc.runtime import Game, Program, RuleError
from scnc.runtime.inspection import count_pieces

_GAMES, _DECISIONS, _PROBES = 3, 300, 400
_GREED, _HURRY = 0.9, 0.7  # The chances that a player makes what they can, and otherwise that they pass.

Census = Counter[tuple[str, str | None]]


def most_in_trials(program: Program, making: Collection[str]) -> Census:
    """By kind and owner. `making` names the actions that can lead to a new piece. The result is always the same."""
    most, probed = Census(), set[str]()
    for seed in range(_GAMES):
        with suppress(RuleError, ValueError):  # `scnc check` reports such faults. What was seen until then stands.
            for position in _trial(Game(program, seed=seed), making, random.Random(seed), probed):
                most |= count_pieces(position)
    return most


def _trial(game: Game, making: Collection[str], chance: random.Random, probed: set[str]) -> Iterator[Game]:
    yield game
    for _ in range(_DECISIONS):
        if game.over:
            return
        player = game.to_act[0]
        words = first_words(game, player)
        makers, passes = [word for word in words if word in making], [word for word in words if word in DECLINING]
        if makers and player not in probed:
            probed.add(player)
            yield from itertools.islice(_purchases(game, player, making), _PROBES)
        if makers and chance.random() < _GREED:
            action = chance.choice(list(itertools.islice(_spellings(game, player, chance.choice(makers)), _PROBES)))
        else:
            action = passes[0] if passes and chance.random() < _HURRY else random_action(game, player, chance)
        game.apply(player, action)
        yield game


def _purchases(game: Game, player: str, making: Collection[str]) -> Iterator[Game]:
    """A breadth-first search of what a player can make from here, since chance seldom spends all on one kind."""
    waiting, seen = deque([game]), set[frozenset[object]]()
    while waiting:
        before = waiting.popleft()
        for word in (word for word in before.choices(player) if word in making):
            for action in _spellings(before, player, word):
                after = before.clone()
                after.apply(player, action)
                yield after
                if (pieces := frozenset(count_pieces(after).items())) not in seen:
                    seen.add(pieces)
                    waiting.append(after)


def _spellings(game: Game, player: str, begun: str) -> Iterator[str]:
    words = game.choices(player, begun)
    if not words:
        yield begun
    for word in words:
        yield from _spellings(game, player, f"{begun} {word}")
