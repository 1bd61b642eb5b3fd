"""A look behind every screen, for the compiler, scenario tests and exploration. Front ends never use it."""

from collections.abc import Hashable
from typing import Any, cast

from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.saves import encode
from scnc.runtime.game import Game
from scnc.runtime.stored.values import NAME, RESERVE, Value, Values


def peek(game: Game, value: str) -> Any:
    """A value without parameters, whoever may know it. It comes in its JSON form, as from `Game.value`."""
    state = game._state
    entry = state.rules.values[value]
    function: Rule[Value] = game._machine.playing.functions.required(entry.function)
    return state.rules.notation.plain(state.pieces, entry.type, game._guarded(function, state))


def steps_to_peek(game: Game, value: str) -> int:
    """The work that a value takes, in the steps that `Limits` counts."""
    peek(game, value)
    return game._state.rules.rates.steps - game._state.fuel


def variable(game: Game, index: int) -> Value:
    """The variable without keys that has this place in the Program, as the rules see it."""
    return game._state.value_of(index)


def in_reserve(game: Game, family: int, player: str) -> tuple[str, ...]:
    """The names of a player's pieces of this family that are not in play yet, oldest first."""
    state = game._state
    pieces = game._guarded(state.roster, family, game._seat(player), RESERVE)
    return tuple(state.pieces[piece][NAME] for piece in pieces)


def fingerprint(game: Game) -> Hashable:
    """Equal for two games of one Program if they will play on alike, whatever their pasts."""
    return repr(encode(game._state))


def listed(game: Game, index: int) -> list[object]:
    """The list that the value at this place in the Program gives, with pieces called by their titles."""
    state = game._state
    entry = state.rules.tables.values[index]
    function: Rule[Values] = game._machine.playing.functions.required(entry.function)
    items, kind = game._guarded(function, state), entry.type.removeprefix("list of ")
    if kind == "piece":
        return [state.rules.titles.of_known(state.pieces[cast("int", piece)]) for piece in items]
    return [state.rules.notation.plain(state.pieces, kind, item) for item in items]
