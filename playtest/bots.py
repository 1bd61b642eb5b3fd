"""Players that need no person."""

import random

from scnc.runtime import Game


def random_action(game: Game, player: str, chance: random.Random) -> str:
    """A legal action, picked one word at a time, so that no product of choices is listed."""
    text = ""
    while words := game.choices(player, text):
        text = f"{text} {chance.choice(words)}" if text else chance.choice(words)
    return text
