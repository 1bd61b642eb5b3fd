"""What a bot is, and the simplest one."""

import random
from typing import Protocol

from scnc.runtime import Game

DECLINING = ("done", "pass")


class Bot(Protocol):
    """Anything that can take a seat."""

    def choose(self, game: Game, player: str) -> str:
        """The text of a legal action for `player`, who has a decision to make. Leaves `game` as it was."""


class BotError(ValueError):
    """A bot cannot be found, or it misbehaved."""


def random_action(game: Game, player: str, chance: random.Random) -> str:
    """A legal action, picked one word at a time, so that no product of choices is listed."""
    text = ""
    while words := game.choices(player, text):
        text = f"{text} {chance.choice(words)}" if text else chance.choice(words)
    return text


class RandomBot:
    """Does anything that is legal."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)

    def choose(self, game: Game, player: str) -> str:
        return random_action(game, player, self.chance)
