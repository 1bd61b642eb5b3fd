"""What a bot is, and the simplest one."""

import random
from collections.abc import Iterable
from typing import Protocol

from scnc.runtime import Game

DECLINING = ("done", "pass")
CANCEL = "cancel"

Scored = tuple[float, str]  # An action, and how good a bot thinks it.


class Bot(Protocol):
    """Anything that can take a seat."""

    def choose(self, game: Game, player: str) -> str:
        """The text of a legal action for `player`, who has a decision to make. Leaves `game` as it was."""


class BotError(ValueError):
    """A bot cannot be found, or it misbehaved."""


def declining(words: Iterable[str]) -> str | None:
    """The word among some choices that does nothing, if there is one."""
    return next((word for word in words if word in DECLINING), None)


def can_withdraw(game: Game, player: str, words: Iterable[str]) -> bool:
    """Whether a `cancel` among the first words takes a sealed order back. A scenario may have one of its own."""
    decision = game.decision(player) if CANCEL in words else None
    return decision is not None and any(action.get("withdraws") for action in decision.actions)


def first_words(game: Game, player: str) -> tuple[str, ...]:
    """The choices that begin an action, but for `cancel`: whoever cancels by chance may never have all orders in."""
    words = game.choices(player)
    if can_withdraw(game, player, words):
        return tuple(word for word in words if word != CANCEL) or words
    return words


def random_action(game: Game, player: str, chance: random.Random) -> str:
    """A legal action, picked one word at a time, so that no product of choices is listed."""
    text, words = "", first_words(game, player)
    while words:
        text = f"{text} {chance.choice(words)}" if text else chance.choice(words)
        words = game.choices(player, text)
    return text


class RandomBot:
    """Does anything that is legal."""

    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)

    def choose(self, game: Game, player: str) -> str:
        return random_action(game, player, self.chance)
