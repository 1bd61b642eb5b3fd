"""A game as plain steps, which can be sent to another process or played again under other rules."""

import re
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


def action_in_words(game: Game | None, player: str | None, action: str | None) -> str | None:
    """An action as its player would say it in this position, with titles for the names of pieces."""
    if game is None or action is None:
        return action
    try:
        titles = {piece["name"]: piece["title"] for piece in game.view(player)["pieces"] if "title" in piece}
    except RuleError:
        return action
    return re.sub(r"\w+", lambda word: titles.get(word[0], word[0]), action)
