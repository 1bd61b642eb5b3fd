"""Players that need no person."""

import random

from scnc.playtest.bots.base import Bot, BotError, RandomBot, random_action
from scnc.runtime import Game

__all__ = ["BOT_NAMES", "Bot", "BotError", "make_bot", "random_action"]

BOT_NAMES = ("random", "greedy", "search")


class _Blindfolded:
    def __init__(self, bot: Bot, seed: int) -> None:
        self.bot, self.chance = bot, random.Random(seed)

    def choose(self, game: Game, player: str) -> str:
        return self.bot.choose(game.sample(player, self.chance.getrandbits(53)), player)


def make_bot(name: str, seed: int) -> Bot:
    """A bot for one seat of one game. Give it the real game: it looks only at a `sample`."""
    if name not in BOT_NAMES:
        raise BotError(f"There is no bot called {name!r}. The bots are {', '.join(BOT_NAMES)}.")
    return _Blindfolded(RandomBot(seed), seed)
