"""Whole games of The Border Lords: what each side is told, and how the shelf's advice plays it."""

import json
import random

import pytest

from scnc.playtest.bots import make_bot, random_action
from scnc.runtime import Game
from support import shipped

ENEMY_KINDS = {"Skarra": ("Billmen", "Bowmen", "Knights"), "Aldmark": ("Clansmen", "Reivers")}


def test_an_enemy_block_is_named_only_in_battle():
    game, chance = Game(shipped("border_lords"), seed=2), random.Random(2)
    while not game.over:
        seat = chance.choice(game.to_act)
        if not {"strike", "lose", "retreat"} & set(game.choices(seat)):
            for player, kinds in ENEMY_KINDS.items():
                shown = json.dumps([game.view(player), game.choices(player)])
                assert [kind for kind in kinds if kind in shown] == []
        game.apply(seat, random_action(game, seat, chance))
    for player, kinds in ENEMY_KINDS.items():
        in_battle, named = False, []
        for event in game.events(player):
            if event.text.startswith(("A battle begins", "The battle is over")):
                in_battle = event.text.startswith("A battle begins")
            if any(kind in event.text for kind in kinds):
                named.append(in_battle)
        assert named and all(named)


@pytest.mark.slow
@pytest.mark.parametrize("side", ["Skarra", "Aldmark"])
def test_the_advice_beats_random_play(side):
    game = Game(shipped("border_lords"), seed=1)
    bots = {player: make_bot("greedy" if player == side else "random", 1) for player in game.players}
    while not game.over:
        seat = game.to_act[0]
        game.apply(seat, bots[seat].choose(game, seat))
    assert list(game.outcome.winners) == [side]
