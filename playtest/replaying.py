"""A game as plain steps, which can be sent to another process or played again under other rules."""

from collections.abc import Iterable

from scnc.runtime import Game, RuleError

Step = tuple[str, str]  # A seat, and the text of its action.


def steps_of(game: Game) -> list[Step]:
    return [(seat, str(action)) for seat, action in game.history]


def played_on(game: Game, steps: Iterable[Step]) -> Game:
    for seat, action in steps:
        game.apply(seat, action)
    return game


def place_of(error: RuleError) -> str:
    return f"{error.file}:{error.line}:{error.column}"
