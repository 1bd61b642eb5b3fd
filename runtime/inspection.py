"""A look behind every screen, for the compiler, scenario tests, bots and exploration. Front ends never use it."""

from collections import Counter
from collections.abc import Hashable
from typing import Any, cast

from scnc.runtime.engine import dice
from scnc.runtime.engine.functions import Rule
from scnc.runtime.engine.saves import encode
from scnc.runtime.engine.state import State
from scnc.runtime.game import Game
from scnc.runtime.seats import views
from scnc.runtime.seats.positions import Position as Position
from scnc.runtime.stored.values import GONE, KIND, NAME, OWNER, RESERVE, STATUS, Piece, Value, Values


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


def position(game: Game) -> Position:
    """The game as it stands, for a bot to look ahead from."""
    return Position(game._machine, game._state)


def roll_from_the_seed(game: Game) -> tuple[int, ...]:
    """The sides that a game which waits for its host's dice would have rolled itself. They are used up."""
    game._state = state = game._state.copy()
    count, sides = cast("tuple[int, int]", state.context[:2])
    state.dice, rolled = dice.roll_dice(state.dice, count, sides)
    return rolled


def generator(game: Game) -> int:
    """The state of the generator behind a game's own dice and shuffles."""
    return game._state.dice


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


def is_number_of_a_player(game: Game, value: str) -> bool:
    entry = game._state.rules.values.get(value)
    return entry is not None and (entry.type, *(part.type for part in entry.parameters)) == ("number", "Player")


def peek_for(game: Game, value: str, player: str) -> int:
    """A number that takes a player, whoever may know it."""
    function: Rule[int] = game._machine.playing.functions.required(game._state.rules.values[value].function)
    return game._guarded(function, game._state, game._seat(player))


def points(game: Game) -> dict[str, int]:
    return views.points(game._state)


def identify(game: Game, name: str) -> tuple[str, str | None] | None:
    """The kind and the owner of the piece that has this name, if one has."""
    piece = game._state.names.get(name)
    return None if piece is None else _identity(game._state, game._state.pieces[piece])


def count_pieces(game: Game, *, lately_gone: bool = False) -> Counter[tuple[str, str | None]]:
    """How many pieces there are of each kind and owner, in play or in reserve."""
    counted = (fields for _, fields in game._state.unarchived() if lately_gone or fields[STATUS] != GONE)
    return Counter(_identity(game._state, fields) for fields in counted)


def _identity(state: State, fields: Piece) -> tuple[str, str | None]:
    rules, owner = state.rules, fields[OWNER]
    return rules.members["Kind"][fields[KIND]], rules.seat_names[owner] if owner < rules.nobody else None
