"""A look behind every screen, for scenario tests and exploration. It is no part of the API that front ends use."""

from collections.abc import Hashable
from typing import Any

from scnc.runtime.engine.saves import encode
from scnc.runtime.game import Game


def peek(game: Game, value: str) -> Any:
    """A value without parameters, whoever may know it."""
    rules = game._state.rules
    entry = rules.values[value]
    result = game._guarded(rules.playing.function(entry["function"]))
    return rules.notation.plain(game._state, entry["type"], result)


def fingerprint(game: Game) -> Hashable:
    """Equal for two games of one Program if they will play on alike, whatever their pasts."""
    return repr(encode(game._state))
