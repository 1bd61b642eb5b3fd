"""Ways to play RAN, for its tests."""

import random

from scnc.playtest.bots import random_action
from scnc.runtime import Game
from support import shipped


def mustered(seed=0, dice="seed", **options):
    """A game at its first Plot phase, in which everyone has the default army."""
    game = Game(shipped("ran"), seed=seed, dice=dice, options=options)
    for player in game.players:
        game.apply(player, "default_army")
    return game


def decline(game, seat):
    return next(word for word in game.choices(seat) if word in ("done", "pass"))


def decline_until(game, word):
    """Do nothing until somebody could take that action."""
    while not any(word in game.choices(seat) for seat in game.to_act):
        game.apply(game.to_act[0], decline(game, game.to_act[0]))


def on_the_moor(battles, dice="seed"):
    """A game at the start of a battle between Tiro and Jiro."""
    game = mustered(dice=dice, battles=battles)
    decline_until(game, "defy")
    game.apply("Tiro", "defy Jiro")
    decline_until(game, "march")
    game.apply("Tiro", "march LordTiro Moor")
    game.apply("Jiro", "march LordJiro Moor")
    for player in game.to_act:
        game.apply(player, "done")
    return game


def stubborn_action(game, seat, chance):
    """A random action, but seldom a concession, which would cut most battles short before a blow was struck."""
    if "concede" in game.choices(seat) and chance.random() < 0.97:
        return "pass"
    return random_action(game, seat, chance)


def walk(game, seed):
    """Play at random to the end, stopping before each action."""
    chance = random.Random(seed)
    while not game.over:
        seat = chance.choice(game.to_act)
        action = stubborn_action(game, seat, chance)
        yield seat, action
        game.apply(seat, action)
